package game

import (
	"slices"

	"github.com/uefs/uefs/internal/tree"
)

// A follower is a source that takes its paths from the rest of the game.
type follower interface {
	namePackages(l *layout)
	nameBulkData(l *layout)
}

func (g *Game) merge() (*tree.Index, error) {
	global, err := g.chooseGlobal()
	if err != nil {
		return nil, err
	}
	if global != nil {
		g.resolver.global, g.Global = global, global.Path
	}
	layers := make([]tree.Layer, len(g.layers))
	for i, c := range g.layers {
		if c != global && lacksNames(c) {
			c.Source = &unindexed{Container: c.chunks, path: c.Path, warn: g.warn}
		}
		layers[i] = tree.Layer{Name: c.Name, Source: c.Source, Rank: int64(c.from.number)<<sourceShift + c.rank, Apart: c.apart}
	}
	if err := g.placeFollowers(layers); err != nil {
		return nil, err
	}
	index, report, err := tree.Merge(layers)
	if err != nil {
		return nil, err
	}
	for _, gap := range report.Gaps {
		g.Gaps = append(g.Gaps, Gap{g.layers[gap.Layer].Name, gap.Err})
	}
	for _, warning := range report.Warnings {
		g.warn(warning)
	}
	g.followChunkIDs(index)
	return index, nil
}

// placeFollowers shows them the tree that the other layers make.
func (g *Game) placeFollowers(layers []tree.Layer) error {
	others := slices.Clone(layers)
	var followers []follower
	for i := range others {
		if f, ok := others[i].Source.(follower); ok {
			followers, others[i].Apart = append(followers, f), true
		}
	}
	if len(followers) == 0 {
		return nil
	}
	index, _, err := tree.Merge(others)
	if err != nil {
		return err
	}
	l := newLayout(index, g.layers)
	for _, f := range followers {
		f.namePackages(l)
	}
	for _, f := range followers {
		f.nameBulkData(l)
	}
	return nil
}

// followChunkIDs applies mods that were cooked in a project of another name.
// The engine matches chunks by id, so Other/Content/X replaces Game/Content/X.
func (g *Game) followChunkIDs(index *tree.Index) {
	var projects []tree.Stored
	for top := range index.Root().Children() {
		if content, found := top.Child(contentFolder); found && content.IsDir() && !isEngine(top) {
			projects = append(projects, content)
		}
	}
	const maxProjects = 256 // the work grows with the square
	projects = projects[:min(len(projects), maxProjects)]
	for i, one := range projects {
		for _, other := range projects[i+1:] {
			g.unifyTwins(index, one, other)
		}
	}
}

func (g *Game) unifyTwins(index *tree.Index, one, other tree.Stored) {
	if one.ChildCount() > other.ChildCount() {
		one, other = other, one
	}
	for a := range one.Children() {
		b, found := other.Child(a.Name())
		switch {
		case !found || a.IsDir() != b.IsDir():
		case a.IsDir():
			g.unifyTwins(index, a, b)
		case g.replaces(a, b):
			index.Redirect(b, a)
		case g.replaces(b, a):
			index.Redirect(a, b)
		}
	}
}

// replaces reports whether a is the same chunk as b, from a container of
// higher rank.
func (g *Game) replaces(a, b tree.Stored) bool {
	over, under := g.layers[a.Layer()], g.layers[b.Layer()]
	aChunk, aOK := chunkOf(g.layers, a)
	bChunk, bOK := chunkOf(g.layers, b)
	return aOK && bOK && aChunk == bChunk && a.Layer() > b.Layer() && (over.from != under.from || over.rank > under.rank)
}
