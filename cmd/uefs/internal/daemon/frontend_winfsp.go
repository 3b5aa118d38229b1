//go:build (windows && !cgo) || (linux && cgo && libfuse)

package daemon

import (
	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/mount/winfsp"
)

// FrontEnd is how this system mounts.
var FrontEnd mount.FrontEnd = winfsp.FrontEnd{}
