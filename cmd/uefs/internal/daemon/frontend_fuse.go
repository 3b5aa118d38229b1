//go:build !windows && !(linux && cgo && libfuse)

package daemon

import (
	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/mount/fuse"
)

// FrontEnd is how this system mounts.
var FrontEnd mount.FrontEnd = fuse.FrontEnd{}
