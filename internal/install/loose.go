package install

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/blake2b"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

const (
	looseFormat = "loose"
	// zenExtension is how some tools save a zen package beside its legacy twin.
	zenExtension = ".uzenasset"
)

var (
	looseAssets    = []string{".uasset", ".umap", ".locres", zenExtension}
	looseSideFiles = []string{".uexp", ".ubulk", ".uptnl"}
)

// loose is a source of files that lie on disk as they are.
type loose struct {
	diskfile.Set
	// paths is where each file appears in the tree.
	paths []string
	// newest saves a pass over the files each time that a folder is dated.
	newest time.Time
}

func (x *Install) holdsLoose(in *input) bool {
	return hasAsset(in.looseNames(nil)) || x.holdsOnlyOthers(in)
}

func hasAsset(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(looseAssets, tree.ExtensionOf(name)) })
}

// holdsOnlyOthers is true of a source of files such as .wem, with no package or .lin.
func (x *Install) holdsOnlyOthers(in *input) bool {
	isOther := func(name string) bool { return hasEnding(name, x.options.LooseAlone) }
	return !hasAsset(in.looseNames(nil)) && !x.holdsLin(in) && slices.ContainsFunc(in.looseNames(x.options.LooseAlone), isOther)
}

func hasEnding(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return tree.HasSuffix(name, ending) })
}

// packageStem drops all of a side file's ending, as in X.m.ubulk or X.001.ubulk.
func packageStem(name string) string {
	dir, file := path.Split(name)
	stem, _, _ := strings.Cut(file, ".")
	return dir + stem
}

// looseNames leaves out all but assets and the files with some other endings, so
// that the JSON of an earlier extract does not pass for the game's own.
func (in *input) looseNames(others []string) []string {
	wanted := slices.Concat(looseAssets, looseSideFiles, others)
	if in.single == "" {
		wanted = append(wanted, ".uplugin")
	} else if !hasEnding(in.single, wanted) {
		return nil
	}
	names := slices.DeleteFunc(slices.Clone(in.names), func(name string) bool { return !hasEnding(name, wanted) })
	hasTwin := map[string]bool{}
	for _, name := range in.ending(layout.PackageExtensions...) {
		hasTwin[tree.Fold(tree.StemOf(name))] = true
	}
	zenAsked := tree.ExtensionOf(in.single) == zenExtension
	return slices.DeleteFunc(names, func(name string) bool {
		switch extension := tree.ExtensionOf(name); {
		case name == in.single:
			return false
		case in.single != "" && !strings.EqualFold(packageStem(name), packageStem(in.single)):
			return true
		case zenAsked:
			return extension != ".ubulk" && extension != ".uptnl"
		default:
			return extension == zenExtension && hasTwin[tree.Fold(tree.StemOf(name))]
		}
	})
}

func (x *Install) openLoose(inputs []*input) (opened []*Container, err error) {
	for _, in := range inputs {
		others := x.options.Loose
		if x.holdsOnlyOthers(in) {
			others = x.options.LooseAlone
		}
		source := x.looseSource(in, in.looseNames(others))
		c := looseContainer(in, source)
		if in.number > 0 {
			c.Source = &overlay{source}
		}
		opened = append(opened, c)
	}
	return opened, nil
}

// looseSource opens files below an input. One that fails is a gap.
func (x *Install) looseSource(in *input, names []string) *loose {
	source := &loose{}
	for _, name := range names {
		file, err := diskfile.Open(in.path(name))
		if err != nil {
			x.Gaps = append(x.Gaps, tree.Gap{Container: name, Err: err})
			continue
		}
		x.diskPaths = append(x.diskPaths, file.Name())
		if tree.ExtensionOf(name) == zenExtension {
			name = tree.StemOf(name) + ".uasset"
		}
		source.Set = append(source.Set, file)
		source.paths = append(source.paths, name)
	}
	source.newest = source.Set.ModTime()
	return source
}

func looseContainer(in *input, source *loose) *Container {
	c := &Container{Path: in.path(in.single), Source: source, from: in, Info: container.Info{Format: looseFormat, Files: source.Len()}}
	c.Name = filepath.Base(c.Path)
	for _, file := range source.Set {
		c.Info.Size += file.Size()
	}
	c.Info.StoredSize = c.Info.Size
	return c
}

func (l *loose) Len() int                    { return len(l.Set) }
func (l *loose) Size(file int) int64         { return l.Set[file].Size() }
func (l *loose) ModTime() time.Time          { return l.newest }
func (l *loose) FileTime(file int) time.Time { return l.Set[file].ModTime() }

func (l *loose) List(to tree.Lister) error {
	listPaths(to, l.paths)
	return nil
}

func (l *loose) ReadAt(file int, p []byte, off int64) (int, error) {
	return l.Set[file].ReadAt(p, off)
}

// Stamp covers the paths too, since the files may have been moved over a game.
func (l *loose) Stamp() string {
	hash := blake2b.Sum256([]byte(l.Set.Stamp() + strings.Join(l.paths, "\x00")))
	return string(hash[:])
}
