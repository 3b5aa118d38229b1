// Package generate runs the views for a tree. It asks each what it makes of a
// stored file and remembers the answer, shares and bounds the work of making files,
// and keeps their sizes for good and their content for a while.
package generate

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/recent"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// A Generator is a tree.Generator.
type Generator struct {
	game    *views.Game
	leftOut func(error)
	views   []*view
	outputs []tree.Output
	// claims lists, for each output, the views that have its suffix.
	claims [][]claim

	// gameHash identifies all the containers, and runHash this run alone.
	gameHash func() facts.Hash
	runHash  facts.Hash
	failures *recent.Cache[error]
	held     *recent.Cache[held]
	// Each kind of work has its own workers, so that costly work delays no other.
	quick, costly workers
}

// A view is one that is on, with its place in the index cache.
type view struct {
	*views.View
	number int
	layers []sections
}

// A claim is one of a view's suffixes.
type claim struct {
	*view
	suffix int
}

// New makes the files of game.Views. leftOut is told why a file is not made.
func New(game *views.Game, leftOut func(error)) *Generator {
	g := &Generator{
		game: game, leftOut: leftOut, runHash: facts.Hash(rand.Uint64()),
		failures: recent.New[error](failuresBudget), held: recent.NewElastic[held](heldBudget, heldCeiling),
		quick: newWorkers(), costly: newWorkers(),
	}
	g.gameHash = sync.OnceValue(func() facts.Hash { return facts.Hash(0).Text(game.Catalog.Install.Stamp()) })
	for number, defined := range game.Views {
		v := &view{View: defined, number: number}
		v.layers = g.sectionsOf(v)
		g.views = append(g.views, v)
		for suffix := range v.Suffixes {
			g.addClaim(claim{v, suffix})
		}
	}
	return g
}

// addClaim lets views share a suffix, so that their names never clash.
func (g *Generator) addClaim(c claim) {
	suffix := c.Suffixes[c.suffix]
	number := slices.IndexFunc(g.outputs, func(o tree.Output) bool { return o.Suffix == suffix })
	if number < 0 {
		number = len(g.outputs)
		g.outputs = append(g.outputs, tree.Output{Suffix: suffix, Replaces: c.Replaces, IsFolder: c.Members != nil})
		g.claims = append(g.claims, nil)
	}
	output := &g.outputs[number]
	for _, extension := range c.Extensions {
		if !slices.Contains(output.Extensions, extension) {
			output.Extensions = append(output.Extensions, extension)
		}
	}
	g.claims[number] = append(g.claims[number], c)
}

// Outputs implements tree.Generator.
func (g *Generator) Outputs() []tree.Output { return g.outputs }

// Class implements tree.Generator.
func (g *Generator) Class(file tree.Stored) string {
	owner, found := layout.PackageOf(file)
	if !found {
		return ""
	}
	class, _ := g.game.Catalog.Class(owner) // a package that does not parse has none
	return class
}

// Inputs implements tree.Generator.
func (g *Generator) Inputs(file tree.Generated) []tree.Stored {
	c, err := g.claimOf(file)
	if err != nil {
		return []tree.Stored{file.Origin}
	}
	return g.inputs(c.view, file.Origin, g.readsBulk(c.view, file))
}

// readsBulk goes by the suffix of a member, which another view may have made.
func (g *Generator) readsBulk(v *view, file tree.Generated) bool {
	if file.Member == tree.NoMember || v.ReadsBulk {
		return v.ReadsBulk
	}
	folder, err := g.folder(file)
	return err == nil && slices.ContainsFunc(g.views, func(other *view) bool {
		return other.ReadsBulk && other.HasSuffix(folder.members[file.Member].Name)
	})
}

func (g *Generator) inputs(v *view, origin tree.Stored, withBulk bool) []tree.Stored {
	inputs := []tree.Stored{origin}
	if withBulk {
		inputs = g.game.Catalog.Install.Layout.SideFiles(inputs, origin)
	} else if exports, found := g.game.Catalog.Install.Layout.ExportsOf(origin); found {
		inputs = append(inputs, exports)
	}
	if v.Inputs != nil {
		inputs = append(inputs, v.Inputs(g.game, origin)...)
	}
	return inputs
}

func (g *Generator) newFile(origin tree.Stored) *views.File {
	return &views.File{Game: g.game, Stored: origin}
}
