//go:build linux

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

// The exit statuses of diff.
const (
	diffSame = iota
	diffDifferent
	diffTrouble
)

const (
	mk1Base        = "mk1-shaped/MK1/MK12/Content/Paks/pakchunk0-WindowsNoEditor.utoc"
	mk1GearChanged = "changed: " + mk1Inventory + "SubZero_Gear.json"
	mk1PriceCut    = "  SubZero_Gear002.BuyPriceDefinition.PricePerItem: 200 -> 160"
)

// diffMK1 compares something with the patched game.
func (u *user) diffMK1(old string, more ...string) result {
	u.t.Helper()
	return u.uefs(append([]string{"diff", old}, mk1(u.t, more...)...)...)
}

// extractMK1Base saves the game as it was before its patch.
func (u *user) extractMK1Base(dest string, more ...string) {
	u.t.Helper()
	u.uefs(append([]string{"extract", "--key", fixture.Key(u.t, "mk1-shaped"), fixture.Path(u.t, mk1Base), dest}, more...)...).exits(0)
}

var (
	zen427         = assets.Format{Release: 427, Zen: true}
	legacy427      = assets.Format{Release: 427}
	unversioned503 = assets.Format{Release: 503, Zen: true, Unversioned: true}
)

// cookBuild writes a build of the project G into a folder. An unversioned one
// gets its mappings beside it, as NAME.usmap.
func (u *user) cookBuild(name string, format assets.Format, packages ...assets.Package) {
	u.t.Helper()
	var files, global []pack.File
	var all []assets.Cooked
	for _, p := range packages {
		cooked := p.Write(format)
		all, files = append(all, cooked), append(files, pack.File{Path: p.Path("G") + ".uasset", Data: cooked.Main})
		if cooked.Exports != nil {
			files = append(files, pack.File{Path: p.Path("G") + ".uexp", Data: cooked.Exports})
		}
	}
	if format.Unversioned {
		writeFile(u.t, u.path(name+".usmap"), string(assets.MappingsOf(packages...).Write(4, assets.Stored)))
	}
	if !format.Zen {
		u.writePak(name+"/main.pak", pack.Pak{Method: "Zlib"}, files...)
		return
	}
	store := pack.IoStore{Version: 5}
	if format.Release < 500 {
		store.Version = 3
	}
	toc := u.path(name + "/main.utoc")
	files = append(files, store.HeaderChunk(toc, assets.ContainerHeader(format.Release, pack.ContainerID(toc), all...)))
	u.ioStore(name+"/main.utoc", store, files...)
	for _, chunk := range assets.Global(format.Release, all...) {
		global = append(global, pack.GlobalChunk(chunk.Type, chunk.Data))
	}
	store.NoIndex = true
	u.ioStore(name+"/global.utoc", store, global...)
}

func (u *user) writePak(rel string, settings pack.Pak, files ...pack.File) {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(u.path(rel)), 0o777))
	must(u.t, settings.Write(u.path(rel), files...))
}

// oneCellTable is G/Content/T, with the row Sword.
func oneCellTable(field string, value assets.Value) assets.Package {
	return assets.DataTable("/Game/T", "Item", []assets.Row{{Name: "Sword", Fields: assets.Fields{{Name: field, Value: value}}}})
}

func TestDiffNamesTheCellThatAPatchChanged(t *testing.T) {
	u, base := newUser(t), fixture.Path(t, mk1Base)
	for _, flags := range [][]string{nil, {"--json-style=fmodel"}, {"--json-for=all"}, {"--csv"}, {"--legacy"}} {
		u.diffMK1(base, flags...).exits(diffDifferent).prints(mk1GearChanged, mk1PriceCut).isQuiet()
	}
	u.diffMK1(base, "--json-for=none").exits(diffDifferent).prints("changed: " + mk1Inventory + "SubZero_Gear.uasset")
	u.diffMK1(base, "--exports", "**/*.exports/*.json").exits(diffDifferent).
		prints("changed: "+mk1Inventory+"SubZero_Gear.exports/SubZero_Gear.json", mk1PriceCut)
}

func TestDiffTakesPatterns(t *testing.T) {
	u, base := newUser(t), fixture.Path(t, mk1Base)
	for _, pattern := range []string{"subzero_gear.json", "*.uasset", "MK12/Content/Disk"} {
		u.diffMK1(base, pattern).exits(diffDifferent).prints(mk1GearChanged, mk1PriceCut).isQuiet()
	}
	u.diffMK1(base, "SubZero_Skins.json", "*.ubulk").exits(diffSame).prints().isQuiet()
	u.diffMK1(base, "*Scorpion*").exits(diffSame).saysInOneLine("nothing matches *Scorpion*")
	u.diffMK1(base, "Scorpion.json").exits(diffTrouble).saysInOneLine("Scorpion.json: no such file")
}

func TestDiffOfRepackedBuildsNamesOnlyWhatDiffers(t *testing.T) {
	u, builds := newUser(t), fixture.Path(t, "wild/ue4.27-pak-oodle")
	const level = "changed: UE4_PakTest/Content/Patch2/Patch2Level"
	u.uefs("diff", builds+"/old", builds+"/new").exits(diffDifferent).prints(level+".uexp", level+".umap").isQuiet()
	u.uefs("diff", "--json-for=all", builds+"/old", builds+"/new").exits(diffDifferent).prints(level+".json",
		`  NewTextRenderComponent.Text[2]: "Patch2" -> "Patch2 mod"`,
		"  (it also has data that JSON does not show, which may have changed too)")
}

func TestDiffOfTheEnginesPatches(t *testing.T) {
	const target = "changed: CUE4ParseFixtures/Content/PatchFixtures/DA_PatchTarget"
	u := newUser(t)
	for base, files := range map[string][]string{
		"IoStore/CUE4ParseFixtures-PatchBase.utoc": {target + ".uasset"},
		"Pak/CUE4ParseFixtures-PatchBase.pak":      {target + ".uasset", target + ".uexp"},
	} {
		base = fixture.Path(t, "ue5.8/Patch/"+base)
		u.uefs("diff", base, filepath.Dir(base)).exits(diffDifferent).prints(files...).isQuiet()
		u.uefs("diff", "--json-for=all", base, filepath.Dir(base)).exits(diffDifferent).prints(target+".json",
			"  DA_PatchTarget.Integer: 100 -> 200",
			`  DA_PatchTarget.String: "Base payload" -> "Patch payload"`,
			`  DA_PatchTarget.RegistryMarker: "Base_Target" -> "Patch_Target"`,
			"  DA_PatchTarget.BaseMarker: 286331153 -> 572662306",
			`  DA_PatchTarget.BaseString: "Base version" -> "Patch version"`)
	}
}

func TestDiffSeesNoChangeInPacking(t *testing.T) {
	u := newUser(t)
	for _, folder := range []string{"IoStore/Tagged", "IoStore/Unversioned", "LegacyPak/Tagged", "LegacyPak/Unversioned", "Pak"} {
		plain := fixture.Path(t, "ue5.8/"+folder+"/Uncompressed")
		variants, _ := filepath.Glob(filepath.Dir(plain) + "/[OZ]*")
		if len(variants) == 0 {
			t.Fatal("no variants in", folder)
		}
		for _, variant := range variants {
			u.uefs("diff", "--key", fixture.Key(t, "ue5.8"), plain, variant).exits(diffSame).prints()
		}
	}
	packs := fixture.Path(t, "pak-versions/packs")
	for _, other := range []string{"v7_compress", "v8a_encrypt", "v9_encryptindex", "v11_compress_encrypt_encryptindex"} {
		u.uefs("diff", "--key", fixture.Key(t, "pak-versions"), packs+"/pack_v5.pak", packs+"/pack_"+other+".pak").exits(diffSame).prints()
	}
}

func TestDiffComparesFilesByContent(t *testing.T) {
	const otherKey = "another key, also 32 characters."
	u := newUser(t)
	u.ioStore("old/a.utoc", pack.IoStore{Method: "Zlib", Key: []byte(testKey)},
		text("G/kept.ini", "same"), text("G/edited.ini", "x=1"), text("G/gone.ini", "?"), text("G/Was/a.ini", "a"), text("G/data.json", `{"n": [1, 2]}`))
	u.writePak("new/b.pak", pack.Pak{Method: "LZ4", Key: []byte(otherKey)},
		text("g/KEPT.ini", "same"), text("g/edited.ini", "x=2"), text("g/empty.ini", ""), text("g/Was", "now a file"), text("g/data.json", `{"n": [1, 3]}`))
	u.uefs("diff", "--key", testKey, "--key", otherKey, "old", "new").exits(diffDifferent).isQuiet().prints(
		"added: g/Was", "removed: g/Was/a.ini", "changed: g/data.json", "  n[1]: 2 -> 3", "changed: g/edited.ini", "  @ line 1", "  - x=1", "  + x=2",
		"added: g/empty.ini", "removed: g/gone.ini")
}

// Data that no longer matches its hash shows whether it was read.
func TestDiffDoesNotReadWhatHashesSettle(t *testing.T) {
	u := newUser(t)
	for _, build := range []string{"old", "new"} {
		u.cookBuild(build, zen427, oneCellTable("Price", assets.Int(1)), assets.StringTable("/Game/S", "S", []assets.Entry{{Key: "k", Text: build}}))
	}
	damage(t, u.path("new/main.ucas"), 0, 8)
	u.uefs("cat", "new", "T.uasset").exits(1)
	u.uefs("diff", "old", "new").exits(diffDifferent).prints("changed: G/Content/S.json", `  k: "old" -> "new"`).isQuiet()
}

func TestDiffShowsStringsAndTranslations(t *testing.T) {
	u := newUser(t)
	for build, entries := range map[string][]assets.Entry{
		"old": {{Key: "Hello", Text: "Hallo"}, {Key: "Gone", Text: "Weg"}},
		"new": {{Key: "First", Text: "Zuerst"}, {Key: "Hello", Text: "Grüß dich"}},
	} {
		u.cookBuild(build, legacy427, assets.StringTable("/Game/S", "Menu", entries))
		u.writePak(build+"/de.pak", pack.Pak{}, pack.File{Path: "G/de/Game.locres", Data: assets.Locres(3, assets.Namespace{Name: "Menu", Entries: entries})})
	}
	u.uefs("diff", "old", "new").exits(diffDifferent).isQuiet().prints(
		"changed: G/Content/S.json", `  + First: "Zuerst"`, `  Hello: "Hallo" -> "Grüß dich"`, `  - Gone: "Weg"`,
		"changed: G/de/Game.json", `  + Menu.First: "Zuerst"`, `  Menu.Hello: "Hallo" -> "Grüß dich"`, `  - Menu.Gone: "Weg"`)
}

func TestDiffGivesANewTableOneLine(t *testing.T) {
	u := newUser(t)
	u.cookBuild("old", legacy427, assets.Asset("/Game/Icon", "/Script/Engine.Texture2D", nil, []byte("pixels")))
	u.cookBuild("new", legacy427, oneCellTable("Price", assets.Int(1)))
	u.uefs("diff", "old", "new").exits(diffDifferent).prints("removed: G/Content/Icon.uasset", "removed: G/Content/Icon.uexp", "added: G/Content/T.json")
}

func TestDiffOfAModOverTheGame(t *testing.T) {
	u := newUser(t)
	u.cookBuild("game", legacy427, oneCellTable("Price", assets.Int(200)))
	u.cookBuild("mod", legacy427, oneCellTable("Price", assets.Int(1)))
	u.uefs("diff", "--with=mod", "game", "game").exits(diffDifferent).prints("changed: G/Content/T.json", "  Sword.Price: 200 -> 1")
	u.uefs("diff", "--old-with=mod", "game", "game").exits(diffDifferent).prints("changed: G/Content/T.json", "  Sword.Price: 1 -> 200")
}

func TestDiffSeesValuesChangeUnderEqualBytes(t *testing.T) {
	sameTableBytes := func(u *user) {
		equal(u.t, "the table's bytes", u.uefs("cat", "new", "T.uasset").exits(0).stdout, u.uefs("cat", "old", "T.uasset").exits(0).stdout)
	}
	t.Run("other mappings", func(t *testing.T) {
		u := newUser(t)
		u.cookBuild("old", unversioned503, oneCellTable("Price", assets.Int(5)))
		u.cookBuild("new", unversioned503, oneCellTable("Cost", assets.Int(5)))
		sameTableBytes(u)
		u.uefs("diff", "--old-usmap=old.usmap", "--usmap=new.usmap", "old", "new").exits(diffDifferent).
			prints("changed: G/Content/T.json", "  - Sword.Price: 5", "  + Sword.Cost: 5")
	})
	t.Run("other import lists", func(t *testing.T) {
		u := newUser(t)
		icon := func(folder string) assets.Package {
			return assets.Asset("/Game/"+folder+"/Icon", "/Script/Engine.Texture2D", nil, nil)
		}
		for build, folder := range map[string]string{"old": "Red", "new": "Blue"} {
			u.cookBuild(build, assets.Format{Release: 501, Zen: true}, icon("Red"), icon("Blue"), oneCellTable("Icon", assets.Object("/Game/"+folder+"/Icon.Icon")))
		}
		sameTableBytes(u)
		u.uefs("diff", "old", "new").exits(diffDifferent).
			prints("changed: G/Content/T.json", `  Sword.Icon: "/Game/Red/Icon.Icon" -> "/Game/Blue/Icon.Icon"`)
	})
}

func TestDiffOfAnExtractedFolder(t *testing.T) {
	for name, how := range map[string][]string{
		"everything": nil, "pairs for editors": {"--legacy"}, "packages": {"--json-for=none"},
		"json": {"*.json"}, "fmodel json": {"--json-style=fmodel", "*.json"}, "all json": {"--json-for=all", "*.json"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.extractMK1Base("saved", how...)
			writeFile(t, u.path("saved/.git/HEAD"), "ref: refs/heads/main\n")
			u.diffMK1("saved").exits(diffDifferent).prints(mk1GearChanged, mk1PriceCut)
			u.uefs("diff", "--key", fixture.Key(t, "mk1-shaped"), "saved", fixture.Path(t, mk1Base)).exits(diffSame).prints()
		})
	}
}

func TestDiffCoversTheKindsThatAFolderHolds(t *testing.T) {
	u := newUser(t)
	u.extractMK1Base("tables", "*.json")
	must(t, os.Rename(u.path("tables/"+mk1Inventory+"SubZero_Skins.json"), u.path("tables/"+mk1Inventory+"Retired.json")))
	u.diffMK1("tables").exits(diffDifferent).
		prints("removed: "+mk1Inventory+"Retired.json", mk1GearChanged, mk1PriceCut, "added: "+mk1Inventory+"SubZero_Skins.json").
		saysInOneLine("(.json)", "5 files of other kinds left out")

	u.extractMK1Base("sheets", "--csv", "*.csv")
	u.diffMK1("sheets").exits(diffDifferent).prints("changed: "+mk1Inventory+"SubZero_Gear.csv", mk1PriceCut)
	sheet := u.path("sheets/" + mk1Inventory + "SubZero_Fatalities.csv")
	writeFile(t, sheet, strings.Replace(readFile(t, sheet), "$row,", `"$row",`, 1))
	u.diffMK1("sheets", "*Fatalities.csv").exits(diffSame)
	writeFile(t, sheet, "Name,Title\r\nA,the first column was renamed\r\n")
	contains(t, u.diffMK1("sheets", "*Fatalities.csv").exits(diffTrouble).stdout, "the column $row")

	u.extractMK1Base("bulk", "*.ubulk")
	u.diffMK1("bulk").exits(diffSame).prints()
	damage(t, u.path("bulk/"+mk1Inventory+"SubZero_Settings.ubulk"), 200_000, 1)
	u.diffMK1("bulk").exits(diffDifferent).prints("changed: " + mk1Inventory + "SubZero_Settings.ubulk")
}

func TestDiffOfWhatWasJustExtractedIsEmpty(t *testing.T) {
	mappings := "--usmap=" + fixture.Path(t, "ue5.8/Mappings/CUE4ParseFixtures-Uncompressed.usmap")
	for _, source := range []string{"ue5.8/IoStore/Unversioned/Oodle", "ue5.8/Pak/Oodle", "wild/ue4.27-iostore-tables", "wild/ue4.27-pak-zlib-table"} {
		u, source := newUser(t), fixture.Path(t, source)
		for folder, pattern := range map[string]string{"all": "**", "tables": "*.json"} {
			u.uefs("extract", mappings, source, folder, pattern).exits(0)
			u.uefs("diff", mappings, folder, source).exits(diffSame).prints()
		}
	}
}

func TestDiffOfLinFilesComparesWhatTheyHold(t *testing.T) {
	u, source := newUser(t), fixture.Path(t, "lin/synthetic")
	trace := "--trace=" + source + "/reads.json"
	u.uefs("diff", trace, "--old-trace", source+"/reads-old.json", source, source).exits(diffSame).prints()
	contains(t, u.uefs("diff", source, source).exits(diffTrouble).stdout, "not compared: TestUC1.lin: in OLD, ")

	u.uefs("extract", trace, source, "saved").exits(0)
	damage(t, u.path("saved/System/TestUC2.u"), 100, 1)
	u.uefs("diff", trace, "saved", source).exits(diffDifferent).prints("changed: System/TestUC2.u")
}

func TestDiffSeesThroughHowJSONWasSaved(t *testing.T) {
	u := newUser(t)
	u.extractMK1Base("saved", "*.json")
	for name, resave := range map[string]func(string) string{
		"Gear":  func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"Skins": func(s string) string { return strings.ReplaceAll(s, `"SubZero"`, `"\u0053ubZero"`) },
		"Fatalities": func(s string) string {
			return "\xFF\xFE" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" // UTF-16, as PowerShell's > writes
		},
	} {
		path := u.path("saved/" + mk1Inventory + "SubZero_" + name + ".json")
		writeFile(t, path, resave(readFile(t, path)))
	}
	u.diffMK1("saved").exits(diffDifferent).prints(mk1GearChanged, mk1PriceCut)
}

func TestDiffTurnsToExtractedPackagesWhereTheirJSONFails(t *testing.T) {
	u := newUser(t)
	u.cookBuild("old", unversioned503, oneCellTable("Price", assets.Int(200)))
	u.cookBuild("new", unversioned503, oneCellTable("Price", assets.Int(160)))
	cut := []string{"changed: G/Content/T.json", "  Sword.Price: 200 -> 160"}

	u.uefs("extract", "old", "before-mappings").exits(3)
	u.uefs("diff", "--usmap=new.usmap", "before-mappings", "new").exits(diffDifferent).prints(cut...)

	u.uefs("extract", "--usmap=old.usmap", "old", "edited").exits(0)
	writeFile(t, u.path("edited/G/Content/T.uasset"), u.uefs("cat", "new", "T.uasset").exits(0).stdout)
	u.uefs("diff", "--usmap=old.usmap", "old", "edited").exits(diffDifferent).prints(cut...)
}

func TestDiffComparesAnUndecodedTableByItsBytes(t *testing.T) {
	u := newUser(t)
	u.cookBuild("old", unversioned503, oneCellTable("Price", assets.Int(200)))
	u.cookBuild("new", unversioned503, oneCellTable("Price", assets.Int(160)))
	contains(t, u.uefs("diff", "old", "new").exits(diffDifferent).stdout, "changed: G/Content/T.json\n  (compared by its bytes: ", "--usmap")

	u.cookBuild("whole", legacy427, oneCellTable("Price", assets.Int(200)))
	u.writePak("mangled.pak", pack.Pak{}, text("G/Content/T.uasset", "no package at all"))
	u.uefs("diff", "--with=mangled.pak", "whole", "whole").exits(diffDifferent).
		prints("changed: G/Content/T.json", "  (compared by its bytes: in NEW, T.uasset does not decode as a table)")

	u.uefs("extract", "old", "all").exits(3)
	u.uefs("diff", "all", "old").exits(diffSame).prints().saysInOneLine("1 table did not decode", "compared by their bytes")

	// Two equal $error documents say nothing of the tables.
	u.uefs("extract", "old", "tables", "*.json").exits(3)
	contains(t, u.uefs("diff", "tables", "new").exits(diffTrouble).stdout, "not compared: G/Content/T.json: in OLD, it does not decode")
}

func TestDiffNeverCallsAnUnreadableFileUnchanged(t *testing.T) {
	files := []pack.File{{Path: "G/first.bin", Data: noise(1, 9000)}, {Path: "G/last.bin", Data: noise(2, 9000)}}
	for name, c := range map[string]struct {
		harm  func(u *user)
		cause string
	}{
		"cut short": {func(u *user) { must(u.t, os.Truncate(u.path("bad/a.ucas"), 12000)) }, "cut short"},
		"damaged in other packing": {func(u *user) {
			u.ioStore("bad/a.utoc", pack.IoStore{OtherHash: true}, files...)
			damage(u.t, u.path("bad/a.ucas"), 12000, 1)
		}, "hash"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.ioStore("good/a.utoc", pack.IoStore{}, files...)
			u.ioStore("bad/a.utoc", pack.IoStore{}, files...)
			c.harm(u)
			for side, sources := range map[string][]string{"OLD": {"bad", "good"}, "NEW": {"good", "bad"}} {
				r := u.uefs("diff", sources[0], sources[1]).exits(diffTrouble).says("1 file could not be compared")
				equal(t, "lines", len(r.lines()), 1)
				contains(t, r.stdout, "not compared: G/last.bin: in "+side+", ", c.cause)
			}
		})
	}
	t.Run("equal indexes with no data", func(t *testing.T) {
		index := fixture.Path(t, "wild/ue5.0-index-only")
		newUser(t).uefs("diff", index, index).exits(diffTrouble).says("371 files could not be compared")
	})
	t.Run("equal paks with no key", func(t *testing.T) {
		locked := fixture.Path(t, "pak-versions/packs/pack_v11_encrypt.pak")
		newUser(t).uefs("diff", locked, locked).exits(diffTrouble).says("4 files could not be compared", "--key")
	})
	t.Run("saved JSON cut short", func(t *testing.T) {
		u := newUser(t)
		u.extractMK1Base("saved", "*.json")
		must(t, os.Truncate(u.path("saved/"+mk1Inventory+"SubZero_Skins.json"), 100))
		contains(t, u.diffMK1("saved").exits(diffTrouble).stdout, mk1PriceCut, "not compared: "+mk1Inventory+"SubZero_Skins.json: in OLD, it is not valid JSON")
	})
}

func TestDiffDoesNotCallTheFilesOfALockedContainerRemoved(t *testing.T) {
	u := newUser(t)
	for build, key := range map[string][]byte{"old": nil, "new": []byte(testKey)} {
		u.ioStore(build+"/base.utoc", pack.IoStore{}, text("G/base.ini", build))
		u.ioStore(build+"/dlc.utoc", pack.IoStore{Key: key}, text("G/dlc.ini", "dlc"))
	}
	lines := u.uefs("diff", "old", "new").exits(diffTrouble).says("1 container and 1 file could not be compared").lines()
	contains(t, lines[0], "not compared: dlc.utoc: in NEW, ", "no key was given")
	equal(t, "files", lines[1:], []string{"changed: G/base.ini", "  @ line 1", "  - old", "  + new", "not compared: G/dlc.ini: in NEW, dlc.utoc did not open in full"})

	// Files that neither side lists may differ too.
	u.uefs("diff", "new", "new").exits(diffTrouble).says("2 containers could not be compared")
}

func TestDiffExplainsMistakes(t *testing.T) {
	u, base := newUser(t), fixture.Path(t, mk1Base)
	u.uefs("diff", base).exits(diffTrouble).saysInOneLine("NEW is missing")
	u.diffMK1("nowhere").exits(diffTrouble).saysInOneLine("nowhere: no such file")
	u.diffMK1(base, "--format=pdf").exits(diffTrouble).saysInOneLine("markdown, html")
	u.uefs("diff", "--key", testKey, base, base).exits(diffTrouble).prints().saysInOneLine("the key given is wrong")

	u.extractMK1Base("saved", "*.json")
	u.diffMK1("saved/MK12").exits(diffTrouble).prints().saysInOneLine("no path in common", "the very folder that `uefs extract` wrote into")
	u.diffMK1(fixture.Path(t, "ue5.8/Pak/Oodle")).exits(diffDifferent).saysInOneLine("the two have no path in common")
}

func TestDiffAsJSON(t *testing.T) {
	u := newUser(t)
	u.cookBuild("old", legacy427, oneCellTable("Ids", assets.ArrayOf[assets.Int64](1<<53+1, 7)))
	u.cookBuild("new", legacy427, oneCellTable("Ids", assets.ArrayOf[assets.Int64](1<<53+2, 7, 8)))
	u.writePak("old/more.pak", pack.Pak{}, text("G/a.ini", "1"), text("G/b.ini", "b"))
	u.writePak("new/more.pak", pack.Pak{}, text("G/a.ini", "2"))
	equal(t, "the report", tokens(t, u.uefs("diff", "--format=json", "old", "new").exits(diffDifferent).isQuiet().stdout), tokens(t, `{
		"same": false, "counts": {"added": 0, "removed": 1, "changed": 2, "not_compared": 0}, "kinds": null,
		"files": [
			{"path": "G/Content/T.json", "status": "changed", "by": "values", "parts": ["G/Content/T.uasset", "G/Content/T.uexp"], "changes": [
				{"path": "Sword.Ids[0]", "status": "changed", "row": "Sword", "keys": ["RowStruct", "Sword", "Ids", 0],
					"old": 9007199254740993, "new": 9007199254740994},
				{"path": "Sword.Ids[2]", "status": "added", "row": "Sword", "keys": ["RowStruct", "Sword", "Ids", 2], "new": 8}], "notes": []},
			{"path": "G/a.ini", "status": "changed", "by": "bytes", "parts": [], "changes": [], "lines": [
				{"status": "removed", "line": 1, "text": "1"}, {"status": "added", "line": 1, "text": "2"}], "notes": []},
			{"path": "G/b.ini", "status": "removed", "parts": [], "changes": [], "notes": []}],
		"left_out": [], "undecoded": []}`))

	type report struct {
		Same    bool
		Files   []json.RawMessage
		LeftOut []struct{ Side, Container string } `json:"left_out"`
	}
	same := parseJSON[report](t, u.uefs("diff", "--format=json", "old", "old").exits(diffSame).stdout)
	equal(t, "same, with an empty list", same.Same && same.Files != nil && len(same.Files) == 0, true)

	u.writePak("new/locked.pak", pack.Pak{Key: []byte(testKey)}, text("G/c.ini", "c"))
	partial := parseJSON[report](t, u.uefs("diff", "--format=json", "new", "new").exits(diffTrouble).stdout)
	equal(t, "same", partial.Same, false)
	equal(t, "left out", partial.LeftOut, []struct{ Side, Container string }{{"old", "locked.pak"}, {"new", "locked.pak"}})
}

func TestDiffAsMarkdownDisarmsAGamesMarkup(t *testing.T) {
	u := newUser(t)
	u.cookBuild("old", legacy427, oneCellTable("Tip", assets.Str("<b>a|b</b>")))
	u.cookBuild("new", legacy427, oneCellTable("Tip", assets.Str("press `x`\nnow")))
	u.writePak("new/more.pak", pack.Pak{}, text("G/__new__.ini", "1"))
	u.uefs("diff", "--format=markdown", "old", "new").exits(diffDifferent).prints(
		"# Changes", "1 file changed, 1 added, 0 removed, 0 not compared.",
		"## `G/Content/T.json`", "| Where | Old | New |", "|---|---|---|",
		"| `Sword.Tip` | `\"<b>a\\|b</b>\"` | `` \"press `x`\\nnow\" `` |",
		"## Added files", "- `G/__new__.ini`")
	u.uefs("diff", "--format=markdown", "old", "old").exits(diffSame).prints("# Changes", "Nothing changed.")
}

func TestDiffColoursOnlyATerminal(t *testing.T) {
	u := newUser(t)
	u.cookBuild("old", legacy427, oneCellTable("Price", assets.Int(200)))
	u.cookBuild("new", legacy427, oneCellTable("Price", assets.Int(160)))
	contains(t, u.onTerminal("diff", "old", "new"), "Sword.Price: \x1b[31m200\x1b[0m -> \x1b[32m160\x1b[0m")
	u.env = append(u.env, "NO_COLOR=1")
	contains(t, u.onTerminal("diff", "old", "new"), "changed: G/Content/T.json\r\n  Sword.Price: 200 -> 160\r\n")
}

func TestDiffSendsNoEscapeCodesOfAGames(t *testing.T) {
	const hostile = "\x1b[2J\u009b2J\u202e"
	u := newUser(t)
	for _, build := range []string{"old", "new"} {
		u.cookBuild(build, legacy427, oneCellTable("Tip"+hostile, assets.Str(build+hostile)))
	}
	for _, format := range []string{"text", "json", "markdown"} {
		shown := u.uefs("diff", "--format", format, "old", "new").exits(diffDifferent).stdout
		contains(t, shown, `new\u001b[2J\u009b2J\u202e`)
		if slices.ContainsFunc([]rune(shown), func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }) {
			t.Errorf("%s output has a control character: %q", format, shown)
		}
	}
}
