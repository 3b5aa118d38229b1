//go:build linux

package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

var zen503 = assets.Format{Release: 503, Zen: true}

// cookedFiles gives the files of some packages in a project.
func cookedFiles(project string, f assets.Format, packages ...assets.Package) (files []pack.File) {
	for _, p := range packages {
		stem := p.Path(project)
		if rest, inPlugin := strings.CutPrefix(p.Name, "/Extra/"); inPlugin {
			stem = project + "/Plugins/Extra/Content/" + rest
		}
		cooked := p.Write(f)
		files = append(files, pack.File{Path: stem + ".uasset", Data: cooked.Main})
		if !f.Zen {
			files = append(files, pack.File{Path: stem + ".uexp", Data: cooked.Exports})
		}
	}
	return files
}

// writeCooked writes a .utoc, a .pak or else a folder, in the home folder.
func (u *user) writeCooked(rel string, files ...pack.File) {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(u.path(rel)), 0o777))
	switch filepath.Ext(rel) {
	case ".utoc":
		u.ioStore(rel, pack.IoStore{}, files...)
	case ".pak":
		must(u.t, pack.Pak{}.Write(u.path(rel), files...))
	default:
		for _, file := range files {
			writeFile(u.t, u.path(rel+"/"+file.Path), string(file.Data))
		}
	}
}

func uses(name, class string, hard, soft string) assets.Package {
	var fields assets.Fields
	if hard != "" {
		fields = append(fields, assets.Field{Name: "Hard", Value: assets.Object(assets.PathOf(hard))})
	}
	if soft != "" {
		fields = append(fields, assets.Field{Name: "Soft", Value: assets.SoftPath(assets.PathOf(soft))})
	}
	return assets.Asset(name, class, fields, nil)
}

const (
	iconsStem  = "P/Content/UI/Icons"
	keeperStem = "P/Content/Keeper"
	skinStem   = "P/Content/Skin"
	extraStem  = "P/Plugins/Extra/Content/Icons"
)

// findingGame writes Paks, in which Keeper imports Skin, and that Icons.
func (u *user) findingGame(container string, f assets.Format) {
	u.t.Helper()
	files := cookedFiles("P", f,
		uses("/Game/UI/Icons", "/Script/Engine.Texture2D", "", ""),
		uses("/Extra/Icons", "/Script/Engine.TextureCube", "", ""),
		uses("/Game/Skin", "/Script/Engine.MaterialInstanceConstant", "/Game/UI/Icons", ""),
		uses("/Game/Keeper", "Hero", "/Game/Skin", "/Extra/Icons"),
		uses("/Game/Orphan", "Hero", "/Game/Gone", ""),
		prices(1, 2))
	u.writeCooked("Paks/"+container, append(files, text(iconsStem+".ubulk", "pixels"), text("P/Config/Game.ini", ""))...)
}

func TestObjectPathsSelectAndPrint(t *testing.T) {
	u := newUser(t)
	u.findingGame("a.utoc", zen503)
	icons := []string{iconsStem + ".uasset", iconsStem + ".ubulk"}
	for pattern, want := range map[string][]string{
		"/Game/UI/Icons":                                 icons,
		"/game/ui/icons.Icons":                           icons,
		"/Game/UI/Icons.0":                               icons,
		"/Game/UI/Icons.Icons:Sub":                       icons,
		"/Script/Engine.Texture2D'/Game/UI/Icons.Icons'": icons,
		"/Game/UI/":                                      icons,
		"/Game/*/I?ons":                                  icons,
		".uefs/packages/Game/UI":                         icons,
		"/Game/UI/Icons.ubulk":                           icons[1:],
		"/Game/**/*.json":                                {"P/Content/Prices.json"},
		"/Extra":                                         {extraStem + ".uasset"},
		"/P/Config":                                      {"P/Config/Game.ini"},
	} {
		u.uefs("ls", "Paks", pattern).exits(0).isQuiet().prints(want...)
	}
	table := u.uefs("cat", "Paks", "Prices.json").exits(0).stdout
	u.uefs("cat", "Paks", "DataTable'/Game/Prices.Prices'", "/Game/UI/Icons.ubulk").exits(0).prints(strings.Split(table+"pixels", "\n")...)
	json := u.uefs("cat", "--json-for=all", "Paks", keeperStem+".json").exits(0).stdout
	for _, name := range []string{"/Game/Keeper", "Keeper.json", keeperStem + ".json"} {
		equal(t, name, u.uefs("cat", "Paks", name).exits(0).isQuiet().stdout, json)
	}
	contains(t, u.uefs("cat", "Paks", "/Game/Keeper.exports/Keeper.json").exits(0).stdout, "/Game/Skin.Skin")
	u.uefs("cat", "Paks", "/Game/UI").exits(1).saysInOneLine("is a folder")
	u.uefs("extract", "Paks", "/Game/UI").exits(2).saysInOneLine("DEST is missing")
}

func TestAMissingNameIsExplained(t *testing.T) {
	u := newUser(t)
	u.findingGame("a.utoc", zen503)
	for name, phrase := range map[string]string{
		"Keeper.json":                "need --json-for all",
		"/Game/Keeper.uexp":          "need --legacy",
		"Keeper.exports/Keeper.json": "need --exports",
		"/Game/Keepre":               "nearest: /Game/Keeper",
		"/Game/Keeper.pgn":           "nearest: /Game/Keeper",
		"P/Contents/Skin.uasset":     "nearest: " + skinStem + ".uasset",
		"Nothing.json":               "`uefs ls` shows",
	} {
		u.uefs("ls", "Paks", name).exits(1).prints().saysInOneLine(name, phrase)
	}
	u.uefs("ls", "Paks", "/Game/UI/*.json").exits(0).saysInOneLine("nothing matches", "--json-for all")
	u.uefs("cat", "Paks", "Keeper.uexp").exits(1).saysInOneLine("need --legacy")
}

func TestAMountHasPackagesAndClasses(t *testing.T) {
	u := newUser(t)
	u.findingGame("a.utoc", zen503)
	dir := u.mount("--exports", "Paks")
	u.shell(`cd "$1"; ls .uefs/packages; cd .uefs/packages/Game/UI; ls "$1/P/Content/UI" >/dev/null; basename "$(cd -P ../..; /bin/pwd)"`, dir).
		exits(0).prints("Extra", "Game", "packages")
	equal(t, "/Game", contents(t, dir+"/.uefs/packages/Game"), contents(t, dir+"/P/Content"))
	value := make([]byte, 100)
	for path, want := range map[string]string{
		".uefs/packages/extra/Icons.uasset": "TextureCube", iconsStem + ".ubulk": "Texture2D", "P/Content/Prices.json": "DataTable", "P/Config/Game.ini": "",
	} {
		size, _ := unix.Getxattr(dir+"/"+path, "user.uefs.class", value)
		equal(t, path, string(value[:max(size, 0)]), want)
		size, err := unix.Listxattr(dir+"/"+path, value)
		must(t, err)
		equal(t, path+" lists it", strings.Contains(string(value[:size]), "user.uefs.class"), want != "")
	}
}

func TestClassSelectsPackagesWithTheirFiles(t *testing.T) {
	u := newUser(t)
	u.findingGame("a.pak", legacy427)
	icons := []string{iconsStem + ".uasset", iconsStem + ".ubulk", iconsStem + ".uexp"}
	u.uefs("ls", "--class=texture2d", "Paks").exits(0).isQuiet().prints(icons...)
	u.uefs("ls", "--class=/Script/Engine.Texture", "Paks", "*.uasset").exits(0).prints(icons[0], extraStem+".uasset")
	u.uefs("ls", "--class=DataTable", "--class=MaterialInterface", "Paks", "*.{json,uexp}").exits(0).
		prints("P/Content/Prices.json", "P/Content/Prices.uexp", skinStem+".uexp")
	u.uefs("ls", "--class=Hero", "Paks", "/Game/UI/Icons").exits(0).prints().saysInOneLine("no selected package")
	u.uefs("ls", "--class=Heor", "Paks").exits(1).prints().saysInOneLine("no such class", "nearest: Hero")
	u.uefs("extract", "--class=Texture2D", "Paks", "out").exits(0)
	equal(t, "extracted", slices.Sorted(maps.Keys(contents(t, u.path("out")))), icons)

	type file struct{ Path, Class string }
	equal(t, "ls", parseJSON[[]file](t, u.uefs("ls", "--format=json", "Paks", "*.{ini,ubulk}").stdout), []file{{"P/Config/Game.ini", ""}, {icons[1], "Texture2D"}})
	contains(t, u.uefs("info", "--classes", "Paks").exits(0).stdout, "CLASS\n2         Hero\n1         DataTable\n")

	u.writeCooked("Paks/b.pak", text("P/Content/Broken.uasset", "no package"))
	u.uefs("ls", "--class=Texture2D", "Paks").exits(3).prints(icons...).saysInOneLine("Broken.uasset", "class cannot be told")
	u.uefs("info", "--classes", "Paks").exits(3).saysInOneLine("Broken.uasset")
}

// blueprintClass gives the files of a package with a class. The writer knows no parents,
// so one is imported for a property and then entered in the export.
func blueprintClass(t *testing.T, name, parent string) []pack.File {
	t.Helper()
	files := cookedFiles("P", legacy427, assets.Package{Name: name, Exports: []assets.Export{{
		Name: path.Base(name) + "_C", Class: "/Script/Engine.BlueprintGeneratedClass",
		Properties: assets.Fields{{Name: "Parent", Value: assets.Object(parent)}},
	}}})
	p, err := asset.Parse(assets.NewFile(files[0].Path, files[0].Data, files[1].Data), 0)
	must(t, err)
	slot := slices.IndexFunc(p.Imports, func(i asset.Import) bool { return "."+i.Name == path.Ext(parent) })
	entry := func(super int) []byte {
		data, err := binary.Append(nil, binary.LittleEndian, []int32{p.Exports[0].Class, int32(super), p.Exports[0].Template})
		must(t, err)
		return data
	}
	files[0].Data = bytes.Replace(files[0].Data, entry(0), entry(-1-slot), 1)
	return files
}

func TestClassFollowsTheParentsOfBlueprints(t *testing.T) {
	u := newUser(t)
	u.writeCooked("a.pak", slices.Concat(
		blueprintClass(t, "/Game/Item", "/Script/Engine.PrimaryDataAsset"), blueprintClass(t, "/Game/Weapon", "/Game/Item.Item_C"),
		blueprintClass(t, "/Game/Hen", "/Game/Egg.Egg_C"), blueprintClass(t, "/Game/Egg", "/Game/Hen.Hen_C"),
		cookedFiles("P", legacy427, uses("/Game/Sword", "/Game/Weapon.Weapon_C", "", ""), uses("/Game/Chick", "/Game/Hen.Hen_C", "", "")))...)
	for class, want := range map[string]string{"Weapon_C": "Sword", "Item_C": "Sword", "DataAsset": "Sword", "Egg_C": "Chick"} {
		u.uefs("ls", "--class", class, "a.pak", "*.uasset").exits(0).isQuiet().prints("P/Content/" + want + ".uasset")
	}
}

func TestRefsAndDeps(t *testing.T) {
	for container, f := range map[string]assets.Format{"a.utoc": zen503, "a.pak": legacy427, "": legacy427} {
		t.Run(cmp.Or(container, "loose"), func(t *testing.T) {
			u := newUser(t)
			u.findingGame(container, f)
			for _, name := range []string{"Skin", "/Game/Skin.Skin", skinStem + ".uexp", "Skin.json"} {
				u.uefs("refs", "Paks", name).exits(0).isQuiet().prints(keeperStem + ".uasset")
			}
			u.uefs("refs", "--recursive", "Paks", "/Game/UI/Icons").exits(0).prints(keeperStem+".uasset", skinStem+".uasset")
			u.uefs("refs", "--hard", "Paks", "/Extra/Icons").exits(0).prints()
			u.uefs("refs", "Paks", "/Game/Gone").exits(0).prints("P/Content/Orphan.uasset")
			u.uefs("deps", "Paks", "Orphan").exits(0).prints("/Game/Gone")
			type reference struct{ Path, Kind string }
			equal(t, "deps", parseJSON[[]reference](t, u.uefs("deps", "--format=json", "Paks", "Keeper").exits(0).stdout),
				[]reference{{skinStem + ".uasset", "hard"}, {extraStem + ".uasset", "soft"}})
		})
	}
}

func TestRefsOfBadInput(t *testing.T) {
	u := newUser(t)
	u.findingGame("a.pak", legacy427)
	u.uefs("refs", "Paks", "Icons").exits(1).prints().saysInOneLine("matches 2 packages", iconsStem+".uasset", extraStem+".uasset")
	u.uefs("refs", "Paks", "/Game/Skni").exits(1).prints().saysInOneLine("no such package", "nearest: /Game/Skin")
	u.uefs("deps", "Paks", "[").exits(1).saysInOneLine("no such package")
	u.uefs("deps", "Paks", "Game.ini").exits(1).saysInOneLine("no such package")
	u.uefs("refs", "--format=json", "Paks", "Keeper").exits(0).prints("[]")
	u.writeCooked("Paks/b.pak", text("P/Content/Broken.uasset", "no package"))
	for range 2 { // a failure is not cached
		u.uefs("refs", "Paks", "Skin").exits(3).prints(keeperStem+".uasset").saysInOneLine("Broken.uasset", "references cannot be read")
	}
	u.uefs("deps", "Paks", "Broken").exits(3).saysInOneLine("Broken.uasset")
}

func TestReferencesComeFromTheCacheUntilTheSourceChanges(t *testing.T) {
	u := newUser(t)
	u.findingGame("a.pak", legacy427)
	u.uefs("refs", "Paks", "/Game/Skin").exits(0).prints(keeperStem + ".uasset")
	saved, err := filepath.Glob(u.path(".cache/uefs/index/*.references.*"))
	must(t, err)
	equal(t, "sections", len(saved), 1)
	before, err := os.Stat(saved[0])
	must(t, err)
	u.uefs("refs", "Paks", "/Extra/Icons").exits(0).prints(keeperStem + ".uasset")
	after, err := os.Stat(saved[0])
	must(t, err)
	equal(t, "a second run, which would save what it read, left the section alone", os.SameFile(before, after), true)
	u.writeCooked("Paks/a.pak", cookedFiles("P", legacy427, uses("/Game/Skin", "Hero", "", ""), uses("/Game/Keeper", "Hero", "", ""))...)
	u.uefs("refs", "Paks", "/Game/Skin").exits(0).prints()
}

func TestExtractWithDeps(t *testing.T) {
	u := newUser(t)
	u.findingGame("a.utoc", zen503)
	u.uefs("extract", "--with-deps", "Paks", "out", "/Game/Keeper", "/Game/Skin", "Orphan.uasset").exits(0).saysInOneLine("lack 1 imported package", "/Game/Gone")
	equal(t, "extracted", slices.Sorted(maps.Keys(contents(t, u.path("out")))),
		[]string{keeperStem + ".uasset", "P/Content/Orphan.uasset", skinStem + ".uasset", iconsStem + ".uasset", iconsStem + ".ubulk"})
	// A package that is both selected and imported comes whole.
	u.uefs("extract", "--with-deps", "Paks", "part", "Skin.uasset", "/Game/UI/Icons.uasset").exits(0).isQuiet()
	equal(t, "part", slices.Sorted(maps.Keys(contents(t, u.path("part")))), []string{skinStem + ".uasset", iconsStem + ".uasset", iconsStem + ".ubulk"})
}

func TestInfoFitsAPageAndSaysWhatIsNeeded(t *testing.T) {
	u := newUser(t)
	for source, phrases := range map[string][]string{
		"ue5.8/IoStore/Unversioned": {"Mappings:   needed", "Oodle, encrypted, needs a key"},
		"ue5.8/IoStore/Tagged":      {"Mappings:   none needed"},
		"wild/ue5.1-patch":          {"Not shown: 3 empty paks"},
		"zen-pairs/UE5.4":           {"it could be", "That too is assumed"},
		"mk1-shaped/MK1":            {"In MK12/Content/Paks/\n"},
	} {
		page := u.uefs("info", fixture.Path(t, source)).exits(0)
		contains(t, strings.ReplaceAll(page.stdout, "\n            ", " "), phrases...)
		for _, line := range page.lines() {
			if len(line) > 80 {
				t.Errorf("%s: too wide: %s", source, line)
			}
		}
	}
}

func TestTheShellCompletesPathsInTheGame(t *testing.T) {
	u := newUser(t)
	u.findingGame("a.pak", legacy427)
	const files, folders, byTheShell = ":4", ":6", ":0"
	for line, want := range map[string][]string{
		"ls Paks ":                  {"P/", folders},
		"cat Paks /":                {"/Extra/", "/Game/", folders},
		"cat Paks /Game/UI/":        {"/Game/UI/Icons", files},
		"cat Paks x /Game/Prices.j": {"/Game/Prices.json", files},
		"refs Paks P/Content/P":     {"P/Content/Prices.uasset", files},
		"diff absent Paks P/Conf":   {"P/Config/", folders},
		"extract Paks ":             {byTheShell},
		"mount Paks ":               {byTheShell},
		"ls absent ":                {files},
	} {
		u.uefs(append([]string{"__complete"}, strings.Split(line, " ")...)...).exits(0).prints(want...)
	}
}

func TestFindingRecipesRunAsWritten(t *testing.T) {
	page := readFile(t, filepath.Join(fixture.Root(), "docs/finding.md"))
	contains(t, page, "```console\n$ ")
	replay(t, page)
}
