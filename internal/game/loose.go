package game

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/blake2b"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/diskfile"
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
	files []*diskfile.File
	// paths is where each file appears in the tree.
	paths  []string
	newest time.Time
}

func holdsLoosePackages(in *input) bool {
	return slices.ContainsFunc(in.looseNames(), func(name string) bool { return slices.Contains(looseAssets, extensionOf(name)) })
}

// packageStem drops all of a side file's ending, as in X.m.ubulk or X.001.ubulk.
func packageStem(name string) string {
	dir, file := path.Split(name)
	stem, _, _ := strings.Cut(file, ".")
	return dir + stem
}

// looseNames leaves out all but assets, so that the JSON of an earlier extract
// does not pass for the game's own.
func (in *input) looseNames() []string {
	wanted := slices.Concat(looseAssets, looseSideFiles)
	if in.single == "" {
		wanted = append(wanted, ".uplugin")
	} else if !slices.Contains(wanted, extensionOf(in.single)) {
		return nil
	}
	names, hasTwin := in.ending(wanted...), map[string]bool{}
	for _, name := range in.ending(packageExtensions...) {
		hasTwin[tree.Fold(stemOf(name))] = true
	}
	zenAsked := extensionOf(in.single) == zenExtension
	return slices.DeleteFunc(names, func(name string) bool {
		switch extension := extensionOf(name); {
		case name == in.single:
			return false
		case in.single != "" && !strings.EqualFold(packageStem(name), packageStem(in.single)):
			return true
		case zenAsked:
			return extension != ".ubulk" && extension != ".uptnl"
		default:
			return extension == zenExtension && hasTwin[tree.Fold(stemOf(name))]
		}
	})
}

func (g *Game) openLoose(inputs []*input) (opened []*Container, err error) {
	for _, in := range inputs {
		source := g.looseSource(in, in.looseNames())
		c := looseContainer(in, source)
		if in.number > 0 {
			c.Source = &overlay{source}
		}
		opened = append(opened, c)
	}
	return opened, nil
}

// looseSource opens files below an input. One that fails is a gap.
func (g *Game) looseSource(in *input, names []string) *loose {
	source := &loose{}
	for _, name := range names {
		file, err := g.files.Open(in.path(name))
		if err != nil {
			g.Gaps = append(g.Gaps, Gap{name, err})
			continue
		}
		g.diskPaths = append(g.diskPaths, file.Name())
		if extensionOf(name) == zenExtension {
			name = stemOf(name) + ".uasset"
		}
		source.files, source.paths = append(source.files, file), append(source.paths, name)
		if file.ModTime().After(source.newest) {
			source.newest = file.ModTime()
		}
	}
	return source
}

func looseContainer(in *input, source *loose) *Container {
	c := &Container{Path: in.path(in.single), Source: source, from: in, Info: container.Info{Format: looseFormat, Files: source.Len()}}
	c.Name = filepath.Base(c.Path)
	for _, file := range source.files {
		c.Info.Size += file.Size()
	}
	c.Info.StoredSize = c.Info.Size
	return c
}

func (l *loose) Len() int                    { return len(l.files) }
func (l *loose) Size(file int) int64         { return l.files[file].Size() }
func (l *loose) ModTime() time.Time          { return l.newest }
func (l *loose) FileTime(file int) time.Time { return l.files[file].ModTime() }

func (l *loose) List(to tree.Lister) error {
	listPaths(to, l.paths)
	return nil
}

func (l *loose) ReadAt(file int, p []byte, off int64) (int, error) {
	return l.files[file].ReadAt(p, off)
}

func (l *loose) Stamp() string {
	hash, _ := blake2b.New256(nil) // fails only for an overlong MAC key
	for i, file := range l.files {
		fmt.Fprintf(hash, "%q %q\n", l.paths[i], file.Stamp())
	}
	return string(hash.Sum(nil))
}

func (l *loose) Changed() error {
	for _, file := range l.files {
		if err := file.Changed(); err != nil {
			return err
		}
	}
	return nil
}

func (l *loose) Close() (err error) {
	for _, file := range l.files {
		err = errors.Join(err, file.Close())
	}
	return err
}
