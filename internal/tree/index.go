package tree

import (
	"io"
	"iter"
	"sort"
	"strings"
	"sync/atomic"
	"time"
)

// A Layer is a source and its place among the others.
type Layer struct {
	// Name is the folder under .uefs/containers that shows the source alone.
	Name   string
	Source Source
	// Rank decides delete records, which hide only files of a lower rank.
	Rank int64
	// Apart keeps the layer out of the merged tree.
	Apart bool
}

// An Index is the stored files of some layers as one tree, with no heap object
// per file. A directory's children are adjacent and sorted without case.
type Index struct {
	layers  []Layer
	entries []entry
	dirs    []directory
	names   string
	space   Node
}

type entry struct {
	name   uint32
	parent uint32
	// ref is a file's number in its layer, or a directory's place in dirs.
	ref     uint32
	layer   uint16
	nameLen uint8
	isDir   bool
}

type directory struct {
	first, count, subdirs uint32
	// settled is set once every view knows which of the files it applies to.
	settled atomic.Bool
}

// A Stored is a file or directory of an Index.
type Stored struct {
	index *Index
	at    uint32
}

// Root returns the top directory.
func (x *Index) Root() Stored { return Stored{x, 0} }

// Len counts files and directories; their positions run from 0 to Len()-1.
func (x *Index) Len() int { return len(x.entries) }

// Files counts the files.
func (x *Index) Files() int { return len(x.entries) - len(x.dirs) }

func (x *Index) totalSize() (total int64) {
	for position := range x.entries {
		if s := x.At(position); !s.IsDir() {
			total += s.Size()
		}
	}
	return total
}

// At returns what stands at a position.
func (x *Index) At(position int) Stored { return Stored{x, uint32(position)} }

// Redirect makes a file's path serve another file's bytes. It is for use
// before the index is shared.
func (x *Index) Redirect(file, to Stored) {
	x.entries[file.at].layer, x.entries[file.at].ref = to.entry().layer, to.entry().ref
}

func (s Stored) entry() *entry { return &s.index.entries[s.at] }

func (s Stored) directory() *directory { return &s.index.dirs[s.entry().ref] }

// Position is the inverse of Index.At.
func (s Stored) Position() int { return int(s.at) }

// Name is the last part of the path.
func (s Stored) Name() string {
	e := s.entry()
	return s.index.names[e.name : e.name+uint32(e.nameLen)]
}

// Stem is the name without its extension.
func (s Stored) Stem() string {
	stem, _ := splitExtension(s.Name())
	return stem
}

// Path is the path from the index's root, which is "".
func (s Stored) Path() string {
	length := -1
	for up := s; up.at != 0; up = up.Parent() {
		length += len(up.Name()) + 1
	}
	text := make([]byte, max(length, 0))
	for up := s; up.at != 0; up = up.Parent() {
		length -= len(up.Name())
		copy(text[length:], up.Name())
		if length--; length >= 0 {
			text[length] = '/'
		}
	}
	return view(text)
}

// IsDir tells directories from files.
func (s Stored) IsDir() bool { return s.entry().isDir }

// Parent returns the directory above; the root is its own parent.
func (s Stored) Parent() Stored { return Stored{s.index, s.entry().parent} }

// Layer is the number of the layer that serves a file, or of the newest one
// below a directory.
func (s Stored) Layer() int { return int(s.entry().layer) }

// Source is the source of Layer.
func (s Stored) Source() Source { return s.index.layers[s.entry().layer].Source }

// Number is a file's number in its source.
func (s Stored) Number() int { return int(s.entry().ref) }

// Size is a file's length.
func (s Stored) Size() int64 { return s.Source().Size(s.Number()) }

// ModTime is the time of the source, unless that dates its files.
func (s Stored) ModTime() time.Time {
	if len(s.index.layers) == 0 {
		return time.Unix(0, 0)
	}
	if dater, ok := s.Source().(Dater); ok && !s.IsDir() {
		return dater.FileTime(s.Number())
	}
	return s.Source().ModTime()
}

// ReadAt reads a file.
func (s Stored) ReadAt(p []byte, off int64) (int, error) {
	return s.Source().ReadAt(s.Number(), p, off)
}

// Reader returns a reader of the whole file.
func (s Stored) Reader() *io.SectionReader { return Reader(s.Source(), s.Number()) }

// Digest returns the hash that the source stores for a file.
func (s Stored) Digest() (Digest, bool) { return digestOf(s.Source(), s.Number()) }

// Children yields what a directory holds.
func (s Stored) Children() iter.Seq[Stored] {
	return func(yield func(Stored) bool) {
		d := s.directory()
		for at := d.first; at < d.first+d.count; at++ {
			if !yield(Stored{s.index, at}) {
				return
			}
		}
	}
}

// ChildCount counts what a directory holds.
func (s Stored) ChildCount() int { return int(s.directory().count) }

// Child finds a name in a directory, ignoring case.
func (s Stored) Child(name string) (Stored, bool) {
	if !s.IsDir() {
		return Stored{}, false
	}
	d := s.directory()
	i, found := sort.Find(int(d.count), func(i int) int {
		return compareFolded(name, Stored{s.index, d.first + uint32(i)}.Name())
	})
	return Stored{s.index, d.first + uint32(i)}, found
}

// Find follows a path of one or more names from a directory.
func (s Stored) Find(path string) (Stored, bool) {
	for name := range strings.SplitSeq(path, "/") {
		var found bool
		if s, found = s.Child(name); !found {
			return Stored{}, false
		}
	}
	return s, true
}

// Sibling finds the file that has this one's stem and another extension.
func (s Stored) Sibling(extension string) (Stored, bool) {
	sibling, found := s.Parent().Child(s.Stem() + extension)
	return sibling, found && !sibling.IsDir()
}
