package asset_test

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/synth/assets"
)

// importPaths gives "?" for an unresolved import, and "" for a content package,
// whose slot a zen header leaves empty.
func importPaths(job *asset.Job, p *asset.Package) (paths []string) {
	for slot := range int32(len(p.Imports)) {
		switch o := job.Object(p, -1-slot); {
		case o.Unresolved:
			paths = append(paths, "?")
		case o.Outer == nil && !o.IsScript():
			paths = append(paths, "")
		default:
			paths = append(paths, o.Path())
		}
	}
	return paths
}

func TestImportsMatchTheTwins(t *testing.T) {
	global58 := assettest.Open(t, "ue5.8/IoStore/Tagged/global.utoc")
	for name, game := range map[string]*assettest.Game{
		"UE4.27/TestModUI": assettest.New(), "UE5.4/BP_Table_Lamp": global58, "UE5.6/BP_ThirdPersonCharacter": global58, "UE5.6/M_Mannequin": global58,
	} {
		job := newJob(game)
		zen, legacy := open(t, job, assettest.Loose(t, "zen-pairs/"+name+".uzenasset")), open(t, job, assettest.Twin(t, name))
		if diff := cmp.Diff(importPaths(job, legacy), importPaths(job, zen)); diff != "" {
			t.Errorf("%s (-legacy +zen):\n%s", name, diff)
		}
	}
}

func TestFixtureReferences(t *testing.T) {
	type tally struct{ Imports, Located, Unresolved int }
	for name, want := range map[string]tally{
		"5.8 tagged": {727, 50, 0}, "5.8 unversioned": {727, 50, 0}, "4.27 tables": {1415, 15, 2}, "5.1 patch": {139, 8, 14},
		"toc5 mod": {120, 6, 29}, "4.27 pak": {5657, 456, 0}, "ue5 pak": {120, 6, 0}, "5.8 tagged pak": {38, 1, 0},
	} {
		var got tally
		game := assettest.OpenSet(t, name)
		library := asset.NewLibrary(game, asset.Options{})
		for _, f := range game.Packages {
			job := library.NewJob()
			p := open(t, job, f)
			for index := -int32(len(p.Imports)); index < 0; index++ {
				got.Imports++
				o := job.Object(p, index)
				if o.Unresolved {
					got.Unresolved++
				}
				if home, export, found := job.Locate(p, index); found {
					got.Located++
					if there := job.Object(home, int32(export+1)); !strings.EqualFold(there.Path(), o.Path()) {
						t.Errorf("%s: %s is found as %s", f.Path, o.Path(), there.Path())
					}
				}
			}
		}
		if got != want {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
}

func TestPatchWinsForImporters(t *testing.T) {
	for _, set := range []string{"5.8 patch", "5.8 patch pak"} {
		game := assettest.OpenSet(t, set)
		job, patch := newJob(game), game.Find(t, "DA_PatchTarget")
		p, located := open(t, job, game.Find(t, "DA_PatchReferencer")), 0
		for index := -int32(len(p.Imports)); index < 0; index++ {
			if home, _, found := job.Locate(p, index); found && home.File.Key == patch.Key {
				located++
			}
		}
		if located != 1 || job.ModTime().Before(patch.ModTime) {
			t.Errorf("%s: %d imports are found in the patch; time %v", set, located, job.ModTime())
		}
	}
}

// referrer refers to objects that its own names do not give away, but in UE4.
func referrer(paths ...string) assets.Package {
	items := make([]assets.Object, len(paths))
	for i, path := range paths {
		items[i] = assets.Object(path)
	}
	return assets.Asset("/Game/Referrer", "/Script/Engine.DataAsset", assets.Fields{{Name: "Targets", Value: assets.ArrayOf(items...)}}, nil)
}

var target = assets.Package{Name: "/Game/Target_2", Exports: []assets.Export{
	{Name: "Target_2", Class: "Thing"}, {Name: "Other_9", Class: "/Script/Engine.Texture2D"},
}}

func find(t *testing.T, job *asset.Job, p *asset.Package, path string) int32 {
	t.Helper()
	slot := slices.Index(importPaths(job, p), path)
	if slot < 0 {
		t.Fatalf("%s is not among %q", path, importPaths(job, p))
	}
	return int32(-1 - slot)
}

func TestReferencesInEveryFormat(t *testing.T) {
	const other = "/Game/Target_2.Other_9"
	for _, format := range assets.Formats() {
		t.Run(format.String(), func(t *testing.T) {
			game := assets.NewGame(format, referrer(other), target)
			for _, loose := range []assets.Format{format, {Release: 427}, {Release: 427, Zen: true}, {Release: 505, Zen: true}} {
				cooked := target.Write(loose)
				f := assets.NewFile("Sample/Content/Target_2.uasset", cooked.Main, cooked.Exports)
				f.ModTime = time.Unix(50, 0)
				game.Packages[cooked.ID] = f
				job := newJob(game)
				p := open(t, job, game.File("/Game/Referrer"))
				index := find(t, job, p, other)
				home, export, found := job.Locate(p, index)
				if !found || home.File.Key != f.Key || export != 1 || format.Zen && job.Class(p, index).Name != "Texture2D" || !job.ModTime().Equal(f.ModTime) {
					t.Errorf("to %v: found %v, export %d, class %s, time %v", loose, found, export, job.Class(p, index).Path(), job.ModTime())
				}
			}
		})
	}
}

func TestAbsentPackage(t *testing.T) {
	paths := []string{"/Game/Target_2.Target_2", "/Game/BP.BP_C", "/Game/BP.Default__BP_C", "/Game/Target_2.Other_9"}
	for _, release := range []asset.Release{427, 503, 506} {
		game := assets.NewGame(assets.Format{Release: release, Zen: true}, referrer(paths...))
		job := newJob(game)
		p := open(t, job, game.File("/Game/Referrer"))
		for i, class := range []string{"/Script/CoreUObject.Object", "/Script/Engine.BlueprintGeneratedClass", "/Game/BP.BP_C"} {
			if got := job.Class(p, find(t, job, p, paths[i])).Path(); got != class {
				t.Errorf("%v: %s is of the class %s", release, paths[i], got)
			}
		}
		lost := job.Object(p, find(t, job, p, "?"))
		if release > 500 && lost.Package() != "/Game/Target_2" || len(lost.Path()) != len("0x")+16 || job.Err() != nil {
			t.Errorf("%v: the unguessable import is %s in %q; %v", release, lost.Path(), lost.Package(), job.Err())
		}
		if _, err := job.OpenByName("/Game/BP"); !errors.Is(err, asset.ErrAbsent) {
			t.Errorf("%v: %v", release, err)
		}
	}
}

func TestUnreadableInputs(t *testing.T) {
	game := assets.NewGame(assets.Format{Release: 503, Zen: true}, referrer("/Game/Target_2.Other_9"), target)
	id := asset.PackageID(target.Name)
	game.Packages[id] = unreadableFile(game.Packages[id])
	var warnings []error
	library := asset.NewLibrary(game, asset.Options{Warn: func(err error) { warnings = append(warnings, err) }})
	for range 2 {
		job := library.NewJob()
		if find(t, job, open(t, job, game.File("/Game/Referrer")), "?"); !errors.Is(job.Err(), errDamaged) {
			t.Errorf("an unreadable package: %v", job.Err())
		}
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0].Error(), "Target_2.uasset") {
		t.Errorf("warnings %v", warnings)
	}

	game = assets.NewGame(assets.Format{Release: 503, Zen: true}, target)
	game.Global[5] = unreadableFile(game.Global[5])
	job := newJob(game)
	p := open(t, job, game.File(target.Name))
	if job.Class(p, 2).Name != "Texture2D" || job.Err() != nil {
		t.Errorf("a class that needs no global table: %v", job.Err())
	}
	if !job.Class(p, 1).Unresolved || !errors.Is(job.Err(), errDamaged) {
		t.Errorf("an unreadable global table: %v", job.Err())
	}
}

func TestImportListOfOwnContainer(t *testing.T) {
	format := assets.Format{Release: 501, Zen: true}
	game := assettest.New()
	var copies []asset.File
	for origin, name := range []string{"/Game/Old", "/Game/New"} {
		imported := assets.Package{Name: name, Exports: []assets.Export{{Name: "Same", Class: "Thing"}}}.Write(format)
		cooked := referrer(name + ".Same").Write(format)
		f, header := assettest.File("Referrer", cooked.Main), assettest.File("header", assets.ContainerHeader(501, 1, cooked, imported))
		f.Origin, header.Origin = origin+1, origin+1
		game.Add(assettest.File(name, imported.Main))
		game.AddHeader(header)
		copies = append(copies, f)
	}
	headerless := assettest.File("Referrer", assettest.Bytes(t, copies[1].Main))
	headerless.Origin = 3
	job := newJob(game)
	find(t, job, open(t, job, copies[0]), "/Game/Old.Same")
	find(t, job, open(t, job, copies[1]), "/Game/New.Same")
	find(t, job, open(t, job, headerless), "/Game/New.Same")
}

func TestRedirect(t *testing.T) {
	for _, release := range []asset.Release{427, 500, 503} {
		format := assets.Format{Release: release, Zen: true}
		cooked, moved := referrer("/Game/Was.Thing").Write(format), assets.Package{Name: "/DLC/Is", Exports: []assets.Export{{Name: "Thing", Class: "Thing"}}}
		header := assets.ContainerHeader(release, 1, cooked)
		header = le.AppendUint32(header[:len(header)-4], 1) // redirects come last
		header = append(le.AppendUint64(le.AppendUint64(header, asset.PackageID("/Game/Was")), asset.PackageID(moved.Name)), make([]byte, 8)...)
		if release == 427 {
			moved.Name = "/Game/Was" // UE4 hashes a redirected package's exports under the old name
		}
		game := assettest.New()
		game.Put("/DLC/Is", assettest.File("Is", moved.Write(format).Main))
		game.AddHeader(assettest.File("header", header))
		job := newJob(game)
		p, located := open(t, job, assettest.File("Referrer", cooked.Main)), 0
		for index := -int32(len(p.Imports)); index < 0; index++ {
			if home, _, found := job.Locate(p, index); found && home.File.Path == "Is" {
				located++
			}
		}
		if located != 1 {
			t.Errorf("%v: %d imports are redirected", release, located)
		}
	}
}

func TestPackagesThatAreEachOthersClass(t *testing.T) {
	a := assets.Package{Name: "/Game/A", Exports: []assets.Export{{Name: "InA", Class: "/Game/B.InB"}}}
	b := assets.Package{Name: "/Game/B", Exports: []assets.Export{{Name: "InB", Class: "/Game/A.InA"}}}
	for _, format := range assets.Formats() {
		game := assets.NewGame(format, a, b)
		job := newJob(game)
		p := open(t, job, game.File(a.Name))
		class := p.Exports[0].Class
		if job.Object(p, class).Path() != "/Game/B.InB" || format.Zen && job.Class(p, class).Path() != "/Game/A.InA" {
			t.Errorf("%v: %s of the class %s", format, job.Object(p, class).Path(), job.Class(p, class).Path())
		}
	}
}

// types stands in for mappings: each class has one superclass.
type types map[string]string

func (m types) Ancestry(class string) []string {
	if super, found := m[class]; found {
		return []string{class, super}
	}
	return nil
}

func (m types) TypeNames() (names []string) {
	for name := range m {
		names = append(names, name)
	}
	return names
}

func TestMappingsNameTypesWithoutGlobal(t *testing.T) {
	table := assets.DataTable("/Game/DT", "/Script/Shop.PriceRow", nil).Write(assets.Format{Release: 504, Zen: true, Unversioned: true})
	f := assettest.File("Shop/Content/DT.uasset", table.Main)
	job := asset.NewLibrary(assettest.New(), asset.Options{Types: types{"PriceRow": "", "Unrelated": ""}}).NewJob()
	find(t, job, open(t, job, f), "/Script/Shop.PriceRow")
	job = newJob(assettest.New())
	find(t, job, open(t, job, f), "?")
}

func TestLibraryIsSharedSafely(t *testing.T) {
	game := assettest.OpenSet(t, "5.8 tagged")
	library := asset.NewLibrary(game, asset.Options{})
	results := make([][]string, 4)
	var group sync.WaitGroup
	for worker := range results {
		group.Go(func() {
			for _, f := range game.Packages {
				job := library.NewJob()
				if p, err := job.Open(f); err == nil {
					results[worker] = append(append(results[worker], path.Base(p.Name), job.ModTime().String()), importPaths(job, p)...)
				}
			}
		})
	}
	group.Wait()
	for _, result := range results {
		if len(result) != 2*97+727 || !slices.Equal(result, results[0]) {
			t.Fatalf("%d results, which differ or are too few", len(result))
		}
	}
}
