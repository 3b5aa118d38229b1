// Package game finds and opens the sources of a game, merges them under the
// engine's precedence, and adds the generated files.
package game

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/tree"
)

// A Game is a set of open sources and the tree that they make.
type Game struct {
	Tree *tree.Tree
	// Containers are in ascending precedence, and include those that failed.
	Containers []*Container
	// Mappings is the path of the .usmap in use, if any.
	Mappings string
	// Global is the path of the global container in use, if any.
	Global string
	// Gaps say which containers, or paths in them, the tree lacks, and why.
	Gaps []Gap
	// Extracted is set if the source is a folder of files, and Options.Compared.
	Extracted *Extracted
	// Daemon, if set before the tree is used, adds to status.json.
	Daemon func() DaemonStatus

	options   Options
	keys      container.Keys
	files     *diskfile.Pool
	diskPaths []string
	warnings  warnings
	layers    []*Container
	borrowed  *Container
	mappings  *diskfile.File
	resolver  *resolver
	converter *convert.Converter
	verdicts  verdicts
	cache     cache
}

// A Gap is a container that the tree lacks, whole or in part.
type Gap struct {
	Container string
	Err       error
}

// A Container is one source of files, open or not.
type Container struct {
	// Name is the path below the source that it was found in.
	Name string
	Path string
	Info container.Info
	// Source is nil if Err is set.
	Source tree.Source
	Err    error

	from *input
	rank int64
	// apart keeps it out of the merged tree.
	apart bool
	// chunks is set for IoStore and pak containers.
	chunks *container.Container
}

// A format opens one kind of source. It gets all the inputs of its kind at
// once, so that they can share keys and caches.
type format struct {
	// holds reports whether an input has files of this kind.
	holds func(*input) bool
	open  func(*Game, []*input) ([]*Container, error)
}

// formats are tried in order: the first that an input holds takes it.
var formats = []format{
	{holdsContainers, (*Game).openContainers},
	{holdsExtracted, (*Game).openExtracted},
	{holdsLoosePackages, (*Game).openLoose},
	{holdsLin, (*Game).openLin},
}

// Open opens sources as one game; a later source wins over an earlier one.
func Open(sources []string, o Options) (*Game, error) {
	g := &Game{options: o, files: diskfile.NewPool(), warnings: warnings{report: o.Warn}}
	if err := g.open(sources); err != nil {
		g.closeSources()
		return nil, err
	}
	return g, nil
}

func (g *Game) open(sources []string) error {
	if len(sources) == 0 {
		return OptionError{errors.New("no source was given")}
	}
	if err := g.options.normalise(); err != nil {
		return OptionError{err}
	}
	if err := g.readKeys(); err != nil {
		return err
	}
	inputs, err := findAll(sources, g.warn)
	if err != nil {
		return err
	}
	if g.options.Compared {
		inputs[0].mayBeExtracted = len(inputs) == 1
		for _, in := range inputs {
			g.Gaps = append(g.Gaps, in.unlisted...)
		}
	}
	g.resolver = &resolver{game: g}
	if err := g.makeConverter(inputs); err != nil {
		return err
	}
	if err := g.openInputs(inputs); err != nil {
		return err
	}
	index, err := g.merge()
	if err != nil {
		return err
	}
	if len(g.Gaps) > 0 && index.Files() == 0 && !g.options.Describe {
		return g.Failure()
	}
	if !g.options.Describe {
		for _, gap := range g.Gaps {
			g.warn(gap.Err)
		}
	}
	g.resolver.attach(index)
	g.resolver.checkLanguage(g.options.Lang)
	g.verdicts.allocate(g.layers)
	g.Tree = tree.New(index, g.views(), g.status)
	g.loadCache()
	return nil
}

func (g *Game) openInputs(inputs []*input) error {
	taken := make([][]*input, len(formats))
	for _, in := range inputs {
		kind := slices.IndexFunc(formats, func(f format) bool { return f.holds(in) })
		if kind < 0 {
			return fmt.Errorf("%s: no .utoc, .pak, .uasset or .lin here; name the game's install folder or its Paks folder", in.given)
		}
		taken[kind] = append(taken[kind], in)
	}
	if g.options.Trace != "" && !slices.ContainsFunc(inputs, holdsLin) {
		g.warn(fmt.Errorf("--trace %s is ignored: no source is a .lin", g.options.Trace))
	}
	for kind, f := range formats {
		if len(taken[kind]) > 0 {
			opened, err := f.open(g, taken[kind])
			g.Containers = append(g.Containers, opened...)
			if err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(g.Containers, func(a, b *Container) int {
		return cmp.Or(cmp.Compare(a.from.number, b.from.number), cmp.Compare(a.rank, b.rank),
			strings.Compare(tree.Fold(a.Name), tree.Fold(b.Name)), strings.Compare(a.Name, b.Name))
	})
	makeNamesUnique(g.Containers)
	for _, c := range g.Containers {
		if c.Err != nil {
			g.Gaps = append(g.Gaps, Gap{c.Name, c.Err})
		} else {
			g.layers = append(g.layers, c)
		}
	}
	return nil
}

// makeNamesUnique lets two Workshop items both have a pakchunk0.pak.
func makeNamesUnique(containers []*Container) {
	taken := map[string]bool{}
	for _, c := range containers {
		for n, wanted := c.from.number+1, c.Name; taken[tree.Fold(c.Name)]; n++ {
			c.Name = fmt.Sprintf("source%d/%s", n, wanted)
		}
		taken[tree.Fold(c.Name)] = true
	}
}

// Failure makes one line of the Gaps, putting first the one that the user can
// mend with a key.
func (g *Game) Failure() error {
	if len(g.Gaps) == 0 {
		return nil
	}
	first := g.Gaps[max(0, slices.IndexFunc(g.Gaps, func(gap Gap) bool { return lacksKey(gap.Err) }))].Err
	if len(g.Gaps) == 1 {
		return first
	}
	return fmt.Errorf("%w (%d more failed; `uefs info` lists them)", first, len(g.Gaps)-1)
}

// DiskPaths returns the files that the game goes on reading.
func (g *Game) DiskPaths() []string {
	paths := append([]string{g.Mappings, g.Global}, g.diskPaths...)
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Close saves the index cache and closes the sources.
func (g *Game) Close() {
	g.Tree.Close()
	g.SaveCache()
	g.closeSources()
}

// closeSources ignores errors: nothing was written, so nothing can be lost.
func (g *Game) closeSources() {
	for _, c := range append(slices.Clone(g.Containers), g.borrowed) {
		if c != nil && c.Source != nil {
			_ = c.Source.Close()
		}
	}
	if g.mappings != nil {
		_ = g.mappings.Close()
	}
}
