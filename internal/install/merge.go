package install

import (
	"slices"

	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// An unplacedSource takes its paths from the rest of the game. stems holds, by
// id, the packages that have been given a path from their own name.
type unplacedSource interface {
	namePackages(l *layout.Layout, stems map[uint64]string)
	nameBulkData(l *layout.Layout, stems map[uint64]string)
}

func (x *Install) merge() (err error) {
	x.Global, err = x.chooseGlobal()
	if err != nil {
		return err
	}
	layers := make([]tree.Layer, len(x.Layers))
	for i, c := range x.Layers {
		shortcuts := tree.ShortcutsOf(c.Source)
		if c != x.Global && lacksNames(c) {
			leaveOut := func(err error) { x.Gaps = append(x.Gaps, tree.Gap{Container: c.Name, Err: err}) }
			c.Source = &unindexed{Container: c.Chunks, path: c.Path, leaveOut: leaveOut}
		}
		layers[i] = tree.Layer{
			Name: c.Name, Source: c.Source, Shortcuts: shortcuts,
			Rank: int64(c.from.number)<<sourceShift + c.rank, Unmerged: c.unmerged,
		}
	}
	if err := x.placeUnplaced(layers); err != nil {
		return err
	}
	index, report, err := tree.Merge(layers)
	if err != nil {
		return err
	}
	x.Index = index
	x.Layout = x.layoutOf(index)
	x.Gaps = append(x.Gaps, report.Gaps...)
	for _, warning := range report.Warnings {
		x.options.Warn(warning)
	}
	x.redirectEqualChunks(index)
	return nil
}

func (x *Install) layoutOf(index *tree.Index) *layout.Layout {
	layers := make([]layout.Layer, len(x.Layers))
	for i, c := range x.Layers {
		layers[i] = layout.Layer{Path: c.Path, Chunks: c.Chunks, Loose: c.Info.Format == looseFormat}
	}
	return layout.New(index, layers)
}

// placeUnplaced shows each unplacedSource the tree that the other layers make.
func (x *Install) placeUnplaced(layers []tree.Layer) error {
	others := slices.Clone(layers)
	var unplaced []unplacedSource
	for i := range others {
		if f, ok := others[i].Source.(unplacedSource); ok {
			unplaced = append(unplaced, f)
			others[i].Unmerged = true
		}
	}
	if len(unplaced) == 0 {
		return nil
	}
	index, _, err := tree.Merge(others)
	if err != nil {
		return err
	}
	l := x.layoutOf(index)
	stems := map[uint64]string{}
	for _, f := range unplaced {
		f.namePackages(l, stems)
	}
	for _, f := range unplaced {
		f.nameBulkData(l, stems)
	}
	return nil
}

// redirectEqualChunks applies mods that were cooked in a project of another name.
// The engine matches chunks by id, so Other/Content/X replaces Game/Content/X.
func (x *Install) redirectEqualChunks(index *tree.Index) {
	var projects []tree.Stored
	for top := range index.Root().Children() {
		if content, found := top.Child(layout.ContentFolder); found && content.IsDir() && !layout.IsEngine(top) {
			projects = append(projects, content)
		}
	}
	const maxProjects = 256 // the work grows with the square
	projects = projects[:min(len(projects), maxProjects)]
	for i, one := range projects {
		for _, other := range projects[i+1:] {
			x.redirectBelow(index, one, other)
		}
	}
}

func (x *Install) redirectBelow(index *tree.Index, one, other tree.Stored) {
	if one.ChildCount() > other.ChildCount() {
		one, other = other, one
	}
	for a := range one.Children() {
		b, found := other.Child(a.Name())
		switch {
		case !found || a.IsDir() != b.IsDir():
		case a.IsDir():
			x.redirectBelow(index, a, b)
		case x.replaces(a, b):
			index.Redirect(b, a)
		case x.replaces(b, a):
			index.Redirect(a, b)
		}
	}
}

// replaces reports whether a is the same chunk as b, from a container of
// higher rank.
func (x *Install) replaces(a, b tree.Stored) bool {
	over, under := x.Layers[a.Layer()], x.Layers[b.Layer()]
	aChunk, aOK := x.Layout.ChunkOf(a)
	bChunk, bOK := x.Layout.ChunkOf(b)
	return aOK && bOK && aChunk == bChunk && a.Layer() > b.Layer() && (over.from != under.from || over.rank > under.rank)
}
