package tree

import (
	"sync/atomic"
)

// A Layer is a source and its place among the others.
type Layer struct {
	// Name is the folder under .uefs/containers that shows the source alone.
	Name   string
	Source Source
	// Shortcuts may be nil.
	Shortcuts Shortcuts
	// Rank decides delete records, which hide only files of a lower rank.
	Rank int64
	// Unmerged keeps the layer out of the merged tree.
	Unmerged bool
}

// An Index is the stored files of some layers as one tree, with no heap object
// per file. A directory's children are adjacent and sorted without case.
type Index struct {
	layers  []Layer
	entries []entry
	dirs    []directory
	names   string
	space   Node
	// redirected holds, by position, the path of the file whose bytes another serves.
	redirected map[uint32]string
	// packageRoots may be nil.
	packageRoots func() []PackageRoot
	held         heldFiles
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
	// examined is set once the Generator has examined all its files.
	examined atomic.Bool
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
	if x.redirected == nil {
		x.redirected = map[uint32]string{}
	}
	x.redirected[file.at] = to.SourcePath()
	x.entries[file.at].layer, x.entries[file.at].ref = to.entry().layer, to.entry().ref
}
