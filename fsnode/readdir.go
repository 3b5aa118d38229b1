//go:build linux || darwin

package fsnode

import (
	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/uefs/uefs/internal/tree"
)

// dotEntries is how many offsets "." and ".." take before the tree's cursors.
const dotEntries = 2

// OpenDir refuses where it may, like Open.
func (f *fileSystem) OpenDir(_ <-chan struct{}, _ *fuse.OpenIn, out *fuse.OpenOut) fuse.Status {
	if f.kernelCaps&capNoOpenDir != 0 {
		return fuse.ENOSYS
	}
	out.OpenFlags = fuse.FOPEN_KEEP_CACHE | fuse.FOPEN_CACHE_DIR
	return fuse.OK
}

func (f *fileSystem) ReadDir(_ <-chan struct{}, in *fuse.ReadIn, out *fuse.DirEntryList) fuse.Status {
	return f.list(in, out.AddDirEntry)
}

// ReadDirPlus never converts. An entry left without attributes is still
// listed, and is looked up only if something asks for them.
func (f *fileSystem) ReadDirPlus(_ <-chan struct{}, in *fuse.ReadIn, out *fuse.DirEntryList) fuse.Status {
	return f.list(in, func(e fuse.DirEntry) bool {
		entry := out.AddDirLookupEntry(e)
		needsAlias := e.Mode == dirMode && in.NodeId&aliasBit != 0
		if entry != nil && e.Off > dotEntries && !needsAlias {
			if attr, known := f.tree.KnownStat(tree.Node(e.Ino)); known {
				f.fillEntry(entry, tree.Node(e.Ino), attr)
			}
		}
		return entry != nil
	})
}

func (f *fileSystem) list(in *fuse.ReadIn, add func(fuse.DirEntry) bool) fuse.Status {
	dir, _ := f.aliases.resolve(in.NodeId)
	if in.Offset < 1 && !add(fuse.DirEntry{Name: ".", Ino: uint64(dir), Mode: dirMode, Off: 1}) {
		return fuse.OK
	}
	if in.Offset < 2 && !add(fuse.DirEntry{Name: "..", Ino: uint64(f.tree.Parent(dir)), Mode: dirMode, Off: 2}) {
		return fuse.OK
	}
	err := f.tree.List(dir, tree.Cursor(max(in.Offset, dotEntries)-dotEntries), func(e tree.Entry, next tree.Cursor) bool {
		return add(fuse.DirEntry{Name: e.Name, Ino: uint64(e.Node), Mode: modeOf(e.IsDir), Off: uint64(next) + dotEntries})
	})
	if err != nil {
		return f.fail(dir, err)
	}
	return fuse.OK
}
