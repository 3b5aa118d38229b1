//go:build cgo && libfuse

package winfsp

import (
	"fmt"
	"os"

	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/mount/fuse"
)

const mountRemedy = "this build needs libfuse 2, and root"

// FrontEnd mounts through libfuse. Its mounts are found and removed as any of uefs's are.
type FrontEnd struct{ fuse.FrontEnd }

// libraryOptions come as near as they can to those for WinFsp.
func libraryOptions(o mount.Options) ([]string, error) {
	options := []string{
		"-o", "ro,subtype=uefs,use_ino",
		"-o", "attr_timeout=86400,entry_timeout=86400,negative_timeout=86400",
		"-o", fmt.Sprintf("uid=%d,gid=%d", os.Getuid(), os.Getgid()),
	}
	if o.AllowOther {
		options = append(options, "-o", "allow_other")
	}
	return options, nil
}

func libraryPath(dir string) string { return dir }

func announce(*server) (release func(), err error) { return func() {}, nil }
