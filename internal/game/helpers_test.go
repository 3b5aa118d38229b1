package game

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
)

var (
	zen  = assets.Format{Release: 503, Zen: true}
	pair = assets.Format{Release: 503}
)

// A folder is where a test builds a game.
type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// path makes the folders above a file.
func (f folder) path(rel string) string {
	path := filepath.Join(f.dir, rel)
	f.must(os.MkdirAll(filepath.Dir(path), 0o777))
	return path
}

// pack writes a container of the kind that the extension names.
func (f folder) pack(rel string, files ...pack.File) {
	f.t.Helper()
	if strings.HasSuffix(rel, ".pak") {
		f.must(pack.Pak{}.Write(f.path(rel), files...))
	} else {
		f.must(pack.IoStore{}.Write(f.path(rel), files...))
	}
}

func (f folder) loose(files ...pack.File) {
	f.t.Helper()
	for _, file := range files {
		f.must(os.WriteFile(f.path(file.Path), file.Data, 0o666))
	}
}

func (f folder) open(sources ...string) opened {
	f.t.Helper()
	for i, source := range sources {
		sources[i] = filepath.Join(f.dir, source)
	}
	return open(f.t, Options{}, sources...)
}

type opened struct {
	*Game
	t *testing.T
}

func open(t *testing.T, o Options, sources ...string) opened {
	t.Helper()
	o.NoCache = true
	g, err := Open(t.Context(), sources, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return opened{g, t}
}

func (g opened) read(path string) string {
	g.t.Helper()
	var content bytes.Buffer
	entry, err := g.Tree.Find(path)
	if err == nil {
		_, err = g.Tree.Copy(g.t.Context(), entry.Node, &content)
	}
	if err != nil {
		g.t.Fatalf("%s: %v; the tree has %.2000q", path, err, g.paths())
	}
	return content.String()
}

// has checks that a file holds a phrase.
func (g opened) has(path, phrase string) {
	g.t.Helper()
	if content := g.read(path); !strings.Contains(content, phrase) {
		g.t.Errorf("%s lacks %q:\n%.1000s", path, phrase, content)
	}
}

func (g opened) paths() (paths []string) {
	g.Tree.Walk(g.t.Context(), nil, func(f tree.File) { paths = append(paths, f.Path) })
	return paths
}

func (g opened) lists(want ...string) {
	g.t.Helper()
	if got := g.paths(); strings.Join(got, "\n") != strings.Join(want, "\n") {
		g.t.Errorf("the tree has\n%q, want\n%q", got, want)
	}
}

func (g opened) warns(phrase string) {
	g.t.Helper()
	if all := strings.Join(g.Warnings(), "\n"); !strings.Contains(all, phrase) {
		g.t.Errorf("no warning says %q:\n%s", phrase, all)
	}
}

func text(path, content string) pack.File { return pack.File{Path: path, Data: []byte(content)} }

func priceTable(name string, price int32) assets.Package {
	return assets.DataTable(name, "Row", []assets.Row{{Name: "Sword", Fields: assets.Fields{{Name: "Price", Value: assets.Int(price)}}}})
}

// cook returns a package's files, under stem.
func cook(p assets.Package, format assets.Format, stem string) []pack.File {
	c := p.Write(format)
	files := []pack.File{{Path: stem + ".uasset", Data: c.Main}}
	if c.Exports != nil {
		files = append(files, pack.File{Path: stem + ".uexp", Data: c.Exports})
	}
	return files
}
