package install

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
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/oodlelib"
	"github.com/uefs/uefs/internal/tree"
)

const (
	globalName = "global.utoc"
	// globalSearchLevels is how many folders above a source are searched for globalName.
	globalSearchLevels = 3
)

var partitionEnding = regexp.MustCompile(`_s[0-9]+$`)

func (*Install) holdsContainers(in *input) bool {
	if in.single != "" {
		return slices.Contains([]string{".utoc", ".ucas", ".pak"}, tree.ExtensionOf(in.single))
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
	stem := tree.StemOf(in.single)
	stems := func(stem string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.EqualFold(tree.StemOf(name), stem) })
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
		described[tree.Fold(tree.StemOf(name))] = true
	}
	for _, name := range in.ending(".ucas") {
		stem := tree.Fold(tree.StemOf(name))
		whole := partitionEnding.ReplaceAllString(stem, "")
		if !described[stem] && !described[whole] && (in.single == "" || in.single == name) {
			stray = append(stray, name)
			described[whole] = true
		}
	}
	return stray
}

func hasFolder(name, folder string) bool {
	return slices.Contains(strings.Split(tree.Fold(path.Dir(name)), "/"), folder)
}

// isForeignPak spots the resource files of the browser that games embed.
func isForeignPak(name string) bool {
	return tree.ExtensionOf(name) == ".pak" && hasFolder(name, "binaries")
}

func (x *Install) openContainers(inputs []*input) ([]*Container, error) {
	var wanted, failed []*Container
	for _, in := range inputs {
		names := in.containerNames()
		inGame := slices.ContainsFunc(names, func(name string) bool { return hasFolder(name, "paks") })
		for _, name := range names {
			rank := placeRank(in.path(name), inGame) + patchRank(tree.StemOf(path.Base(name)))
			wanted = append(wanted, &Container{Name: name, Path: in.path(name), from: in, rank: rank})
		}
		for _, name := range slices.Concat(names, in.ending(".ucas")) {
			x.diskPaths = append(x.diskPaths, in.path(name))
		}
		for _, name := range in.strayData() {
			failed = append(failed, &Container{Name: name, Path: in.path(name), from: in, Info: container.Info{Format: "iostore"},
				Err: fmt.Errorf("%s: the .utoc that describes it is missing; put the two side by side", in.path(name))})
		}
		if loose := len(in.ending(layout.PackageExtensions...)); loose > 0 && in.single == "" {
			x.options.Warn(fmt.Errorf("%s: has containers, so its %d loose package(s) are left out; name their own folder to open them", in.given, loose))
		}
	}
	if err := x.openEach(wanted); err != nil {
		return nil, err
	}
	// Outside a game's Paks folders, a .pak may belong to some other program.
	wanted = slices.DeleteFunc(wanted, func(c *Container) bool {
		outside := isForeignPak(c.Name) || c.rank%rankPatch == rankElsewhere
		return outside && tree.ExtensionOf(c.Name) == ".pak" && errors.Is(c.Err, container.ErrUnknownFormat)
	})
	return append(wanted, failed...), nil
}

func (x *Install) openEach(containers []*Container) error {
	options := container.Options{Keys: &x.keys, Warn: x.options.Warn}
	if x.options.OodleLib != "" {
		var err error
		options.Oodle, err = oodlelib.Load(x.options.OodleLib)
		if err != nil {
			return err
		}
	}
	paths := make([]string, len(containers))
	for i, c := range containers {
		paths[i] = c.Path
	}
	for i, result := range container.Open(paths, options) {
		c := containers[i]
		c.Info, c.Err = result.Info, result.Err
		if c.Err == nil {
			c.Source, c.Chunks = result.Container, result.Container
		}
	}
	return nil
}

// chooseGlobal picks the container that names the engine's own classes. A mod
// opened alone uses its game's, from a folder above.
func (x *Install) chooseGlobal() (*Container, error) {
	for _, c := range slices.Backward(x.Layers) {
		if c.Chunks != nil && strings.EqualFold(filepath.Base(c.Path), globalName) {
			return c, nil
		}
	}
	for _, c := range x.Layers {
		if c.Info.Format != "iostore" && c.Info.Format != looseFormat {
			continue
		}
		if found := nearestGlobal(c.from.dir); found != "" {
			global := &Container{Name: globalName, Path: found}
			if err := x.openEach([]*Container{global}); err != nil {
				return nil, err
			}
			if global.Err != nil {
				x.options.Warn(global.Err)
				return nil, nil
			}
			x.parentGlobal = global
			return global, nil
		}
	}
	return nil, nil
}

func nearestGlobal(dir string) string {
	for range globalSearchLevels + 1 {
		if info, err := os.Stat(filepath.Join(dir, globalName)); err == nil && info.Mode().IsRegular() {
			return filepath.Join(dir, globalName)
		}
		dir = filepath.Dir(dir)
	}
	return ""
}
