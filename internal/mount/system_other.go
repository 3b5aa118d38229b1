//go:build !windows

package mount

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/uefs/uefs/internal/diskfile"
)

const howToListMounts = "`mount | grep uefs` lists them"

// locate returns dir as the system's list of mounts spells it. It never asks a
// uefs mount about itself, which fails once the mount is stale.
func locate(front FrontEnd, dir string) (string, State, error) {
	const maxLinks = 40
	path, err := diskfile.Abs(dir)
	for links := 0; err == nil && links < maxLinks; links++ {
		var parent string
		if parent, err = filepath.EvalSymlinks(filepath.Dir(path)); err != nil {
			break
		}
		path = filepath.Join(parent, filepath.Base(path))
		if state := front.Inspect(path); state != Unmounted {
			return path, state, nil
		}
		target, notLink := os.Readlink(path)
		if notLink != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = parent + string(filepath.Separator) + target
		}
		path, err = diskfile.Abs(target)
	}
	return path, Unmounted, err
}

// checkVacant wants a folder that exists. dir is the path as it was given.
func checkVacant(dir, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return unreachable(dir, err)
	}
	if !info.IsDir() {
		return fmt.Errorf("%s: the mount point is not a folder; name an empty folder, after the source", dir)
	}
	return nil
}

func unreachable(dir string, cause error) error {
	if errors.Is(cause, fs.ErrNotExist) {
		return fmt.Errorf("%s: the mount point does not exist; create it with `mkdir -p %[1]s`", dir)
	}
	return fmt.Errorf("%s: cannot be a mount point: %w; name an empty folder that you own", dir, cause)
}

// NewMountPoint returns a place for a mount: an empty folder that it makes in parent.
func NewMountPoint(front FrontEnd, parent, name string, warn func(error)) (string, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", err
	}
	dir := filepath.Join(parent, name)
	for number := 2; ; number++ {
		_, state, _ := locate(front, dir) // PrepareMountPoint reports an error
		if state != Live {
			break
		}
		dir = filepath.Join(parent, fmt.Sprintf("%s-%d", name, number))
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return PrepareMountPoint(front, dir, warn)
}

func isRunning(pid int) bool {
	// In a container with no init, nothing reaps the daemon.
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil && bytes.Contains(stat, []byte(") Z ")) {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // only frees a handle
	return process.Signal(syscall.Signal(0)) == nil
}
