// Package install finds a game's files on disk, opens them, ranks them as the
// engine does and merges their names into one index.
//
// An input is a SOURCE as the user named it. A container is one source of files
// found there: an IoStore container, a pak, a replayed .lin or a folder of loose
// files. Those that open become the layers of the index.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// An Install is the open sources of a game.
type Install struct {
	// Containers are in ascending precedence, and include those that failed.
	Containers []*Container
	// Layers are the containers that opened, numbered as in the Index.
	Layers []*Container
	Index  *tree.Index
	Layout *layout.Layout
	// Global is the container that names the engine's own classes, or nil.
	Global *Container
	// Mappings is the file of mappings in use, or nil.
	Mappings *diskfile.File
	// Gaps say which containers, or paths in them, the index lacks, and why.
	Gaps []tree.Gap
	// IsPlainFolder is set if the source was opened under Options.PlainFolder.
	IsPlainFolder bool

	options   Options
	inputs    []*input
	keys      container.Keys
	diskPaths []string
	// parentGlobal is the Global, if that is from a folder above the sources.
	parentGlobal *Container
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
	// Chunks is set for IoStore and pak containers.
	Chunks *container.Container

	from *input
	rank int64
	// unmerged keeps it out of the merged tree.
	unmerged bool
}

// A format opens one kind of source. It gets all the inputs of its kind at
// once, so that they can share keys and caches.
type format struct {
	// holds reports whether an input has files of this kind.
	holds func(*Install, *input) bool
	open  func(*Install, []*input) ([]*Container, error)
}

// formats are tried in order: the first that an input holds takes it.
var formats = []format{
	{(*Install).holdsContainers, (*Install).openContainers},
	{(*Install).holdsPlainFiles, (*Install).openPlainFiles},
	{(*Install).holdsLoose, (*Install).openLoose},
	{(*Install).holdsLin, (*Install).openLin},
}

// Open opens sources as one game; a later source wins over an earlier one. It
// fails if nothing can be read, and otherwise warns of each of the Gaps.
func Open(ctx context.Context, sources []string, o Options) (*Install, error) {
	x := &Install{options: o}
	if err := x.open(ctx, sources); err != nil {
		x.Close()
		return nil, err
	}
	return x, nil
}

func (x *Install) open(ctx context.Context, sources []string) (err error) {
	if len(sources) == 0 {
		return OptionError{errors.New("no source was given")}
	}
	if err := x.readKeys(); err != nil {
		return err
	}
	x.inputs, err = findAll(ctx, sources)
	if err != nil {
		return err
	}
	for _, in := range x.inputs {
		x.Gaps = append(x.Gaps, in.unlisted...)
	}
	for _, step := range []func() error{x.readUsualKeys, x.openMappings, x.openInputs, x.merge} {
		if err := cmp.Or(step(), context.Cause(ctx)); err != nil {
			return err
		}
	}
	if x.options.Describe {
		return nil
	}
	if len(x.Gaps) > 0 && x.Index.Files() == 0 && !slices.ContainsFunc(x.Gaps, isUnnamed) {
		return x.Failure()
	}
	for _, gap := range x.Gaps {
		x.options.Warn(gap.Err)
	}
	return nil
}

func (x *Install) openInputs() error {
	taken := make([][]*input, len(formats))
	for _, in := range x.inputs {
		kind := slices.IndexFunc(formats, func(f format) bool { return f.holds(x, in) })
		if kind < 0 {
			return fmt.Errorf("%s: no .utoc, .pak, .uasset or .lin here; name the game's install folder or its Paks folder", in.given)
		}
		taken[kind] = append(taken[kind], in)
	}
	if x.options.Trace != "" && !slices.ContainsFunc(x.inputs, x.holdsLin) {
		x.options.Warn(fmt.Errorf("--trace %s is ignored: no source is a .lin", x.options.Trace))
	}
	for kind, f := range formats {
		if len(taken[kind]) > 0 {
			opened, err := f.open(x, taken[kind])
			x.Containers = append(x.Containers, opened...)
			if err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(x.Containers, func(a, b *Container) int {
		return cmp.Or(cmp.Compare(a.from.number, b.from.number), cmp.Compare(a.rank, b.rank),
			strings.Compare(tree.Fold(a.Name), tree.Fold(b.Name)), strings.Compare(a.Name, b.Name))
	})
	makeNamesUnique(x.Containers)
	for _, c := range x.Containers {
		if c.Err != nil {
			x.Gaps = append(x.Gaps, tree.Gap{Container: c.Name, Err: c.Err})
		} else {
			x.Layers = append(x.Layers, c)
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
func (x *Install) Failure() error {
	if len(x.Gaps) == 0 {
		return nil
	}
	first := x.Gaps[max(0, slices.IndexFunc(x.Gaps, func(gap tree.Gap) bool { return lacksKey(gap.Err) }))].Err
	if len(x.Gaps) == 1 {
		return first
	}
	return fmt.Errorf("%w (%d more failed; `uefs info` lists them)", first, len(x.Gaps)-1)
}

// FindOnDisk returns the path of a file of some name in the folders of the sources.
func (x *Install) FindOnDisk(name string) (string, bool) {
	for _, in := range x.inputs {
		if path, found := in.named(name); found {
			return path, true
		}
	}
	return "", false
}

// Close ignores errors: nothing was written, so nothing can be lost.
func (x *Install) Close() {
	for _, c := range append(slices.Clone(x.Containers), x.parentGlobal) {
		if c != nil && c.Source != nil {
			_ = c.Source.Close()
		}
	}
	if x.Mappings != nil {
		_ = x.Mappings.Close()
	}
}
