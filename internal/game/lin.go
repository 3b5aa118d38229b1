package game

import (
	"fmt"
	"slices"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/lin"
)

const (
	linFormat = "lin"
	// mergedName is the container that unites several maps.
	mergedName = "merged"
)

func (in *input) linNames() []string {
	if in.single != "" {
		return lin.Select([]string{in.single})
	}
	return lin.Select(in.names)
}

func holdsLin(in *input) bool { return len(in.linNames()) > 0 }

// openLin makes a container of each map. Several stay out of the tree, which
// shows one more container that merges them.
func (g *Game) openLin(inputs []*input) ([]*Container, error) {
	var paths []string
	wanted := map[string]*Container{}
	for _, in := range slices.Backward(inputs) { // in a merge, the first wins
		for _, name := range in.linNames() {
			if path := in.path(name); wanted[path] == nil {
				paths, wanted[path] = append(paths, path), &Container{Name: name, Path: path, from: in, Info: container.Info{Format: linFormat}}
			}
		}
	}
	results, err := lin.Open(paths, lin.Options{Trace: g.options.Trace})
	if err != nil {
		return nil, err
	}
	var containers []*Container
	var sources []*lin.Source
	for _, result := range results {
		c := wanted[result.Path]
		if containers, c.Err = append(containers, c), result.Err; c.Err == nil {
			sources = append(sources, result.Source)
			g.addReplay(c, result.Source)
		}
	}
	if len(sources) > 1 {
		merged, warnings := lin.Merge(sources)
		for _, warning := range warnings {
			g.warn(warning)
		}
		for _, c := range containers {
			c.apart = true
		}
		last := inputs[len(inputs)-1]
		c := &Container{Name: mergedName, Path: last.dir, from: last, rank: 1}
		c.setReplay(merged)
		containers, sources = append(containers, c), append(sources, merged)
	}
	if len(sources) > 0 && !g.options.Describe {
		g.warnOfGuesses(inputs[0].given, sources[len(sources)-1].Coverage())
	}
	return containers, nil
}

func (g *Game) addReplay(c *Container, source *lin.Source) {
	c.setReplay(source)
	g.diskPaths = append(g.diskPaths, source.DiskPaths()...)
	if err := source.Err(); err != nil {
		g.Gaps = append(g.Gaps, Gap{c.Name, err})
	}
	if !g.options.Describe {
		for _, note := range source.Coverage().Notes {
			g.warn(fmt.Errorf("%s: %s", c.Path, note))
		}
	}
}

func (c *Container) setReplay(source *lin.Source) {
	c.Source, c.Info = source, container.Info{Format: linFormat, Files: source.Len(), StoredSize: source.StoredSize(), Methods: []string{"Zlib"}}
	for file := range source.Len() {
		c.Info.Size += source.Size(file)
	}
}

func (g *Game) warnOfGuesses(source string, coverage lin.Coverage) {
	guessed := 0
	for _, p := range coverage.Packages {
		guessed += len(p.Guessed)
	}
	if f := coverage.Failure; f != nil && f.Guessing {
		g.warn(fmt.Errorf("%s: the level is complete, but guessing what loads after it fails in %s %s; a --trace would give the rest", source, f.File, f))
	}
	if guessed > 0 {
		g.warn(fmt.Errorf("%s: %d export(s) are guessed, and could hold the bytes of another; `uefs info --format json` names them", source, guessed))
	}
}

// coverage is nil unless the container is a replay.
func (c *Container) coverage() *lin.Coverage {
	if source, isReplay := c.Source.(*lin.Source); isReplay {
		return new(source.Coverage())
	}
	return nil
}

// linExportsView shows bytes only: no JSON is made of Unreal Engine 2 objects.
func linExportsView() tree.View {
	return tree.View{
		Extensions: lin.PackageExtensions(),
		Suffix:     ".exports",
		Applies: func(s tree.Stored) (bool, error) {
			_, isReplay := s.Source().(*lin.Source)
			return isReplay, nil
		},
		Members: func(s tree.Stored) (members []tree.Member, err error) {
			for _, export := range s.Source().(*lin.Source).Exports(s.Number()) {
				members = append(members, tree.Member{Name: export.Name + ".bin", Open: func() (tree.Content, error) {
					return tree.Content{Data: export.Data, ModTime: s.ModTime()}, nil
				}})
			}
			return members, nil
		},
	}
}
