package blueprint

import (
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/schema"
)

// A folder is a fixture game, with the numbers of its classes and functions.
type folder struct {
	name               string
	open               func(t testing.TB) *assettest.Game
	classes, functions int
}

func set(name string, classes, functions int) folder {
	return folder{name, func(t testing.TB) *assettest.Game { return assettest.OpenSet(t, name) }, classes, functions}
}

func zenPairs(name string, classes, functions int) folder {
	return folder{"zen-pairs " + name, func(t testing.TB) *assettest.Game { return assettest.ZenPairs(t, name) }, classes, functions}
}

func old(name string, functions int) folder {
	return folder{name, func(t testing.TB) *assettest.Game { return assettest.Folder(t, "old-blueprints/"+name) }, 1, functions}
}

var folders = []folder{
	set("4.27 pak", 108, 734), set("4.27 tables", 4, 36), set("toc5 mod", 3, 52), set("ue5 pak", 3, 52),
	set("5.1 patch", 4, 3), set("5.1 no header", 1, 0), set("5.8 tagged", 3, 0), set("5.8 unversioned", 3, 0),
	zenPairs("UE4.27", 3, 43), zenPairs("UE5.4", 2, 0), zenPairs("UE5.6", 1, 12),
	old("ue4.15", 7), old("ue4.22", 6), old("ue4.24", 6),
}

func open(t testing.TB, game *assettest.Game, f asset.File) (*asset.Job, *asset.Package) {
	t.Helper()
	job := asset.NewLibrary(game, asset.Options{}).NewJob()
	pkg, err := job.Open(f)
	if err != nil {
		t.Fatal(err)
	}
	return job, pkg
}

// each visits the winning copy of every package of a folder that has a class.
func (f folder) each(t testing.TB, visit func(*asset.Job, *asset.Package)) {
	t.Helper()
	game := f.open(t)
	library := asset.NewLibrary(game, asset.Options{})
	for _, file := range game.Packages {
		job := library.NewJob()
		pkg, err := job.Open(file)
		if err != nil {
			t.Fatal(err)
		}
		if winner, _ := game.PackageByName(pkg.Name); winner.Key == file.Key && Has(job, pkg) {
			visit(job, pkg)
		}
	}
}

func tryWrite(job *asset.Job, pkg *asset.Package) (Document, error) {
	options := property.Options{Mappings: func() *schema.Mappings { return nil }, Warn: func(error) {}}
	return Write(job, pkg, property.NewReader(job, pkg, MaxText, options))
}

func write(t testing.TB, job *asset.Job, pkg *asset.Package) Document {
	t.Helper()
	document, err := tryWrite(job, pkg)
	if err != nil {
		t.Fatalf("%s: %v", pkg.Name, err)
	}
	return document
}
