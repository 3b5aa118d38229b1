package references

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

var le = binary.LittleEndian

// A record is the catalog's Fingerprint of a package, the id of the name that it
// gives itself, the size of its hard list, and then both lists.
type record []byte

const (
	recordHeader = 20
	// listedElsewhere takes the place of the size if the list is left to another container's header.
	listedElsewhere = 1<<32 - 1
)

func (r record) fingerprint() facts.Hash { return facts.Hash(le.Uint64(r)) }
func (r record) ownID() uint64           { return le.Uint64(r[8:]) }

func (r record) lists() (l lists, hasHard bool) {
	size := le.Uint32(r[16:])
	rest := asset.PackageIDs(r[recordHeader:])
	if uint64(size) > uint64(len(rest)) {
		return lists{soft: rest}, false
	}
	return lists{hard: rest[:size], soft: rest[size:]}, true
}

type lists struct{ hard, soft asset.PackageIDs }

func (g *Graph) recordsOf(s tree.Stored, hardOnly bool) *facts.Records {
	if hardOnly {
		return g.layers[s.Layer()].hard()
	}
	return g.layers[s.Layer()].all()
}

// knownRecord returns nil unless the package has been read with the side files that it now has.
func (g *Graph) knownRecord(s tree.Stored, hardOnly bool) record {
	r := record(g.recordsOf(s, hardOnly).At(s.Number()))
	if len(r) < recordHeader || r.fingerprint() != g.fingerprint(s, hardOnly) {
		return nil
	}
	return r
}

// fingerprint is 0 where the record comes from one file alone.
func (g *Graph) fingerprint(s tree.Stored, hardOnly bool) facts.Hash {
	if _, isChunk := g.layout.ChunkOf(s); isChunk || hardOnly {
		return 0
	}
	return g.catalog.Fingerprint(s)
}

func (g *Graph) readRecord(s tree.Stored, hardOnly bool) (r record, err error) {
	defer tree.Recover(&err)
	p, err := g.catalog.Library.OpenOnce(g.catalog.File(s))
	if err != nil {
		return nil, err
	}
	// The header's list is copied, since a search is quicker with all of a record in one place.
	listed, hasHard := g.listedInOwnHeader(s)
	var uses []asset.Use
	if !hasHard {
		uses, hasHard = p.HardUses()
	}
	hardSize := uint32(len(listed) + 8*len(uses))
	if !hasHard {
		hardSize = listedElsewhere
	}
	if !hardOnly {
		soft, err := p.SoftUses()
		if err != nil {
			return nil, err
		}
		uses = append(uses, soft...)
	}
	r = make(record, 0, recordHeader+len(listed)+8*len(uses))
	r = le.AppendUint64(r, uint64(g.fingerprint(s, hardOnly)))
	r = le.AppendUint64(r, asset.PackageID(p.Name))
	r = le.AppendUint32(r, hardSize)
	r = append(r, listed...)
	for _, use := range uses {
		r = le.AppendUint64(r, use.ID)
	}
	return r, nil
}

// listedInOwnHeader returns a package's imports as its own container gives them, so
// that a patch's replace those of the base.
func (g *Graph) listedInOwnHeader(s tree.Stored) (asset.PackageIDs, bool) {
	chunk, isChunk := g.layout.ChunkOf(s)
	if !isChunk || chunk.Index != 0 {
		return nil, false
	}
	header, _ := g.layers[s.Layer()].header() // the package itself is read instead
	return header.Of(chunk.ID)
}

var errUnlisted = errors.New("only a container header lists what it imports, and none here does; add the container that it came from")

// listedInAnyHeader is for a patch that has no header of its own.
func (g *Graph) listedInAnyHeader(s tree.Stored, id uint64) (asset.PackageIDs, error) {
	own, err := g.layers[s.Layer()].header()
	if imports, found := own.Of(id); found || err != nil { // it may have failed when the record was made
		return imports, err
	}
	for _, l := range slices.Backward(g.layers) {
		header, _ := l.header() // another container's fault is not this package's
		if imports, found := header.Of(id); found {
			return imports, nil
		}
	}
	return nil, errUnlisted
}

// listsFrom completes a package's record from the container headers.
func (g *Graph) listsFrom(s tree.Stored, r record) (l lists, err error) {
	l, hasHard := r.lists()
	if !hasHard {
		l.hard, err = g.listedInAnyHeader(s, r.ownID())
	}
	return l, err
}

// knownLists reads no package.
func (g *Graph) knownLists(s tree.Stored, hardOnly bool) (l lists, known bool) {
	if hardOnly {
		if imports, found := g.listedInOwnHeader(s); found {
			return lists{hard: imports}, true
		}
	}
	r := g.knownRecord(s, hardOnly)
	if r == nil {
		return lists{}, false
	}
	l, err := g.listsFrom(s, r)
	return l, err == nil
}

// listsOf returns the lists of some packages. One that cannot be read has none, and a gap.
func (g *Graph) listsOf(ctx context.Context, packages []tree.Stored, search Search) (all []lists, gaps []tree.Gap) {
	const batch = 1024
	all = make([]lists, len(packages))
	known := make([]bool, len(packages))
	parallel.For((len(packages)+batch-1)/batch, func(number int) {
		for i := number * batch; i < min((number+1)*batch, len(packages)); i++ {
			all[i], known[i] = g.knownLists(packages[i], search.HardOnly)
		}
	})
	var unread []tree.Stored
	for i, s := range packages {
		if !known[i] {
			unread = append(unread, s)
		}
	}
	failures := g.read(ctx, unread, search)
	for i, s := range packages {
		if known[i] || ctx.Err() != nil {
			continue
		}
		err := failures[s]
		if err == nil {
			all[i], err = g.listsFrom(s, g.recordsOf(s, search.HardOnly).At(s.Number()))
		}
		if err != nil {
			gaps = append(gaps, g.gap(s, fmt.Errorf("its references cannot be read: %w", err)))
		}
	}
	return all, gaps
}

// read makes the records of some packages, on all cores and in the order of their data.
func (g *Graph) read(ctx context.Context, packages []tree.Stored, search Search) (failures map[tree.Stored]error) {
	if len(packages) == 0 {
		return nil
	}
	if search.Meter != nil {
		var total int64
		for _, s := range packages {
			total += s.Size()
		}
		search.Meter.Start(total)
	}
	records := make([]record, len(packages))
	errs := make([]error, len(packages))
	tree.ForInDiskOrder(ctx, packages, func(tree.Stored) bool { return true }, func(i int) {
		records[i], errs[i] = g.readRecord(packages[i], search.HardOnly)
		if search.Meter != nil {
			search.Meter.Advance(packages[i].Size())
		}
	})
	// Two paths may serve one file, so the records are stored by one goroutine.
	failures = map[tree.Stored]error{}
	for i, s := range packages {
		if records[i] == nil {
			failures[s] = cmp.Or(errs[i], context.Cause(ctx))
			continue
		}
		g.recordsOf(s, search.HardOnly).Set(s.Number(), records[i])
	}
	return failures
}
