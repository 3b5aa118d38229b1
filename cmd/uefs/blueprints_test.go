//go:build linux

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

// The mod in wild/ue5-pak-oodle is unversioned, and comes with no mappings.
const (
	trainerMod   = "wild/ue5-pak-oodle"
	trainerActor = "ModActor.uexp"
)

// editTrainer saves the mod's packages in a folder, with some bytes of its actor
// replaced. It returns the actor's path without an ending.
func (u *user) editTrainer(folder, old, replacement string) string {
	u.t.Helper()
	u.uefs("extract", "--json-for=none", fixture.Path(u.t, trainerMod), folder).exits(0)
	path := u.uefs("ls", folder, trainerActor).exits(0).lines()[0]
	exports := readFile(u.t, u.path(folder+"/"+path))
	equal(u.t, "the places to edit", strings.Count(exports, old), 1)
	writeFile(u.t, u.path(folder+"/"+path), strings.Replace(exports, old, replacement, 1))
	return strings.TrimSuffix(path, filepath.Ext(path))
}

// The bytecode of the last argument of AddToViewport(99), and of another.
const layer99, layer42 = "\x1D\x63\x00\x00\x00\x16", "\x1D\x2A\x00\x00\x00\x16"

func TestBlueprintsCanBeSearchedInAMount(t *testing.T) {
	u, mod := newUser(t), fixture.Path(t, trainerMod)
	mount := u.mount("--blueprints", mod)
	found := u.shell(`grep -rh --include='*.bp.txt' -e 'AddToViewport(99)' -e ModAuthor "$1"`, mount).exits(0)
	found.prints(`  var ModAuthor: string = "Mass Clown"`,
		"  WidgetBlueprintLibrary.Create(self, '/Game/Mods/HSTM_UI/HSTM_UI_HUD_Widget.HSTM_UI_HUD_Widget_C', null).AddToViewport(99)")
	equal(t, "the texts", len(u.uefs("ls", "--blueprints", mod, "*.bp.txt").exits(0).lines()), 3)
	if listing := u.uefs("ls", mod).exits(0).stdout; strings.Contains(listing, ".bp.txt") {
		t.Errorf("without the flag:\n%s", listing)
	}
	contains(t, u.uefs("cat", mod, "ModActor.bp.txt").exits(0).isQuiet().stdout, "event PreBeginPlay() {")
}

func TestAMapHasItsLevelScript(t *testing.T) {
	shown := newUser(t).uefs("cat", fixture.Path(t, "field/weak-as-soft"), "MainScene.bp.txt").exits(0).stdout
	contains(t, shown, "class MainScene_C extends '/Script/Engine.LevelScriptActor'")
}

func TestABlueprintThatDoesNotDecodeSaysWhy(t *testing.T) {
	u := newUser(t)
	actor := u.editTrainer("mod", layer99, "\xFE"+layer99[1:])
	u.uefs("extract", "--blueprints", "mod", "out", "*.bp.txt").exits(3).says("ModActor.bp.txt", "ExecuteUbergraph_ModActor", "0xFE")
	contains(t, readFile(t, u.path("out/"+actor+".bp.txt")), `"Mass Clown"`, "// not decoded: it has the unknown token 0xFE")

	writeFile(t, u.path("mod/"+actor+".uexp"), "cut")
	u.uefs("extract", "--blueprints", "mod", "out", "ModActor.bp.txt").exits(3).says("cut short")
	contains(t, readFile(t, u.path("out/"+actor+".bp.txt")), "// not decoded: ", "cut short")
}
