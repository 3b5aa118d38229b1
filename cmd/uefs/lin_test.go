//go:build linux

package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/synth/linear"
	"github.com/uefs/uefs/lin"
)

func sampleMenu() string { return filepath.Join(fixture.Root(), "testdata", "lin", "menu.lin") }

func recordLevel(level string) *linear.Recording {
	generated := linear.Generate(linear.Plan{})
	return linear.Record(generated.Files, generated.Boots[level])
}

func rebuilt(recordings ...*linear.Recording) map[string]string {
	files := map[string]string{}
	for path, data := range linear.Rebuilt(recordings...) {
		files[path] = string(data)
	}
	return files
}

// saveLevel writes a pair, with its trace beside it.
func (u *user) saveLevel(r *linear.Recording, dir string) {
	u.t.Helper()
	must(u.t, r.Write(u.path(dir)))
	var trace bytes.Buffer
	must(u.t, r.WriteTrace(&trace, linear.Schema{Records: true, Operations: true, Loads: true}))
	writeFile(u.t, u.path(dir+"/reads.json"), trace.String())
}

func TestALinMountsAsOrdinaryPackages(t *testing.T) {
	t.Parallel()
	u, menu := newUser(t), recordLevel(linear.Menu)
	dir := u.mountPoint()
	u.uefs("mount", sampleMenu(), dir).exits(0).saysInOneLine("9 export(s) are guessed")
	equal(t, "files", contents(t, dir), rebuilt(menu))
	equal(t, "a path in another case", readFile(t, dir+"/textures/hud.UTX"), rebuilt(menu)["Textures/HUD.utx"])
	equal(t, "its own tree", contents(t, dir+"/.uefs/containers/menu.lin"), rebuilt(menu))
	equal(t, "method", statusOf(t, dir).Containers[0].Coverage.Method, "loader")
}

func TestTheSyntheticPairMountsWithItsTraceAndExports(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	dir := u.mount("--exports", "--trace", fixture.Path(t, "lin/synthetic/reads-old.json"), fixture.Path(t, "lin/synthetic"))
	exports, original := contents(t, dir+"/System/TestUC2.exports"), fixture.Read(t, "ue2-packages/TestUC2.u")
	equal(t, "exports of TestUC2", len(exports), 106)
	equal(t, "exports of TestUC1", len(contents(t, dir+"/Maps/TestUC1.exports")), 75)
	for name, data := range exports {
		if data == "" || !bytes.Contains(original, []byte(data)) {
			t.Errorf("%s is no part of the original", name)
		}
	}
}

func TestAFolderOfMapsMounts(t *testing.T) {
	t.Parallel()
	u, menu, training := newUser(t), recordLevel(linear.Menu), recordLevel(linear.Training)
	u.saveLevel(menu, "LMaps/000_menu")
	u.saveLevel(training, "LMaps/001_Training")
	writeFile(t, u.path("LMaps/dynamicxbox.umd"), "not for us")
	dir := u.mount("--trace", "LMaps/001_Training/reads.json", "LMaps")
	equal(t, "merged", contents(t, dir), rebuilt(menu, training))
	equal(t, "the menu", contents(t, dir+"/.uefs/containers/000_menu/menu.lin"), rebuilt(menu))
	equal(t, "the training", contents(t, dir+"/.uefs/containers/001_Training/0_0_2_Training.lin"), rebuilt(training))

	u.uefs("extract", "LMaps/000_menu", "--with", "LMaps/001_Training", "both").exits(0)
	equal(t, "with --with", contents(t, u.path("both")), rebuilt(menu, training))

	must(t, os.Remove(u.path("LMaps/001_Training/common.lin")))
	u.uefs("ls", "LMaps").exits(3).says("0_0_2_Training.lin", "common.lin").prints(slices.Sorted(maps.Keys(rebuilt(menu)))...)
}

func TestEveryCommandWorksOnALin(t *testing.T) {
	t.Parallel()
	u, menu := newUser(t), recordLevel(linear.Menu)
	want := rebuilt(menu)
	u.saveLevel(menu, "menu")
	u.saveLevel(recordLevel(linear.Training), "training")
	traced := func(command string, more ...string) result {
		return u.uefs(append([]string{command, "--trace", "menu/reads.json", "menu/menu.lin"}, more...)...).exits(0)
	}
	traced("ls", "System/E*HUD.u").isQuiet().prints("System/EchelonHUD.u")
	equal(t, "cat", traced("cat", "System/Engine.u").isQuiet().stdout, want["System/Engine.u"])
	traced("extract", "out")
	equal(t, "extract", contents(t, u.path("out")), want)
	contains(t, traced("verify").stdout, fmt.Sprint(len(want), " files read"), "0 damaged, 0 left out")

	u.uefs("diff", "menu", sampleMenu()).exits(0)
	u.uefs("diff", "out", "menu").exits(0)
	contains(t, u.uefs("diff", "menu", "training").exits(1).stdout, "Maps/menu/menu.unr", "Maps/0_0_2_Training.unr", "Textures/HUD.utx")
}

func TestInfoReportsCoverage(t *testing.T) {
	t.Parallel()
	u, menu := newUser(t), recordLevel(linear.Menu)
	common, level := len(menu.Common.Prefix)+len(menu.Common.Body), len(menu.Map.Prefix)+len(menu.Map.Body)
	contains(t, u.uefs("info", sampleMenu()).exits(0).isQuiet().stdout,
		fmt.Sprintf("common.lin: %d of %[1]d bytes consumed (100%%)", common), "165 of 206 exports complete in 16 packages, 9 of them guessed")

	info := parseJSON[struct{ Containers []install.Description }](t, u.uefs("info", "--format", "json", sampleMenu()).stdout)
	coverage := info.Containers[0].Coverage
	equal(t, "streams", coverage.Streams, []lin.StreamCoverage{{File: "common.lin", Size: common, Consumed: common}, {File: "menu.lin", Size: level, Consumed: level}})
	equal(t, "the table's end", coverage.TableEnd, len(menu.Common.Prefix)+bytes.Index(menu.Common.Body, []byte("\xC1\x83\x2A\x9E")))
	last := coverage.Packages[len(coverage.Packages)-1]
	last.HeaderEnd = 0
	equal(t, "the last package", last, lin.PackageCoverage{Path: "System/EchelonCharacter.u", Exports: 2, Complete: 1, Guessed: []string{"ESam"}, Stream: "menu.lin"})
}

func TestAMisalignedLinMountsWhatIsComplete(t *testing.T) {
	t.Parallel()
	u, menu := newUser(t), recordLevel(linear.Menu)
	sam := rebuilt(menu)["Animations/ESam.ukx"]
	text := bytes.Index(menu.Map.Body, []byte("Fisher Fisher"))
	menu.Map.Body = slices.Delete(menu.Map.Body, text, text+1)
	must(t, menu.Write(u.path("menu")))

	dir := u.mountPoint()
	u.uefs("mount", "menu/menu.lin", dir).exits(0).saysInOneLine("menu.lin: the replay stops at stream offset 0x", "in menu.EchelonLevelInfo0")
	equal(t, "a package from before", readFile(t, dir+"/Animations/ESam.ukx"), sam)
	contains(t, u.uefs("info", "menu").exits(0).stdout, "first failure: menu.lin, at stream offset 0x", "in menu.EchelonLevelInfo0")
	u.uefs("extract", "menu", "out").exits(3)
	contains(t, u.uefs("verify", "menu").exits(3).stdout, "left out: menu.lin")
}

func TestABadLinGetsOneClearLine(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	menu := recordLevel(linear.Menu)
	u.saveLevel(menu, "menu")
	u.saveLevel(recordLevel(linear.Training), "training")
	level := string(menu.Map.File(1024))
	writeFile(t, u.path("alone/menu.lin"), level)
	writeFile(t, u.path("chaos/a.ulnc"), level)
	writeFile(t, u.path("cut.json"), readFile(t, u.path("menu/reads.json"))[:5000])

	u.uefs("ls", "--trace", "training/reads.json", "menu").exits(1).saysInOneLine("reads.json", `recorded on the map "0_0_2_Training"`)
	u.uefs("ls", "--trace", "cut.json", "menu").exits(1).saysInOneLine("cut.json: the trace is cut short")
	u.uefs("ls", "--trace", "absent.json", "menu").exits(1).saysInOneLine("absent.json: no such file")
	u.uefs("mount", "alone/menu.lin", u.mountPoint()).exits(1).saysInOneLine("alone/menu.lin", "without the common.lin")
	u.uefs("ls", "chaos").exits(1).saysInOneLine("a.ulnc", "Chaos Theory", "not supported")

	writeFile(t, u.path("menu/menu.lin"), level[:len(level)/2])
	u.uefs("ls", "menu").exits(3).saysInOneLine("menu.lin", "cut short", "copy the file from the disc again")
	contains(t, u.uefs("verify", "menu").exits(1).stdout, "damaged: menu.lin")
}

func TestAPathThatEscapesCostsOnlyItsOwnFile(t *testing.T) {
	t.Parallel()
	u, menu := newUser(t), recordLevel(linear.Menu)
	menu.Common.Body = bytes.Replace(menu.Common.Body, []byte(`Textures\HUD.utx`), []byte(`ab\..\..\HUD.utx`), 1)
	must(t, menu.Write(u.path("menu")))
	u.uefs("extract", "menu", "deep/out").exits(3).says("unsafe", "HUD.utx")
	want := map[string]string{}
	for path, data := range rebuilt(menu) {
		want["out/"+path] = data
	}
	delete(want, "out/Textures/HUD.utx")
	equal(t, "files", contents(t, u.path("deep")), want)
}

func TestTheEndOfGuessworkIsOnlyAWarning(t *testing.T) {
	t.Parallel()
	u, generated := newUser(t), linear.Generate(linear.Plan{})
	boot := generated.Boots[linear.Menu]
	boot.Later = []string{"HUD.NeverDrawn"}
	must(t, linear.Record(generated.Files, boot).Write(u.path("menu")))
	u.uefs("ls", "menu").exits(0).saysInOneLine("the level is complete", "in menu.lin at stream offset 0x", "in Special.Hum")
	contains(t, u.uefs("info", "menu").stdout, "guesswork ends: menu.lin, at stream offset 0x")
}
