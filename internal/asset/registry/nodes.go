package registry

import (
	"encoding/binary"
	"errors"
	"iter"
)

var (
	errNode     = errors.New("a node's number is out of range")
	errNodeSize = errors.New("they do not have their stated size")
)

// A Kind says how one package depends on another.
type Kind string

// The kinds. A dependency whose flags are not understood has none.
const (
	Hard Kind = "hard"
	Soft Kind = "soft"
)

const (
	packageFlagBits = 5
	flagHard        = 1
	// firstUnknownFlags is the least value whose meaning is not known.
	firstUnknownFlags = 8
)

// A Dependency is one package's use of another, before cooking.
type Dependency struct {
	From, To string
	Kind     Kind
	// Flags are 1 for hard, 2 for used in the game and 4 for needed to build, if
	// below 8. They are 0 before version 7.
	Flags uint8
}

// numbers is an array of 32-bit integers, as stored.
type numbers []byte

func (n numbers) all() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := range len(n) / 4 {
			if !yield(int32(binary.LittleEndian.Uint32(n[4*i:]))) {
				return
			}
		}
	}
}

// A node's lists hold the numbers of other nodes.
type node struct {
	id nodeID
	// Before version 7 the first hardCount packages are hard, and there are no flags.
	packages     numbers
	hardCount    int
	packageFlags []byte

	searchableNames, managed numbers
	// referrers are never shown: some cooks give each node only itself here.
	referrers numbers
}

type nodeID struct{ packageName, primaryType, object, value string }

func (r *reader) nodeID() (id nodeID) {
	present := r.U8()
	for bit, field := range [...]*string{&id.packageName, &id.primaryType, &id.object, &id.value} {
		if present>>bit&1 != 0 {
			*field = r.name()
		}
	}
	return id
}

// String spells an id as the engine does.
func (id nodeID) String() string {
	if id.primaryType != "" {
		return id.primaryType + ":" + id.object
	}
	return join(join(id.packageName, ".", id.object), "::", id.value)
}

func (r *reader) node() node {
	n := node{id: r.nodeID()}
	if r.Version < withDependencyFlags {
		r.readOldLists(&n)
		return n
	}
	n.packages = r.Array(4)
	n.packageFlags = r.flags(n.packages, packageFlagBits)
	n.searchableNames = r.Array(4)
	n.managed = r.Array(4)
	if r.Version < withWideManageFlags {
		r.flags(n.managed, 1)
	} else {
		r.flags(n.managed, 3)
	}
	n.referrers = r.Array(4)
	return n
}

func (r *reader) flags(of numbers, bitsEach int) []byte {
	return r.Bytes((len(of)/4*bitsEach + 31) / 32 * 4)
}

func (r *reader) readOldLists(n *node) {
	n.hardCount = r.Count(4)
	soft, searchable, managed := r.Count(4), r.Count(4), r.Count(4)
	if r.Version >= withHardManage {
		managed += r.Count(4)
	}
	referrers := r.Count(4)
	n.packages = r.Bytes(4 * (n.hardCount + soft))
	n.searchableNames = r.Bytes(4 * searchable)
	n.managed = r.Bytes(4 * managed)
	n.referrers = r.Bytes(4 * referrers)
}

func (r *reader) checkNodes() {
	const shortestNode = 17
	var size int64
	if r.Version >= withDependencyFlags {
		size = r.I64()
	}
	start := r.Pos()
	r.nodes = make([]int32, r.Count(shortestNode))
	for i := 0; i < len(r.nodes) && r.Err() == nil; i++ {
		r.nodes[i] = int32(r.Pos())
		n := r.node()
		for _, list := range [...]numbers{n.packages, n.searchableNames, n.managed, n.referrers} {
			for number := range list.all() {
				if number < 0 || int(number) >= len(r.nodes) {
					r.Fail(errNode)
				}
			}
		}
	}
	if r.Version >= withDependencyFlags && int64(r.Pos()-start) != size {
		r.Fail(errNodeSize)
	}
}

func (r *reader) nodeAt(number int32) node {
	r.SetPos(int(r.nodes[number]))
	return r.node()
}

func (r *reader) nameOfNode(number int32) string {
	r.SetPos(int(r.nodes[number]))
	return r.nodeID().String()
}

func (r *reader) dependenciesOf(n *node) iter.Seq[Dependency] {
	return func(yield func(Dependency) bool) {
		from := n.id.String()
		i := 0
		for number := range n.packages.all() {
			d := Dependency{From: from, To: r.nameOfNode(number), Kind: Soft, Flags: n.flagsOf(i)}
			switch {
			case d.Flags >= firstUnknownFlags:
				d.Kind = ""
			case i < n.hardCount, d.Flags&flagHard != 0:
				d.Kind = Hard
			}
			if !yield(d) {
				return
			}
			i++
		}
	}
}

func (n *node) flagsOf(i int) (flags uint8) {
	if len(n.packageFlags) == 0 {
		return 0
	}
	for bit := range packageFlagBits {
		at := i*packageFlagBits + bit
		flags |= n.packageFlags[at/8] >> (at % 8) & 1 << bit
	}
	return flags
}

// Dependencies yields every package's use of another.
func (registry *Registry) Dependencies() iter.Seq[Dependency] {
	return func(yield func(Dependency) bool) {
		r := registry.readerAt(0)
		for number := range int32(len(r.nodes)) {
			n := r.nodeAt(number)
			for d := range r.dependenciesOf(&n) {
				if !yield(d) {
					return
				}
			}
		}
	}
}
