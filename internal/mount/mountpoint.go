package mount

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/install"
)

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

// PrepareMountPoint checks a folder before any slow work, clears a stale mount
// from it, and returns its absolute path.
func PrepareMountPoint(front FrontEnd, dir string, warn func(error)) (string, error) {
	path, state, err := locate(front, dir)
	switch state {
	case Live:
		return "", fmt.Errorf("%s: already mounted; run `uefs unmount %[1]s` first, or choose another folder", dir)
	case Stale:
		if _, err := front.Unmount(path); err != nil {
			return "", err
		}
		warn(fmt.Errorf("%s: cleared a mount whose daemon had died", dir))
		return PrepareMountPoint(front, dir, warn)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s: the mount point does not exist; create it with `mkdir -p %[1]s`", dir)
	case err != nil:
		return "", fmt.Errorf("%s: cannot be a mount point: %w; name an empty folder that you own", dir, err)
	case !info.IsDir():
		return "", fmt.Errorf("%s: the mount point is not a folder; name an empty folder, after the source", dir)
	}
	return path, nil
}

// checkHidesNothing refuses a mount that would have to read through itself.
func checkHidesNothing(dir string, g *game.Game) error {
	for _, path := range g.DiskPaths() {
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		target, targetErr := filepath.EvalSymlinks(path)
		if install.IsWithin(path, dir) || err == nil && install.IsWithin(folder, dir) || targetErr == nil && install.IsWithin(target, dir) {
			return fmt.Errorf("%s: mounting here would hide %s; name an empty folder", dir, path)
		}
	}
	return nil
}
