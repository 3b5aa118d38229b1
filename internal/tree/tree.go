package tree

import (
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"
)

// A Tree is what every command sees: the merged index, the files that views
// generate in it, and the hidden .uefs folder. It is safe for concurrent use.
type Tree struct {
	merged    *Index
	views     []View
	meta      meta
	alone     []func() (*Index, error)
	generated generatedFiles
	folders   memberCache
	scout     scout
	sound     soundFiles
	// StoredBytes adds up the sizes of the merged tree's stored files.
	StoredBytes func() int64
}

// An Entry is a name in a directory.
type Entry struct {
	Name  string
	Node  Node
	IsDir bool
}

// Attr is what stat shows.
type Attr struct {
	Size    int64
	ModTime time.Time
	IsDir   bool
	// Subdirs counts a directory's folders, or is -1 where that takes work.
	Subdirs int
}

// New puts views over a merged index. status makes .uefs/status.json.
func New(merged *Index, views []View, status func() []byte) *Tree {
	if len(views) > maxViews {
		panic("tree: more views than a Node has bits for")
	}
	t := &Tree{merged: merged, views: views, meta: newMeta(merged.layers, status), sound: newSoundFiles(merged.layers)}
	t.generated.init()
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
func (t *Tree) Close() { t.scout.stop() }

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
	case mergedSpace:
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

func (t *Tree) generatedEntry(s Stored, view int) Entry {
	v := &t.views[view]
	return Entry{v.nameFor(s), s.node().withView(view), v.Members != nil}
}

func (t *Tree) viewsIn(dir Stored) []View {
	if dir.index == t.meta.index {
		return nil
	}
	return t.views
}

// Lookup finds a name in a directory, ignoring case. A missing name gives
// fs.ErrNotExist.
func (t *Tree) Lookup(dir Node, name string) (Entry, error) {
	if dir == Root && compareFolded(name, MetaName) == 0 {
		return Entry{MetaName, spaceRoot(metaSpace), true}, nil
	}
	if dir.IsGenerated() {
		return t.lookupMember(dir, name)
	}
	parent, err := t.Stored(dir)
	if err != nil {
		return Entry{}, err
	}
	stored, found := parent.Child(name)
	for i := range t.viewsIn(parent) {
		if v := &t.views[i]; !found || v.Replaces && !stored.IsDir() {
			if origin, ok := v.origin(parent, name); ok {
				return t.generatedEntry(origin, i), nil
			}
		}
	}
	if !found {
		return Entry{}, fs.ErrNotExist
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
		if entry, err = t.Lookup(entry.Node, name); err != nil {
			return Entry{}, err
		}
	}
	return entry, nil
}

// Parent returns the directory that holds a node; the root is its own parent.
func (t *Tree) Parent(n Node) Node {
	switch {
	case n.member() >= 0:
		return n.folder()
	case n == spaceRoot(metaSpace):
		return Root
	case n == spaceRoot(n.space()) && n.space() >= firstLayerSpace:
		return t.meta.layerEntries[n.space()-firstLayerSpace].Parent().node()
	}
	s, _ := t.Stored(n) // a node below a space's root proves that the space opened
	return s.Parent().node()
}

// Path returns a node's path from the root, for messages.
func (t *Tree) Path(n Node) string {
	var above string
	if space := n.space(); space >= firstLayerSpace {
		above = Join(MetaName, t.meta.layerEntries[space-firstLayerSpace].Path())
	} else if space == metaSpace {
		above = MetaName
	}
	s, err := t.Stored(n)
	if err != nil || s.at == 0 {
		return above
	}
	if !n.IsGenerated() {
		return Join(above, s.Path())
	}
	path := Join(above, Join(s.Parent().Path(), t.views[n.view()].nameFor(s)))
	if n.member() >= 0 {
		if members, err := t.members(n.folder()); err == nil {
			return Join(path, members.list[n.member()].Name)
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

// Stat returns a node's attributes, generating the file if need be.
func (t *Tree) Stat(n Node) (Attr, error) {
	if attr, known := t.KnownStat(n); known {
		return attr, nil
	}
	content, err := t.Open(n)
	if err != nil {
		return Attr{}, err
	}
	return content.Attr(), nil
}

// KnownStat is Stat where that takes no work.
func (t *Tree) KnownStat(n Node) (Attr, bool) {
	if space := n.space(); space >= firstLayerSpace && n == spaceRoot(space) {
		return Attr{ModTime: t.merged.layers[space-firstLayerSpace].Source.ModTime(), IsDir: true, Subdirs: -1}, true
	}
	s, err := t.Stored(n)
	switch {
	case err != nil || t.IsVolatile(n):
		return Attr{}, false
	case n.space() == metaSpace:
		return Attr{ModTime: t.merged.Root().ModTime(), IsDir: true, Subdirs: -1}, true
	case s.IsDir():
		return Attr{ModTime: s.ModTime(), IsDir: true, Subdirs: t.subdirs(s)}, true
	case !n.IsGenerated():
		return Attr{Size: s.Size(), ModTime: s.ModTime()}, true
	case t.views[n.view()].Members != nil && n.member() < 0:
		return Attr{ModTime: s.ModTime(), IsDir: true}, true
	}
	size, known := t.generated.size(n)
	return Attr{Size: size.Bytes, ModTime: time.Unix(0, size.UnixNano)}, known
}

func (t *Tree) subdirs(dir Stored) int {
	for i := range t.views {
		if t.views[i].Members != nil {
			return -1
		}
	}
	return int(dir.directory().subdirs)
}

// Open returns a file's content.
func (t *Tree) Open(n Node) (Content, error) {
	s, err := t.Stored(n)
	switch {
	case err != nil:
		return Content{}, err
	case t.IsVolatile(n):
		return t.meta.snapshot(), nil
	case n.IsGenerated():
		return t.generated.get(n, notReading, func() (Content, error) { return t.generate(s, n) })
	case s.IsDir():
		return Content{}, fs.ErrInvalid
	}
	return Content{Data: s.Reader(), ModTime: s.ModTime()}, nil
}

// ReadAt reads from a file that is not volatile, with no need to open it.
func (t *Tree) ReadAt(n Node, p []byte, off int64) (int, error) {
	s, err := t.Stored(n)
	if err != nil {
		return 0, err
	}
	if !n.IsGenerated() {
		return s.ReadAt(p, off)
	}
	content, err := t.generated.get(n, off+int64(len(p)), func() (Content, error) { return t.generate(s, n) })
	if err != nil {
		return 0, err
	}
	return content.Data.ReadAt(p, off)
}

// generate turns a converter's fault into an error, so that one file cannot
// end a mount.
func (t *Tree) generate(s Stored, n Node) (content Content, err error) {
	defer Recover(&err)
	if n.member() >= 0 {
		members, err := t.members(n.folder())
		if err != nil {
			return Content{}, err
		}
		return members.list[n.member()].Open()
	}
	if open := t.views[n.view()].Open; open != nil {
		return open(s)
	}
	return Content{}, fs.ErrInvalid
}

// Recover stores a panic in err. It must be deferred.
func Recover(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("internal error: %v; please report it with this file", fault)
	}
}
