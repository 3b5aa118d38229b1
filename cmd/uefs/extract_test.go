//go:build linux

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
)

func pathsIn(t *testing.T, dir string) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(contents(t, dir)))
}

func TestExtractMatchesEnginePaks(t *testing.T) {
	listings := map[string]string{"Pak/Oodle": "pak", "Pak/Uncompressed": "pak"}
	for _, cook := range []string{"Tagged", "Unversioned"} {
		for _, variant := range []string{"Uncompressed", "Zlib", "Oodle", "OodleEncrypted"} {
			listings["LegacyPak/"+cook+"/"+variant] = "legacypak-" + strings.ToLower(cook)
		}
	}
	for source, listing := range listings {
		u := newUser(t)
		u.uefs("extract", "--json-for=none", "--key", fixture.Key(t, "ue5.8"), fixture.Path(t, "ue5.8/"+source), "out").exits(0).isQuiet()
		matchesListing(t, u.path("out"), "ue5.8/expected/"+listing+".sha256")
	}
}

func TestExtractSkipsOnlyWhatIsCurrent(t *testing.T) {
	u := newUser(t)
	contains(t, u.onMK1("extract", "out").exits(0).stdout, "8 files written")
	matchesListing(t, u.path("out"), "mk1-shaped/expected/files.sha256")
	want := contents(t, u.path("out"))
	contains(t, u.onMK1("extract", "out").exits(0).stdout, "0 files written", "8 already current")

	inventory := u.path("out/" + mk1Inventory)
	must(t, os.Remove(inventory+"/SubZero_Gear.uasset"))
	must(t, os.Chtimes(inventory+"/SubZero_Skins.uasset", time.Now(), time.Now()))
	// Generated text can change with neither its size nor its time.
	table := inventory + "/SubZero_Gear.json"
	before, err := os.Stat(table)
	must(t, err)
	damage(t, table, 100, 1)
	must(t, os.Chtimes(table, before.ModTime(), before.ModTime()))
	contains(t, u.onMK1("extract", "out").exits(0).stdout, "3 files written", "5 already current")
	equal(t, "files", contents(t, u.path("out")), want)
}

func TestExtractDatesFilesAsTheirContainer(t *testing.T) {
	u := newUser(t)
	then := time.Date(2023, 9, 19, 1, 2, 3, 456, time.UTC)
	source := u.smallGame()
	for _, part := range []string{"/a.utoc", "/a.ucas"} {
		must(t, os.Chtimes(source+part, then, then))
	}
	u.uefs("extract", "--key", testKey, source, "out").exits(0)
	info, err := os.Stat(u.path("out/G/a.txt"))
	must(t, err)
	equal(t, "time", info.ModTime(), then)
}

func TestExtractPatterns(t *testing.T) {
	u := newUser(t)
	u.onMK1("extract", "out", "*gear.JSON", "*.nothing").exits(0).saysInOneLine("nothing matches *.nothing")
	equal(t, "files", pathsIn(t, u.path("out")), []string{mk1Inventory + "SubZero_Gear.json"})
	u.onMK1("extract", "none", "MK12/Absent").exits(1).says("MK12/Absent", "nothing was extracted")
	if _, err := os.Stat(u.path("none")); err == nil {
		t.Error("an empty destination was made")
	}
}

func TestExtractLeavesOutAFileWithAWrongHash(t *testing.T) {
	u := newUser(t)
	u.ioStore("a.utoc", pack.IoStore{}, pack.File{Path: "G/bad.bin", Data: noise(1, 3<<16)}, text("G/good.txt", "fine"))
	damage(t, u.path("a.ucas"), 70_000, 1)
	u.uefs("extract", "a.utoc", "out").exits(3).saysInOneLine("G/bad.bin", "hash")
	equal(t, "files", contents(t, u.path("out")), map[string]string{"G/good.txt": "fine"})
}

func TestJSONIsNotMadeFromAPackageWithAWrongHash(t *testing.T) {
	u := newUser(t)
	u.shell(`cp -r "$1" mod; chmod -R u+w mod`, fixture.Path(t, "wild/ue4.27-iostore-tables")).exits(0)
	table := u.uefs("cat", "mod", "DT_BattleBP.uasset").exits(0).stdout
	dataFiles, _ := filepath.Glob(u.path("mod/*.ucas"))
	for _, data := range dataFiles {
		if at := strings.Index(readFile(t, data), table); at >= 0 {
			damage(t, data, at+len(table)-40, 1)
		}
	}
	u.uefs("extract", "mod", "out", "*.json").exits(3).saysInOneLine("DT_BattleBP.json", "hash")
	equal(t, "tables", len(pathsIn(t, u.path("out"))), 2)
}

func TestExtractWritesTheErrorDocument(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, "ue5.8/IoStore/Unversioned/Oodle")
	for range 2 {
		u.uefs("extract", source, "out", "DT_AllProperties.*").exits(3).saysInOneLine("DT_AllProperties.json", "--usmap")
	}
	document := u.uefs("cat", source, "DT_AllProperties.json").exits(1).saysInOneLine("--usmap").stdout
	contains(t, parseJSON[map[string]string](t, document)["$error"], ".usmap")
	equal(t, "the file", u.shell(`find out -name '*.json' -exec cat {} +`).stdout, document)
}

func TestExtractFollowsNoLinkOutOfDest(t *testing.T) {
	u := newUser(t)
	u.ioStore("a.utoc", pack.IoStore{}, text("G/folder/a.txt", "new"), text("G/relative/deep/b.txt", "new"), text("G/file.txt", "new"))
	writeFile(t, u.path("outside/file.txt"), "old")
	must(t, os.MkdirAll(u.path("out/G"), 0o777))
	must(t, os.Symlink(u.path("outside"), u.path("out/G/folder")))
	must(t, os.Symlink("../../outside", u.path("out/G/relative")))
	must(t, os.Symlink(u.path("outside/file.txt"), u.path("out/G/file.txt")))
	u.uefs("extract", "a.utoc", "out").exits(3).says("G/folder/a.txt", "G/relative/deep/b.txt")
	u.shell("ls -A outside; cat outside/file.txt").prints("file.txt", "old")
	equal(t, "inside", contents(t, u.path("out")), map[string]string{"G/file.txt": "new"})
}

func TestExtractNeverOverwritesItsSource(t *testing.T) {
	u := newUser(t)
	u.onMK1("extract", "loose", "*.uasset").exits(0)
	u.uefs("extract", "--legacy", "loose", "loose").exits(1).says("would overwrite the source")
	u.ioStore("Paks/a.utoc", pack.IoStore{}, text("paks/A.ucas", "gone"))
	u.uefs("extract", "Paks", ".").exits(1).saysInOneLine("would overwrite the source", "a.ucas")
}

func manyFiles(count, size int) (files []pack.File) {
	for i := range count {
		files = append(files, pack.File{Path: fmt.Sprintf("G/%02d.bin", i), Data: noise(uint64(i), size)})
	}
	return files
}

func holdsOnlyWholeFiles(t *testing.T, dir string, files []pack.File) {
	t.Helper()
	for path, content := range contents(t, dir) {
		if !slices.ContainsFunc(files, func(f pack.File) bool { return f.Path == path && string(f.Data) == content }) {
			t.Errorf("%s (%d bytes) is not a whole file", path, len(content))
		}
	}
}

func TestExtractSurvivesAFullDisk(t *testing.T) {
	u := newUser(t)
	u.needsRoot()
	files := manyFiles(12, 200<<10)
	u.ioStore("a.utoc", pack.IoStore{}, files...)
	small := t.TempDir()
	must(t, syscall.Mount("tmpfs", small, "tmpfs", 0, "size=1m"))
	defer func() { must(t, syscall.Unmount(small, 0)) }()
	u.uefs("extract", "a.utoc", small).exits(1).saysInOneLine(small, "no space left", "make room")
	holdsOnlyWholeFiles(t, small, files)
	must(t, syscall.Mount("tmpfs", small, "tmpfs", syscall.MS_REMOUNT, "size=4m"))
	u.uefs("extract", "a.utoc", small).exits(0)
	equal(t, "files", len(pathsIn(t, small)), len(files))
}

func TestInterruptedExtractLeavesNoPartialFile(t *testing.T) {
	u := newUser(t)
	u.ioStore("a.utoc", pack.IoStore{}, pack.File{Path: "G/huge.bin", Zeros: 16 << 30})
	extract := u.command("uefs", "extract", "a.utoc", "out")
	var stderr strings.Builder
	extract.Stderr = &stderr
	must(t, extract.Start())
	eventually(t, "it writes", func() bool {
		started, _ := os.ReadDir(u.path("out/G"))
		return len(started) > 0
	})
	must(t, extract.Process.Signal(os.Interrupt))
	_ = extract.Wait()
	equal(t, "exit status", extract.ProcessState.ExitCode(), 1)
	contains(t, stderr.String(), "interrupted")
	u.shell("find out -type f").prints()
}

func TestHostileNamesStayInsideAndApart(t *testing.T) {
	u := newUser(t)
	long := strings.Repeat("n", 300)
	names := []string{"G/\x1b[31mred.txt", "G/line\nbreak.txt", "G/" + long + "1.txt", "G/" + long + "2.txt", "G/both", "G/both/inner.txt", "G/CON", ".uefs/status.json"}
	files := []pack.File{text("G/../../../escape.txt", "refused"), text("G/nul\x00.txt", "refused")}
	var want []string
	for i, name := range names {
		want = append(want, fmt.Sprint("file ", i))
		files = append(files, text(name, want[i]))
	}
	u.ioStore("Paks/a.utoc", pack.IoStore{}, files...)
	for _, r := range []result{u.uefs("ls", "-l", "Paks"), u.uefs("extract", "Paks", "deep/er/out"), u.uefs("verify", "Paks")} {
		if strings.ContainsAny(r.exits(3).says("unsafe").stdout+r.stderr, "\x1b\x00") {
			t.Errorf("%s passes on control characters", r.command)
		}
	}
	extracted := contents(t, u.path("deep"))
	equal(t, "extracted", slices.Sorted(maps.Values(extracted)), want)
	equal(t, "mounted", contents(t, u.mount("Paks")), contents(t, u.path("deep/er/out")))
}
