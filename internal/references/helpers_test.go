package references_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/references"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); difference != "" {
		t.Errorf("%s (-want +got):\n%.3000s", what, difference)
	}
}

// An openGame answers in the engine's names, with " soft" after a soft reference.
type openGame struct {
	*game.Game
	t     *testing.T
	graph *references.Graph
}

func open(t *testing.T, sources ...string) openGame {
	t.Helper()
	g, err := game.Open(t.Context(), sources, game.Options{NoCache: true})
	must(t, err)
	t.Cleanup(g.Close)
	return openGame{g, t, references.New(g.Catalog)}
}

func (g openGame) named(name string) tree.Stored {
	g.t.Helper()
	s, found := g.Layout.ByName(name)
	if !found {
		g.t.Fatalf("there is no %s", name)
	}
	return s
}

func (g openGame) nameOf(s tree.Stored) string {
	path, found := g.Layout.EnginePath(s)
	if !found {
		path = s.Path()
	}
	return tree.StemOf(path)
}

func (g openGame) lines(result references.Result, err error) (lines []string) {
	g.t.Helper()
	must(g.t, err)
	for _, gap := range result.Gaps {
		g.t.Errorf("%s: %v", gap.Path, gap.Err)
	}
	for _, r := range result.References {
		line := r.Path
		if r.Package != (tree.Stored{}) {
			line = g.nameOf(r.Package)
		}
		if r.Soft {
			line += " soft"
		}
		lines = append(lines, line)
	}
	return lines
}

func (g openGame) deps(s tree.Stored, search references.Search) []string {
	g.t.Helper()
	return g.lines(g.graph.Dependencies(g.t.Context(), s, search))
}

func (g openGame) users(s tree.Stored, search references.Search) []string {
	g.t.Helper()
	return g.lines(g.graph.Users(g.t.Context(), s, search))
}

func hard(name string) assets.Value { return assets.Object(assets.PathOf(name)) }
func soft(name string) assets.Value { return assets.SoftPath(assets.PathOf(name)) }

func using(name string, values ...assets.Value) assets.Package {
	var fields assets.Fields
	for i, value := range values {
		fields = append(fields, assets.Field{Name: string(rune('A' + i)), Value: value})
	}
	return assets.Asset(name, "Thing", fields, nil)
}

// cook writes an IoStore container with its header, or a pak. edit may change the files.
func cook(t *testing.T, stem string, f assets.Format, edit func([]pack.File) []pack.File, packages ...assets.Package) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(stem), 0o777))
	var files []pack.File
	var cooked []assets.Cooked
	for _, p := range packages {
		c := p.Write(f)
		cooked = append(cooked, c)
		files = append(files, pack.File{Path: p.Path("Sample") + ".uasset", Data: c.Main})
		if !f.Zen {
			files = append(files, pack.File{Path: p.Path("Sample") + ".uexp", Data: c.Exports})
		}
	}
	write := pack.Pak{}.Write
	path := stem + ".pak"
	if f.Zen {
		store := pack.IoStore{}
		write = store.Write
		path = stem + ".utoc"
		files = append(files, store.HeaderChunk(path, assets.ContainerHeader(f.Release, pack.ContainerID(path), cooked...)))
	}
	if edit != nil {
		files = edit(files)
	}
	must(t, write(path, files...))
}
