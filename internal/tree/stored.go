package tree

import (
	"io"
	"iter"
	"sort"
	"strings"
	"time"
)

// A Stored is a file or directory of an Index.
type Stored struct {
	index *Index
	at    uint32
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
		length--
		if length >= 0 {
			text[length] = '/'
		}
	}
	return asString(text)
}

// SourcePath is Path, unless Redirect has given the file the bytes of another.
func (s Stored) SourcePath() string {
	if path, found := s.index.redirected[s.at]; found {
		return path
	}
	return s.Path()
}

// ID differs for each entry of each index of one tree, and is below 1<<40.
func (s Stored) ID() uint64 { return uint64(s.index.space.space())<<positionBits | uint64(s.at) }

// IsMerged reports whether the entry is in the merged index, and not in that of one layer.
func (s Stored) IsMerged() bool { return s.index.space.space() == mergedSpace }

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
	if s.index.held.fill(s.at, p, off) {
		return len(p), nil
	}
	return s.Source().ReadAt(s.Number(), p, off)
}

// Reader returns a reader of the whole file.
func (s Stored) Reader() *io.SectionReader { return io.NewSectionReader(s, 0, s.Size()) }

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
		s, found = s.Child(name)
		if !found {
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

// SameStem yields the other files whose names start with this one's stem and a dot.
func (s Stored) SameStem() iter.Seq[Stored] {
	return func(yield func(Stored) bool) {
		stem := s.Stem()
		d := s.Parent().directory()
		matches := func(at uint32) bool {
			name := Stored{s.index, at}.Name()
			return len(name) > len(stem) && name[len(stem)] == '.' && compareFolded(name[:len(stem)], stem) == 0
		}
		at := s.at
		for at > d.first && matches(at-1) {
			at--
		}
		for ; at < d.first+d.count && matches(at); at++ {
			if at != s.at && !s.index.entries[at].isDir && !yield(Stored{s.index, at}) {
				return
			}
		}
	}
}

// CompareNames is the order of a directory's children.
func CompareNames(a, b string) int { return compareFolded(a, b) }

// Entry returns a stored file or directory as its tree lists it.
func (s Stored) Entry() Entry { return Entry{s.Name(), s.node(), s.IsDir()} }

// ChildAt returns one of a directory's ChildCount children.
func (s Stored) ChildAt(i int) Stored { return Stored{s.index, s.directory().first + uint32(i)} }
