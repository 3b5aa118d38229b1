package main

import (
	"syscall"
	"time"

	"github.com/hanwen/go-fuse/v2/fuse"
)

// memoryFile is the least that a FUSE filesystem can do: it has one file, and
// replies straight from memory, without even a copy.
type memoryFile struct {
	fuse.RawFileSystem
	name string
	data []byte
}

const memoryFileID = fuse.FUSE_ROOT_ID + 1

func (m *memoryFile) attr(id uint64) fuse.Attr {
	if id == memoryFileID {
		return fuse.Attr{Ino: id, Mode: syscall.S_IFREG | 0o444, Nlink: 1, Size: uint64(len(m.data)), Blksize: 128 << 10}
	}
	return fuse.Attr{Ino: id, Mode: syscall.S_IFDIR | 0o555, Nlink: 2}
}

func (m *memoryFile) Lookup(_ <-chan struct{}, _ *fuse.InHeader, name string, out *fuse.EntryOut) fuse.Status {
	if name != m.name {
		return fuse.ENOENT
	}
	out.NodeId, out.Attr = memoryFileID, m.attr(memoryFileID)
	out.SetEntryTimeout(time.Hour)
	out.SetAttrTimeout(time.Hour)
	return fuse.OK
}

func (m *memoryFile) GetAttr(_ <-chan struct{}, in *fuse.GetAttrIn, out *fuse.AttrOut) fuse.Status {
	out.Attr = m.attr(in.NodeId)
	out.SetTimeout(time.Hour)
	return fuse.OK
}

func (m *memoryFile) Open(_ <-chan struct{}, _ *fuse.OpenIn, out *fuse.OpenOut) fuse.Status {
	out.OpenFlags = fuse.FOPEN_KEEP_CACHE | fuse.FOPEN_NOFLUSH
	return fuse.OK
}

func (m *memoryFile) Read(_ <-chan struct{}, in *fuse.ReadIn, _ []byte) (fuse.ReadResult, fuse.Status) {
	rest := m.data[min(in.Offset, uint64(len(m.data))):]
	return fuse.ReadResultData(rest[:min(int(in.Size), len(rest))]), fuse.OK
}

// ceiling mounts a file from memory, with the options that uefs uses.
func (l *lab) ceiling(name string, data []byte) mounter {
	return func(use func(mount)) {
		dir := l.mountPoint()
		server := must(fuse.NewServer(&memoryFile{fuse.NewDefaultRawFileSystem(), name, data}, dir, &fuse.MountOptions{
			Options: []string{"ro"}, MaxWrite: 1 << 20, MaxBackground: 32,
			DirectMount: true, DisableSplice: true, ExplicitDataCacheControl: true,
		}))
		go server.Serve()
		defer func() { check(server.Unmount()) }()
		check(server.WaitMount())
		l.widenReadAhead(dir)
		use(mount{dir: dir})
	}
}
