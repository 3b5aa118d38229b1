//go:build linux || darwin

package fsnode

import (
	"syscall"

	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/uefs/uefs/internal/tree"
)

const errStale = fuse.Status(syscall.ESTALE)

// lookupForHandle answers for "." and "..", by which the kernel finds the inode of
// a file handle again, as NFS needs. The id is one that the kernel may have
// forgotten, or that a client has made up.
func (f *fileSystem) lookupForHandle(interrupt <-chan struct{}, in *fuse.InHeader, name string, out *fuse.EntryOut) fuse.Status {
	node := tree.Node(in.NodeId)
	if in.NodeId&aliasBit != 0 || !f.tree.Has(node) || f.tree.IsVolatile(node) {
		return errStale
	}
	if name == ".." {
		node = f.tree.Parent(node)
	}
	attr, err := f.stat(interrupt, in.Pid, node)
	if err != nil {
		return f.fail(node, err)
	}
	f.fillEntry(out, node, attr)
	return fuse.OK
}
