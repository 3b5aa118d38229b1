package fsnode

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	capNoOpenDir   = 0
	capFileHandles = 0
)

// Available returns why this system cannot mount, or nil.
func Available() error {
	for _, driver := range []string{"/Library/Filesystems/macfuse.fs", "/Library/Filesystems/osxfuse.fs"} {
		if _, err := os.Stat(driver); err == nil {
			return nil
		}
	}
	return errors.New("macFUSE is missing; install it (`brew install --cask macfuse`), or use `uefs extract`, which needs no FUSE")
}

func platformOptions(dir string) []string { return []string{"volname=" + filepath.Base(dir)} }

func mountRemedy(string, Options) string {
	return "allow macFUSE in System Settings, or use `uefs extract`, which needs no FUSE"
}

// unmount forces where Linux would detach, as macOS cannot.
func unmount(dir string, detach bool) error {
	if detach {
		return unix.Unmount(dir, unix.MNT_FORCE)
	}
	return unix.Unmount(dir, 0)
}

// isOurMount accepts any FUSE mount, as macOS does not record our type name.
func isOurMount(dir string) bool {
	count, _ := unix.Getfsstat(nil, unix.MNT_NOWAIT) // an error leaves none known
	mounts := make([]unix.Statfs_t, max(count, 0))
	count, _ = unix.Getfsstat(mounts, unix.MNT_NOWAIT)
	for _, mount := range mounts[:max(0, min(count, len(mounts)))] {
		if unix.ByteSliceToString(mount.Mntonname[:]) == dir {
			return strings.Contains(unix.ByteSliceToString(mount.Fstypename[:]), "fuse")
		}
	}
	return false
}

// deviceAt need not tell mounts apart, as macOS never leaves one detached.
func deviceAt(string) string { return "" }

func widenReadAhead(string) {}

// macFUSE gives up on a silent daemon by itself, so no mount stays stuck.

func claimMount(string) (release func()) { return func() {} }

func isStuck(string) bool { return false }

func freeIfStuck(string) {}
