package install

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

func (*Install) holdsLin(in *input) bool { return len(in.linNames()) > 0 }

// openLin makes a container of each map. Several stay out of the tree, which
// shows one more container that merges them.
func (x *Install) openLin(inputs []*input) ([]*Container, error) {
	var paths []string
	wanted := map[string]*Container{}
	for _, in := range slices.Backward(inputs) { // in a merge, the first wins
		for _, name := range in.linNames() {
			if path := in.path(name); wanted[path] == nil {
				paths = append(paths, path)
				wanted[path] = &Container{Name: name, Path: path, from: in, Info: container.Info{Format: linFormat}}
			}
		}
	}
	results, err := lin.Open(paths, lin.Options{Trace: x.options.Trace})
	if err != nil {
		return nil, err
	}
	var containers []*Container
	var sources []*lin.Source
	for _, result := range results {
		c := wanted[result.Path]
		c.Err = result.Err
		containers = append(containers, c)
		if c.Err == nil {
			sources = append(sources, result.Source)
			x.addReplay(c, result.Source)
		}
	}
	if len(sources) > 1 {
		merged, warnings := lin.Merge(sources)
		for _, warning := range warnings {
			x.options.Warn(warning)
		}
		for _, c := range containers {
			c.unmerged = true
		}
		last := inputs[len(inputs)-1]
		c := &Container{Name: mergedName, Path: last.dir, from: last, rank: 1}
		c.setReplay(merged)
		containers = append(containers, c)
		sources = append(sources, merged)
	}
	if len(sources) > 0 && !x.options.Describe {
		x.warnOfGuesses(inputs[0].given, sources[len(sources)-1].Coverage())
	}
	return containers, nil
}

func (x *Install) addReplay(c *Container, source *lin.Source) {
	c.setReplay(source)
	x.diskPaths = append(x.diskPaths, source.DiskPaths()...)
	if err := source.Err(); err != nil {
		x.Gaps = append(x.Gaps, tree.Gap{Container: c.Name, Err: err})
	}
	if !x.options.Describe {
		for _, note := range source.Coverage().Notes {
			x.options.Warn(fmt.Errorf("%s: %s", c.Path, note))
		}
	}
}

func (c *Container) setReplay(source *lin.Source) {
	c.Source = source
	c.Info = container.Info{Format: linFormat, Files: source.Len(), StoredSize: source.StoredSize(), Methods: []string{"Zlib"}}
	for file := range source.Len() {
		c.Info.Size += source.Size(file)
	}
}

func (x *Install) warnOfGuesses(source string, coverage lin.Coverage) {
	guessed := 0
	for _, p := range coverage.Packages {
		guessed += len(p.Guessed)
	}
	if f := coverage.Failure; f != nil && f.Guessing {
		x.options.Warn(fmt.Errorf("%s: the level is complete, but guessing what loads after it fails in %s %s; a --trace would give the rest", source, f.File, f))
	}
	if guessed > 0 {
		x.options.Warn(fmt.Errorf("%s: %d export(s) are guessed, and could hold the bytes of another; `uefs info --format json` names them", source, guessed))
	}
}

// coverage is nil unless the container is a replay.
func (c *Container) coverage() *lin.Coverage {
	if source, isReplay := c.Source.(*lin.Source); isReplay {
		return new(source.Coverage())
	}
	return nil
}
