package references

import (
	"context"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// Users returns the packages that refer to one. It fails only if ctx ends.
func (g *Graph) Users(ctx context.Context, target tree.Stored, search Search) (Result, error) {
	return g.users(ctx, target, func(u *userSearch) []uint64 { return u.idsOf(target) }, search)
}

// UsersOfAbsent is Users for a package that the game lacks, by a name such as "/Game/X".
func (g *Graph) UsersOfAbsent(ctx context.Context, name string, search Search) (Result, error) {
	return g.users(ctx, tree.Stored{}, func(*userSearch) []uint64 { return []uint64{asset.PackageID(name)} }, search)
}

type userSearch struct {
	*Graph
	Search
	packages []tree.Stored
	// edges gives the references to an id.
	edges map[uint64][]edge
	// replaced gives the ids of the absent packages that one stands in for.
	replaced map[uint64][]uint64
}

type edge struct {
	// user indexes the packages.
	user int32
	soft bool
}

func (g *Graph) users(ctx context.Context, target tree.Stored, targetIDs func(*userSearch) []uint64, search Search) (Result, error) {
	u := &userSearch{Graph: g, Search: search, packages: g.layout.Packages()}
	// Every layer is needed, and workers that open them on demand would all wait for one.
	parallel.For(len(g.layers), func(layer int) {
		_, _ = g.layers[layer].header() // each package that needs it gives the cause
		if !search.HardOnly {
			g.layers[layer].all()
		}
	})
	all, gaps := g.listsOf(ctx, u.packages, search)
	u.findReplaced()
	ids := targetIDs(u)
	u.indexEdges(all, ids)
	result := Result{Gaps: gaps}
	reached := make([]bool, len(u.packages))
	if i := slices.Index(u.packages, target); i >= 0 {
		reached[i] = true
	}
	// All that hard references reach comes first, so that the rest is soft.
	for _, soft := range []bool{false, true} {
		for next := 0; next < len(ids); next++ {
			for _, e := range u.edges[ids[next]] {
				if reached[e.user] || e.soft && !soft {
					continue
				}
				reached[e.user] = true
				user := u.packages[e.user]
				result.References = append(result.References, Reference{Path: user.Path(), Package: user, Soft: soft})
				if search.Recursive {
					ids = append(ids, u.idsOf(user)...)
				}
			}
		}
	}
	return finish(ctx, result)
}

// indexEdges keeps only the references to the target, unless the search goes further.
func (u *userSearch) indexEdges(all []lists, targetIDs []uint64) {
	u.edges = map[uint64][]edge{}
	isTarget := func(id uint64) bool { return slices.Contains(targetIDs, id) }
	if len(targetIDs) > 8 { // very many redirects may lead to one package
		targets := map[uint64]bool{}
		for _, id := range targetIDs {
			targets[id] = true
		}
		isTarget = func(id uint64) bool { return targets[id] }
	}
	for user, l := range all {
		for kind, list := range [...]asset.PackageIDs{l.hard, l.soft} {
			for id := range list.All() {
				if u.Recursive || isTarget(id) {
					u.edges[id] = append(u.edges[id], edge{user: int32(user), soft: kind == 1})
				}
			}
		}
	}
}

func (u *userSearch) findReplaced() {
	u.replaced = map[uint64][]uint64{}
	for from, to := range u.redirects() {
		if _, isPresent := u.layout.ByID(from); !isPresent {
			u.replaced[to] = append(u.replaced[to], from)
		}
	}
}

// idsOf returns the ids by which others may refer to a package.
func (u *userSearch) idsOf(s tree.Stored) (ids []uint64) {
	if chunk, isChunk := u.layout.ChunkOf(s); isChunk {
		return append([]uint64{chunk.ID}, u.replaced[chunk.ID]...)
	}
	if id, found := u.pathID(s); found {
		ids = append(ids, id)
	}
	if r := u.knownRecord(s, u.HardOnly); r != nil && !slices.Contains(ids, r.ownID()) {
		ids = append(ids, r.ownID())
	}
	return ids
}
