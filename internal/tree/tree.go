package tree

import (
	"io/fs"
	"strings"
	"sync"
)

// A Tree is what every command sees: the merged index, the files that are
// generated in it, and the hidden .uefs folder. It is safe for concurrent use.
type Tree struct {
	merged    *Index
	generator Generator
	outputs   []Output
	// folders are the numbers of the outputs that have members.
	folders   []int
	meta      meta
	alone     []func() (*Index, error)
	lookahead lookahead
	verified  verifiedFiles
	// StoredBytes adds up the sizes of the merged tree's stored files.
	StoredBytes func() int64
}

// An Entry is a name in a directory.
type Entry struct {
	Name  string
	Node  Node
	IsDir bool
}

// New adds generated files to a merged index. status makes .uefs/status.json.
func New(merged *Index, generator Generator, status func() []byte) *Tree {
	t := &Tree{merged: merged, generator: generator, outputs: generator.Outputs()}
	t.meta = newMeta(merged.layers, status)
	t.verified = newVerifiedFiles(merged.layers)
	t.lookahead.generator = generator
	for number, output := range t.outputs {
		if output.IsFolder {
			t.folders = append(t.folders, number)
		}
	}
	t.StoredBytes = sync.OnceValue(merged.totalSize)
	for layer := range merged.layers {
		t.alone = append(t.alone, sync.OnceValues(func() (*Index, error) {
			index, err := alone(merged.layers, layer)
			if err == nil {
				index.space = spaceRoot(firstLayerSpace+layer) - Root
			}
			return index, err
		}))
	}
	return t
}

// Close waits for work that the tree does ahead of its readers.
func (t *Tree) Close() { t.lookahead.stop() }

// Merged returns the stored files of the merged tree.
func (t *Tree) Merged() *Index { return t.merged }

// Layers returns what the tree was merged from, in ascending precedence.
func (t *Tree) Layers() []Layer { return t.merged.layers }

// Alone returns one layer's stored files, those with no path included.
func (t *Tree) Alone(layer int) (*Index, error) { return t.alone[layer]() }

// Stored returns the entry that a node is, or is generated from. It fails only
// in a container's own tree, which is listed on first use.
func (t *Tree) Stored(n Node) (Stored, error) {
	switch space := n.space(); space {
	case mergedSpace, packagesSpace:
		return Stored{t.merged, n.position()}, nil
	case metaSpace:
		return Stored{t.meta.index, n.position()}, nil
	default:
		index, err := t.alone[space-firstLayerSpace]()
		return Stored{index, n.position()}, err
	}
}

func (t *Tree) storedEntry(s Stored) Entry {
	if s.index == t.meta.index {
		return t.meta.entry(s)
	}
	return s.Entry()
}

func (t *Tree) generatedEntry(s Stored, output int) Entry {
	o := &t.outputs[output]
	return Entry{o.nameFor(s), t.generated(s, output, NoMember).Node, o.IsFolder}
}

// outputsIn returns the outputs that the index of an entry has.
func (t *Tree) outputsIn(s Stored) []Output {
	if s.index == t.meta.index {
		return nil
	}
	return t.outputs
}

// Lookup finds a name in a directory, ignoring case. A missing name gives
// fs.ErrNotExist itself, or an AbsentError.
func (t *Tree) Lookup(dir Node, name string) (Entry, error) {
	if dir == Root && compareFolded(name, MetaName) == 0 {
		return Entry{MetaName, spaceRoot(metaSpace), true}, nil
	}
	if dir.space() == packagesSpace {
		return t.lookupInPackages(dir, name)
	}
	parent, err := t.Stored(dir)
	if err != nil {
		return Entry{}, err
	}
	if dir.IsGenerated() {
		return t.lookupMember(t.decode(dir, parent), name)
	}
	stored, isStored := parent.Child(name)
	absent := fs.ErrNotExist
	for output := range t.outputsIn(parent) {
		if isStored && (!t.outputs[output].Replaces || stored.IsDir()) {
			continue
		}
		origin, found, cause := t.origin(parent, name, output)
		if found {
			return t.generatedEntry(origin, output), nil
		}
		if cause != nil {
			absent = AbsentError{cause}
		}
	}
	if !isStored {
		return Entry{}, absent
	}
	return t.storedEntry(stored), nil
}

// Find follows a path from the root, which is "" or ".".
func (t *Tree) Find(path string) (Entry, error) {
	entry := Entry{".", Root, true}
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." {
			continue
		}
		if !entry.IsDir {
			return Entry{}, fs.ErrNotExist
		}
		var err error
		entry, err = t.Lookup(entry.Node, name)
		if err != nil {
			return Entry{}, err
		}
	}
	return entry, nil
}

// Parent returns the directory that holds a node; the root is its own parent.
func (t *Tree) Parent(n Node) Node {
	switch {
	case n == spaceRoot(metaSpace):
		return Root
	case n.space() == packagesSpace:
		return t.parentInPackages(n)
	case n == spaceRoot(n.space()) && n.space() >= firstLayerSpace:
		return t.meta.layerEntries[n.space()-firstLayerSpace].Parent().node()
	}
	s, _ := t.Stored(n) // a node below a space's root proves that the space opened
	if n.variant() > len(t.outputs) {
		return t.generated(s, t.decode(n, s).Output, NoMember).Node
	}
	return s.Parent().node()
}

// Path returns a node's path from the root, for messages.
func (t *Tree) Path(n Node) string {
	var above string
	if space := n.space(); space >= firstLayerSpace {
		above = Join(MetaName, t.meta.layerEntries[space-firstLayerSpace].Path())
	} else if space == metaSpace {
		above = MetaName
	} else if n == packagesFolder {
		above = Join(MetaName, PackagesName)
	}
	s, err := t.Stored(n)
	if err != nil || s.at == 0 {
		return above
	}
	if !n.IsGenerated() {
		return Join(above, s.Path())
	}
	file := t.decode(n, s)
	path := Join(above, Join(s.Parent().Path(), t.outputs[file.Output].nameFor(s)))
	if file.Member != NoMember {
		if members, err := t.members(t.generated(s, file.Output, NoMember)); err == nil {
			return Join(path, members.names[file.Member])
		}
	}
	return path
}

// Container names the layer that serves a file, or the file it is made from.
func (t *Tree) Container(n Node) (string, bool) {
	s, err := t.Stored(n)
	if err != nil || s.IsDir() || n.space() == metaSpace {
		return "", false
	}
	return s.index.layers[s.Layer()].Name, true
}

// Class names the class of the package that a file is, belongs to or is generated
// from. It is "" for other files.
func (t *Tree) Class(n Node) string {
	s, err := t.Stored(n)
	if err != nil || s.IsDir() || n.space() == metaSpace {
		return ""
	}
	return t.generator.Class(s)
}
