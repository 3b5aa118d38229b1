package mount

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/install"
)

// PrepareMountPoint checks a folder before any slow work, clears a stale mount
// from it, and returns its absolute path.
func PrepareMountPoint(front FrontEnd, dir string, warn func(error)) (string, error) {
	path, state, err := locate(front, dir)
	switch state {
	case Live:
		return "", fmt.Errorf("%s: already mounted; run `uefs unmount %[1]s` first, or choose another mount point", dir)
	case Stale:
		if _, err := front.Unmount(path); err != nil {
			return "", err
		}
		warn(fmt.Errorf("%s: cleared a mount whose daemon had died", dir))
		return PrepareMountPoint(front, dir, warn)
	}
	if err != nil {
		return "", unreachable(dir, err)
	}
	return path, checkVacant(dir, path)
}

// NameOf returns a short name for a source's mount: that of the game, where the
// path shows it.
func NameOf(source string) string {
	for path := source; path != filepath.Dir(path); path = filepath.Dir(path) {
		name := filepath.Base(path)
		if !strings.EqualFold(name, "Paks") && !strings.EqualFold(name, "Content") {
			return name
		}
	}
	return "uefs"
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
