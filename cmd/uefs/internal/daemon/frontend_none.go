//go:build windows && cgo

package daemon

import (
	"errors"

	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/mount/fuse"
)

// FrontEnd cannot mount. With cgo, cgofuse would need WinFsp's headers to build, and
// `go install` would fail for most who have a C compiler.
var FrontEnd mount.FrontEnd = builtWithCgo{}

type builtWithCgo struct{ fuse.FrontEnd }

func (builtWithCgo) Available() error {
	return errors.New("this uefs.exe was built with cgo, and cannot mount; use a release, or build it with CGO_ENABLED=0")
}
