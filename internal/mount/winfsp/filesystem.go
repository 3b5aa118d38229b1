//go:build (windows && !cgo) || (linux && cgo && libfuse)

package winfsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/winfsp/cgofuse/fuse"

	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

const (
	// readSize is the size of read that programs are advised to use.
	readSize   = 128 << 10
	sectorSize = 512
	dirMode    = fuse.S_IFDIR | 0o555
	fileMode   = fuse.S_IFREG | 0o444
)

// fileSystem answers the library's calls from a tree. A result below zero is an
// error number.
type fileSystem struct {
	readOnly
	tree                     *tree.Tree
	log                      func(error)
	snapshots                snapshots
	reads, bytesRead, errors atomic.Int64
}

func (f *fileSystem) fail(path string, err error) int {
	_, isAbsent := errors.AsType[tree.AbsentError](err)
	if isAbsent || err == fs.ErrNotExist { //nolint:errorlint // a wrapped one is a missing data file
		return -fuse.ENOENT
	}
	f.errors.Add(1)
	f.log(fmt.Errorf("%s: %w", strings.TrimPrefix(path, "/"), err))
	return -fuse.EIO
}

// Getpath gives the spelling that Windows shows for a path, whichever was typed.
func (f *fileSystem) Getpath(path string, _ uint64) (status int, spelled string) {
	_, spelled, err := find(f.tree, path)
	if err != nil {
		return f.fail(path, err), ""
	}
	return 0, spelled
}

func (f *fileSystem) Getattr(path string, out *fuse.Stat_t, handle uint64) int {
	node := tree.Node(handle)
	if handle == noHandle {
		entry, _, err := find(f.tree, path)
		if err != nil {
			return f.fail(path, err)
		}
		node = entry.Node
	} else if taken, found := f.snapshots.get(handle); found {
		*out = statOf(taken.node, taken.Attr())
		return 0
	}
	attr, err := f.tree.Stat(context.Background(), node)
	if err != nil {
		return f.fail(path, err)
	}
	*out = statOf(node, attr)
	return 0
}

// statOf leaves the owner to the mount's options.
func statOf(node tree.Node, attr tree.Attr) fuse.Stat_t {
	modified := fuse.NewTimespec(attr.ModTime)
	stat := fuse.Stat_t{
		Ino: uint64(node), Mode: fileMode, Nlink: 1,
		Size: attr.Size, Blksize: readSize, Blocks: (attr.Size + sectorSize - 1) / sectorSize,
		Atim: modified, Mtim: modified, Ctim: modified, Birthtim: modified,
	}
	if attr.IsDir {
		stat.Mode = dirMode
	}
	return stat
}

func (f *fileSystem) Access(path string, mask uint32) int {
	entry, _, err := find(f.tree, path)
	switch {
	case err != nil:
		return f.fail(path, err)
	case mask&(fuse.W_OK|fuse.DELETE_OK) != 0:
		return -fuse.EROFS
	case mask&fuse.X_OK != 0 && !entry.IsDir:
		return -fuse.EACCES
	}
	return 0
}

func (f *fileSystem) OpenEx(path string, file *fuse.FileInfo_t) int {
	if file.Flags&fuse.O_ACCMODE != fuse.O_RDONLY || file.Flags&fuse.O_TRUNC != 0 {
		return -fuse.EROFS
	}
	entry, _, err := find(f.tree, path)
	switch {
	case err != nil:
		return f.fail(path, err)
	case entry.IsDir:
		return -fuse.EISDIR
	case !f.tree.IsVolatile(entry.Node):
		file.Fh = uint64(entry.Node)
		file.KeepCache = true
		return 0
	}
	content, err := f.tree.Open(context.Background(), entry.Node)
	if err != nil {
		return f.fail(path, err)
	}
	file.Fh = f.snapshots.add(snapshot{entry.Node, content})
	file.DirectIo = true // the system's cache would show an older one
	return 0
}

func (f *fileSystem) Release(_ string, handle uint64) int {
	f.snapshots.remove(handle)
	return 0
}

func (f *fileSystem) Read(path string, reply []byte, offset int64, handle uint64) int {
	// These reads are not counted, as that could change the size that stat just gave.
	if taken, found := f.snapshots.get(handle); found {
		n, _ := taken.Data.ReadAt(reply, offset) // it is in memory
		return n
	}
	node := tree.Node(handle)
	n, err := f.tree.ReadAt(context.Background(), node, reply, offset)
	// A short read is taken for the end of the file, so none may follow an error.
	if err != nil && (!errors.Is(err, io.EOF) || !f.endsBy(node, offset+int64(n))) {
		return f.fail(path, err)
	}
	f.reads.Add(1)
	f.bytesRead.Add(int64(n))
	return n
}

func (f *fileSystem) endsBy(node tree.Node, offset int64) bool {
	attr, err := f.tree.Stat(context.Background(), node)
	return err == nil && attr.Size <= offset
}

func (f *fileSystem) Opendir(path string) (status int, handle uint64) {
	entry, _, err := find(f.tree, path)
	switch {
	case err != nil:
		return f.fail(path, err), noHandle
	case !entry.IsDir:
		return -fuse.ENOTDIR, noHandle
	}
	return 0, uint64(entry.Node)
}

// Readdir gives a whole folder at once, which the library keeps for the handle.
// Windows lists every name with its size, so generated files are sized here, on all
// cores. WinFsp would size them one by one, and hide any that failed.
func (f *fileSystem) Readdir(path string, add func(string, *fuse.Stat_t, int64) bool, _ int64, handle uint64) int {
	dir := tree.Node(handle)
	listed, err := f.tree.Entries(dir)
	if err != nil {
		return f.fail(path, err)
	}
	entries := append([]tree.Entry{{Name: ".", Node: dir}, {Name: "..", Node: f.tree.Parent(dir)}}, listed...)
	attrs := make([]tree.Attr, len(entries))
	parallel.For(len(entries), func(i int) {
		attr, err := f.tree.Stat(context.Background(), entries[i].Node)
		if err != nil { // it stays listed, and opening it fails
			f.fail(tree.Join(strings.Trim(path, "/"), entries[i].Name), err)
			attr, _ = f.tree.KnownStat(dir)
			attr.IsDir = entries[i].IsDir
		}
		attrs[i] = attr
	})
	for i, entry := range entries {
		stat := statOf(entry.Node, attrs[i])
		if !add(entry.Name, &stat, 0) {
			break
		}
	}
	return 0
}

func (f *fileSystem) Statfs(_ string, out *fuse.Statfs_t) int {
	const blockSize, nameLength = 4096, 255
	*out = fuse.Statfs_t{
		Blocks: uint64(f.tree.StoredBytes()+blockSize-1) / blockSize,
		Files:  uint64(f.tree.Merged().Len()),
		Bsize:  blockSize, Frsize: blockSize, Namemax: nameLength,
	}
	return 0
}
