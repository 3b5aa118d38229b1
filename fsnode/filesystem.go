//go:build linux || darwin

package fsnode

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"syscall"
	"time"

	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/uefs/uefs/internal/tree"
)

const (
	// forever is how long the kernel may trust an answer: the tree never changes.
	forever = 365 * 24 * time.Hour
	// readSize is the size of read that programs are advised to use.
	readSize   = 128 << 10
	sectorSize = 512
	dirMode    = syscall.S_IFDIR | 0o555
	fileMode   = syscall.S_IFREG | 0o444
)

// fileSystem uses go-fuse's raw API, where a node id needs no inode table.
type fileSystem struct {
	fuse.RawFileSystem
	tree    *tree.Tree
	options Options
	aliases *aliases
	pusher  pusher
	owner   fuse.Owner
	// generation keeps a file handle of another mount from opening the wrong file.
	generation uint64
	// kernelCaps are the capabilities that the kernel offered.
	kernelCaps uint64
}

func newFileSystem(t *tree.Tree, o Options) *fileSystem {
	return &fileSystem{
		RawFileSystem: fuse.NewDefaultRawFileSystem(),
		tree:          t,
		options:       o,
		aliases:       newAliases(),
		pusher:        pusher{tree: t},
		owner:         fuse.Owner{Uid: uint32(os.Getuid()), Gid: uint32(os.Getgid())},
		generation:    uint64(rand.Int32()),
	}
}

func (f *fileSystem) String() string { return typeName }

func (f *fileSystem) Init(server *fuse.Server) {
	f.kernelCaps = server.KernelSettings().Flags64()
	f.pusher.store = server.InodeNotifyStoreCache
}

func (f *fileSystem) fail(node tree.Node, err error) fuse.Status {
	if errors.Is(err, context.Canceled) { // its caller has been killed
		return fuse.EINTR
	}
	f.options.Counters.Errors.Add(1)
	f.options.Log(fmt.Errorf("%s: %w", f.tree.Path(node), err))
	return fuse.EIO
}

func (f *fileSystem) Lookup(interrupt <-chan struct{}, in *fuse.InHeader, name string, out *fuse.EntryOut) fuse.Status {
	if name == "." || name == ".." {
		return f.lookupForHandle(interrupt, in, name, out)
	}
	dir, _ := f.aliases.resolve(in.NodeId)
	entry, err := f.tree.Lookup(dir, name)
	if err == fs.ErrNotExist { //nolint:errorlint // a wrapped one is a missing data file
		out.SetEntryTimeout(forever) // the kernel caches node id 0, but not ENOENT
		return fuse.OK
	}
	if _, hasCause := errors.AsType[tree.AbsentError](err); hasCause {
		return fuse.ENOENT // not cached, since a read that failed may work the next time
	}
	if err != nil {
		return f.fail(dir, err)
	}
	if f.tree.IsVolatile(entry.Node) {
		return f.lookupSnapshot(entry.Node, out)
	}
	attr, err := f.stat(interrupt, in.Pid, entry.Node)
	if err != nil {
		return f.fail(entry.Node, err)
	}
	f.fillEntry(out, entry.Node, attr)
	if entry.IsDir && (name != entry.Name || in.NodeId&aliasBit != 0) {
		out.NodeId = f.aliases.forSpelling(entry.Node, spelling{in.NodeId, name})
	}
	return fuse.OK
}

func (f *fileSystem) stat(interrupt <-chan struct{}, caller uint32, node tree.Node) (tree.Attr, error) {
	if attr, known := f.tree.KnownStat(node); known {
		return attr, nil
	}
	ctx, release := untilCallerDies(interrupt, caller)
	defer release()
	return f.tree.Stat(ctx, node)
}

func (f *fileSystem) lookupSnapshot(node tree.Node, out *fuse.EntryOut) fuse.Status {
	snapshot, err := f.tree.Open(context.Background(), node)
	if err != nil {
		return f.fail(node, err)
	}
	f.fillEntry(out, node, snapshot.Attr())
	out.NodeId = f.aliases.forSnapshot(node, snapshot)
	out.SetEntryTimeout(0)
	return fuse.OK
}

func (f *fileSystem) Forget(id, lookups uint64) { f.aliases.forget(id, lookups) }

func (f *fileSystem) GetAttr(interrupt <-chan struct{}, in *fuse.GetAttrIn, out *fuse.AttrOut) fuse.Status {
	out.SetTimeout(forever)
	node, snapshot := f.aliases.resolve(in.NodeId)
	if snapshot != nil {
		f.fillAttr(&out.Attr, node, snapshot.Attr())
		return fuse.OK
	}
	attr, err := f.stat(interrupt, in.Pid, node)
	if err != nil {
		return f.fail(node, err)
	}
	f.fillAttr(&out.Attr, node, attr)
	return fuse.OK
}

func (f *fileSystem) fillEntry(out *fuse.EntryOut, node tree.Node, attr tree.Attr) {
	out.NodeId = uint64(node)
	if node != tree.Root { // whose generation the kernel has fixed
		out.Generation = f.generation
	}
	out.SetEntryTimeout(forever)
	out.SetAttrTimeout(forever)
	f.fillAttr(&out.Attr, node, attr)
}

func (f *fileSystem) fillAttr(out *fuse.Attr, node tree.Node, attr tree.Attr) {
	out.Ino, out.Owner, out.Blksize = uint64(node), f.owner, readSize
	out.Size, out.Blocks = uint64(attr.Size), uint64(attr.Size+sectorSize-1)/sectorSize
	out.SetTimes(&attr.ModTime, &attr.ModTime, &attr.ModTime)
	out.Mode, out.Nlink = modeOf(attr.IsDir), 1 // for a directory, 1 means "not counted"
	if attr.IsDir && attr.Subdirs >= 0 {
		out.Nlink = uint32(2 + attr.Subdirs)
	}
}

func modeOf(isDir bool) uint32 {
	if isDir {
		return dirMode
	}
	return fileMode
}

// Open refuses with ENOSYS where it may: the kernel then never asks again, and
// keeps pages across opens. That saves most of the cost of a small file.
func (f *fileSystem) Open(_ <-chan struct{}, _ *fuse.OpenIn, out *fuse.OpenOut) fuse.Status {
	if f.kernelCaps&fuse.CAP_NO_OPEN_SUPPORT != 0 {
		return fuse.ENOSYS
	}
	out.OpenFlags = fuse.FOPEN_KEEP_CACHE | fuse.FOPEN_NOFLUSH
	return fuse.OK
}

func (f *fileSystem) Flush(<-chan struct{}, *fuse.FlushIn) fuse.Status { return fuse.ENOSYS }

func (f *fileSystem) StatFs(_ <-chan struct{}, _ *fuse.InHeader, out *fuse.StatfsOut) fuse.Status {
	const blockSize, nameLength = 4096, 255
	*out = fuse.StatfsOut{
		Blocks: uint64(f.tree.StoredBytes()+blockSize-1) / blockSize,
		Files:  uint64(f.tree.Merged().Len()),
		Bsize:  blockSize, Frsize: blockSize, NameLen: nameLength,
	}
	return fuse.OK
}
