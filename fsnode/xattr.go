//go:build linux || darwin

package fsnode

import (
	"runtime"
	"strings"
	"syscall"

	"github.com/hanwen/go-fuse/v2/fuse"
)

const (
	containerAttribute = "user.uefs.container"
	classAttribute     = "user.uefs.class"
)

func (f *fileSystem) GetXAttr(_ <-chan struct{}, in *fuse.InHeader, name string, reply []byte) (uint32, fuse.Status) {
	// The kernel never caches attributes, but this answer stops ls -l from
	// asking for ACLs and labels on every file.
	if runtime.GOOS == "linux" && !strings.HasPrefix(name, "user.") {
		return 0, fuse.Status(syscall.EOPNOTSUPP)
	}
	node, _ := f.aliases.resolve(in.NodeId)
	if container, found := f.tree.Container(node); found && name == containerAttribute {
		return answer(reply, container)
	}
	if name != classAttribute {
		return 0, fuse.ENOATTR
	}
	if class := f.tree.Class(node); class != "" {
		return answer(reply, class)
	}
	return 0, fuse.ENOATTR
}

func (f *fileSystem) ListXAttr(_ <-chan struct{}, in *fuse.InHeader, reply []byte) (uint32, fuse.Status) {
	node, _ := f.aliases.resolve(in.NodeId)
	if _, found := f.tree.Container(node); !found {
		return 0, fuse.OK
	}
	names := containerAttribute + "\x00"
	if f.tree.Class(node) != "" {
		names += classAttribute + "\x00"
	}
	return answer(reply, names)
}

func answer(reply []byte, value string) (uint32, fuse.Status) {
	if copy(reply, value) < len(value) {
		return uint32(len(value)), fuse.ERANGE
	}
	return uint32(len(value)), fuse.OK
}
