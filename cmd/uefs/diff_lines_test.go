//go:build linux

package main

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

func TestDiffShowsTheLineOfABlueprint(t *testing.T) {
	u, mod := newUser(t), fixture.Path(t, trainerMod)
	actor := u.editTrainer("new", layer99, layer42)
	const create = "  WidgetBlueprintLibrary.Create(self, '/Game/Mods/HSTM_UI/HSTM_UI_HUD_Widget.HSTM_UI_HUD_Widget_C', null)"
	isContext := func(line string) bool { return strings.HasPrefix(line, "    ") }
	want := []string{"changed: " + actor + ".bp.txt", "  @ PreBeginPlay", "  - " + create + ".AddToViewport(99)", "  + " + create + ".AddToViewport(42)"}
	equal(t, "the report", slices.DeleteFunc(u.uefs("diff", "--blueprints", mod, "new").exits(diffDifferent).lines(), isContext), want)

	u.uefs("extract", "--blueprints", mod, "saved", "*.bp.txt").exits(0)
	saved := u.path("saved/" + actor + ".bp.txt")
	writeFile(t, saved, strings.ReplaceAll(readFile(t, saved), "\n", "\r\n"))
	u.uefs("diff", "saved", mod).exits(diffSame).prints()
	equal(t, "against saved text", slices.DeleteFunc(u.uefs("diff", "saved", "new").exits(diffDifferent).lines(), isContext), want)

	type line struct{ Status, Section string }
	report := parseJSON[struct {
		Files []struct {
			Parts []string
			Lines []line
		}
	}](t, u.uefs("diff", "--blueprints", "--format=json", mod, "new").exits(diffDifferent).stdout)
	equal(t, "parts", report.Files[0].Parts, []string{actor + ".uexp"})
	equal(t, "lines", report.Files[0].Lines, []line{{"removed", "PreBeginPlay"}, {"added", "PreBeginPlay"}})
	u.uefs("diff", mod, "new").exits(diffDifferent).prints("changed: " + actor + ".uexp")
}

func TestDiffNamesTheExportWhoseNativeDataDiffers(t *testing.T) {
	u := newUser(t)
	for build, native := range map[string]string{"old": "aaaa", "new": "bbbb"} {
		u.cookBuild(build, legacy427, assets.Package{Name: "/Game/Car", Exports: []assets.Export{
			{Name: "Car", Class: "Car", Native: []byte("same")},
			{Name: "Wheel", Class: "Wheel", Outer: "Car", Native: []byte(native)},
		}}, assets.Asset("/Game/Van", "Car", assets.Fields{{Name: "Name", Value: assets.Str(build)}}, []byte(native)))
	}
	u.uefs("diff", "--json-for=all", "old", "new").exits(diffDifferent).prints(
		"changed: G/Content/Car.json", "  (only native data differs, in the export Car:Wheel)",
		"changed: G/Content/Van.json", `  Van.Name: "old" -> "new"`, "  (native data differs too, in the export Van)")

	for _, build := range []string{"before", "after"} {
		must(t, os.CopyFS(u.path(build), os.DirFS(fixture.Path(t, "old-blueprints/ue4.15"))))
	}
	exports := u.path("after/MurmelPlayer_BP.uexp")
	writeFile(t, exports, strings.Replace(readFile(t, exports), "\x1E\x00\x00\xA0\x40", "\x1E\x00\x00\xC0\x40", 1)) // 5.0 becomes 6.0
	u.uefs("diff", "--json-for=all", "before", "after").exits(diffDifferent).prints("changed: MurmelPlayer_BP.json",
		"  (only native data differs, in the export MurmelPlayer_BP_C:ExecuteUbergraph_MurmelPlayer_BP)")
}

func TestDiffShowsTheLinesOfTextFiles(t *testing.T) {
	u := newUser(t)
	u.writePak("old/a.pak", pack.Pak{}, text("G/a.ini", "[A]\nx=1\n[B]\ny=1\n"), text("G/b.lua", inUTF16("\tf(1)\r\n")),
		text("G/c.txt", "same\r\n"), text("G/d.bin", "\x00\x01"), text("G/e.json", "// one\n{}"))
	u.writePak("new/a.pak", pack.Pak{}, text("G/a.ini", "[A]\nx=1\n[B]\ny=```\x1b[2J\n"), text("G/b.lua", inUTF16("\tf(2)\r\n")),
		text("G/c.txt", "same\n"), text("G/d.bin", "\x00\x02"), text("G/e.json", "// two\n{}"))
	u.uefs("diff", "old", "new", "*.{ini,lua,txt,bin}").exits(diffDifferent).isQuiet().prints(
		"changed: G/a.ini", "  @ [B]", "    [B]", "  - y=1", "  + y=```\\x1b[2J",
		"changed: G/b.lua", "  @ line 1", "  - \tf(1)", "  + \tf(2)",
		"changed: G/c.txt", "  (its bytes differ, but no line does)",
		"changed: G/d.bin")
	contains(t, u.uefs("diff", "old", "new", "e.json").exits(diffDifferent).stdout, "  - // one\n  + // two\n")
	contains(t, u.uefs("diff", "--format=markdown", "old", "new", "a.ini").exits(diffDifferent).stdout,
		"## `G/a.ini`\n\n````diff\n@@ [B]\n  [B]\n- y=1\n+ y=```\\x1b[2J\n````\n")
}

// mediaGame copies a texture, a sound and a mesh into a folder, and returns their paths without endings.
func (u *user) mediaGame(folder string) []string {
	u.t.Helper()
	var stems []string
	for _, stem := range []string{"meshes/5.3/SurvivalGame/Content/Models/Cross/Cross", "sounds/ue5.4-bink/RainHit_1", "textures/ue4.27/T_Worm_D"} {
		stems = append(stems, "G/Content/"+path.Base(stem))
		for _, ending := range []string{".uasset", ".uexp", ".ubulk"} {
			writeFile(u.t, u.path(folder+"/"+stems[len(stems)-1]+ending), string(fixture.Read(u.t, stem+ending)))
		}
	}
	return stems
}

func TestDiffGivesChangedMediaOneEntry(t *testing.T) {
	u := newUser(t)
	u.mediaGame("old")
	var want []string
	for _, stem := range u.mediaGame("new") {
		damage(t, u.path("new/"+stem+".ubulk"), 300, 8)
		damage(t, u.path("new/"+stem+".uexp"), len(readFile(t, u.path("new/"+stem+".uexp")))-4, 4)
		name := path.Base(stem)
		want = append(want, "changed: "+stem+".uasset", "  (stored files that differ: "+name+".ubulk, "+name+".uexp)")
	}
	u.uefs("diff", "old", "new").exits(diffDifferent).prints(want...)
	u.uefs("diff", "--media", "--dds", "old", "new").exits(diffDifferent).prints(want...)
	u.uefs("diff", "old", "new", "T_Worm_D.ubulk").exits(diffDifferent).prints("changed: G/Content/T_Worm_D.ubulk")
	u.uefs("diff", "--png", "old", "new", "*.png").exits(diffDifferent).prints("changed: G/Content/T_Worm_D.png")
}

func TestDiffOfExtractedSiblingsIsEmpty(t *testing.T) {
	u := newUser(t)
	u.mediaGame("loose")
	var files []pack.File
	for name, content := range contents(t, u.path("loose")) {
		files = append(files, text(name, content))
	}
	for _, ending := range []string{".uasset", ".uexp"} {
		files = append(files, pack.File{Path: "G/Content/Clock" + ending, Data: fixture.Read(t, "old-blueprints/ue4.22/Clock"+ending)})
	}
	u.writePak("game/main.pak", pack.Pak{}, append(files, text("G/notes.txt", "shipped"))...)
	for flag, pattern := range map[string]string{"--png": "*.png", "--audio": "*.wav", "--gltf": "*.glb", "--blueprints": "*.bp.txt"} {
		u.uefs("extract", flag, "game", "all"+flag).exits(0)
		u.uefs("diff", "all"+flag, "game").exits(diffSame).prints()
		u.uefs("extract", flag, "game", "only"+flag, pattern).exits(0)
		u.uefs("diff", "only"+flag, "game").exits(diffSame).prints()
		u.uefs("diff", "game", "only"+flag).exits(diffSame).prints()
	}
	damage(t, u.path("loose/G/Content/T_Worm_D.ubulk"), 300, 8)
	u.uefs("diff", "only--png", "loose").exits(diffDifferent).prints("changed: G/Content/T_Worm_D.png")
}

func TestDiffOfAGameAndAModPointsToWith(t *testing.T) {
	u := newUser(t)
	u.writePak("game/main.pak", pack.Pak{}, text("G/a.bin", "a"), text("G/b.bin", "b"), text("G/c.bin", "c"))
	u.writePak("Mod_P.pak", pack.Pak{}, text("G/a.bin", "edited"))
	u.uefs("diff", "game", "Mod_P.pak").exits(diffDifferent).saysInOneLine("uefs diff --with Mod_P.pak game game")
	u.uefs("diff", "--with", "Mod_P.pak", "game", "game").exits(diffDifferent).isQuiet()
}
