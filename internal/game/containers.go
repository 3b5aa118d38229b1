package game

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/oodlelib"
	"github.com/uefs/uefs/internal/tree"
)

const (
	globalName = "global.utoc"
	// borrowReach is how many folders above a source may lend it globalName.
	borrowReach = 3
)

var partitionEnding = regexp.MustCompile(`_s[0-9]+$`)

func holdsContainers(in *input) bool {
	if in.single != "" {
		return slices.Contains([]string{".utoc", ".ucas", ".pak"}, extensionOf(in.single))
	}
	return slices.ContainsFunc(in.containerNames(), func(name string) bool { return !isForeignPak(name) })
}

// containerNames returns the .utoc and .pak files to open. Naming any file of
// a container opens all of it.
func (in *input) containerNames() []string {
	names := in.ending(".utoc", ".pak")
	if in.single == "" {
		return names
	}
	stem, stems := stemOf(in.single), func(stem string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.EqualFold(stemOf(name), stem) })
	}
	if len(stems(stem)) == 0 {
		return stems(partitionEnding.ReplaceAllString(stem, ""))
	}
	return stems(stem)
}

// strayData returns the .ucas files that no .utoc describes.
func (in *input) strayData() (stray []string) {
	described := map[string]bool{}
	for _, name := range in.ending(".utoc") {
		described[tree.Fold(stemOf(name))] = true
	}
	for _, name := range in.ending(".ucas") {
		stem := tree.Fold(stemOf(name))
		whole := partitionEnding.ReplaceAllString(stem, "")
		if !described[stem] && !described[whole] && (in.single == "" || in.single == name) {
			stray, described[whole] = append(stray, name), true
		}
	}
	return stray
}

func hasFolder(name, folder string) bool {
	return slices.Contains(strings.Split(tree.Fold(path.Dir(name)), "/"), folder)
}

// isForeignPak spots the resource files of the browser that games embed.
func isForeignPak(name string) bool {
	return extensionOf(name) == ".pak" && hasFolder(name, "binaries")
}

func (g *Game) openContainers(inputs []*input) ([]*Container, error) {
	var wanted, failed []*Container
	for _, in := range inputs {
		names := in.containerNames()
		inGame := slices.ContainsFunc(names, func(name string) bool { return hasFolder(name, "paks") })
		for _, name := range names {
			rank := placeRank(in.path(name), inGame) + patchRank(stemOf(path.Base(name)))
			wanted = append(wanted, &Container{Name: name, Path: in.path(name), from: in, rank: rank})
		}
		for _, name := range slices.Concat(names, in.ending(".ucas")) {
			g.diskPaths = append(g.diskPaths, in.path(name))
		}
		for _, name := range in.strayData() {
			failed = append(failed, &Container{Name: name, Path: in.path(name), from: in, Info: container.Info{Format: "iostore"},
				Err: fmt.Errorf("%s: the .utoc that describes it is missing; put the two side by side", in.path(name))})
		}
		if loose := len(in.ending(packageExtensions...)); loose > 0 && in.single == "" {
			g.warn(fmt.Errorf("%s: has containers, so its %d loose package(s) are left out; name their own folder to open them", in.given, loose))
		}
	}
	if err := g.openEach(wanted); err != nil {
		return nil, err
	}
	// Outside a game's Paks folders, a .pak may belong to some other program.
	wanted = slices.DeleteFunc(wanted, func(c *Container) bool {
		outside := isForeignPak(c.Name) || c.rank%rankPatch == rankElsewhere
		return outside && extensionOf(c.Name) == ".pak" && errors.Is(c.Err, container.ErrUnknownFormat)
	})
	return append(wanted, failed...), nil
}

func (g *Game) openEach(containers []*Container) error {
	options := container.Options{Keys: &g.keys, Warn: g.warn}
	if g.options.OodleLib != "" {
		var err error
		if options.Oodle, err = oodlelib.Load(g.options.OodleLib); err != nil {
			return err
		}
	}
	paths := make([]string, len(containers))
	for i, c := range containers {
		paths[i] = c.Path
	}
	for i, result := range container.Open(paths, options) {
		c := containers[i]
		if c.Info, c.Err = result.Info, result.Err; c.Err == nil {
			c.Source, c.chunks = result.Container, result.Container
		}
	}
	return nil
}

// chooseGlobal picks the container that names the engine's own classes. A mod
// opened alone borrows its game's.
func (g *Game) chooseGlobal() (*Container, error) {
	for _, c := range slices.Backward(g.layers) {
		if c.chunks != nil && strings.EqualFold(filepath.Base(c.Path), globalName) {
			return c, nil
		}
	}
	for _, c := range g.layers {
		if c.Info.Format != "iostore" && c.Info.Format != looseFormat {
			continue
		}
		if found := nearestGlobal(c.from.dir); found != "" {
			borrowed := &Container{Name: globalName, Path: found}
			if err := g.openEach([]*Container{borrowed}); err != nil {
				return nil, err
			}
			if borrowed.Err != nil {
				g.warn(borrowed.Err)
				return nil, nil
			}
			g.borrowed = borrowed
			return borrowed, nil
		}
	}
	return nil, nil
}

func nearestGlobal(dir string) string {
	for range borrowReach + 1 {
		if info, err := os.Stat(filepath.Join(dir, globalName)); err == nil && info.Mode().IsRegular() {
			return filepath.Join(dir, globalName)
		}
		dir = filepath.Dir(dir)
	}
	return ""
}
