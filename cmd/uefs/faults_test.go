//go:build linux

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

var zen53 = assets.Format{Release: 503, Zen: true}

func priceTableFile(name string, price int32) pack.File {
	rows := []assets.Row{{Name: "Sword", Fields: assets.Fields{{Name: "Price", Value: assets.Int(price)}}}}
	return pack.File{Path: "G/Content/" + name + ".uasset", Data: assets.DataTable("/Game/"+name, "Row", rows).Write(zen53).Main}
}

func TestDotDotLeadsWhereItDoesForTheShell(t *testing.T) {
	u := newUser(t)
	u.ioStore("real/Paks/a.utoc", pack.IoStore{}, text("G/which", "right"))
	u.ioStore("Paks/a.utoc", pack.IoStore{}, text("G/which", "wrong"))
	writeFile(t, u.path("real/loose/X.uasset"), string(priceTableFile("X", 1).Data))
	u.shell(`mkdir real/work real/mnt mnt; ln -s real/work work`).exits(0)
	u.shell(`cd work; uefs cat ../Paks G/which; echo; cd ..; uefs cat work/../Paks G/which`).exits(0).prints("right", "right")
	u.shell(`cd work; uefs extract ../Paks ../out >/dev/null; cat "$HOME/real/out/G/which"`).exits(0).prints("right")
	u.shell(`cd work; uefs extract ../loose ../loose`).exits(1).says("would overwrite the source")
	u.mountPoint() // which skips the rest if there is no FUSE
	t.Cleanup(func() { u.shell(`uefs unmount real/mnt; uefs unmount mnt`) })
	u.shell(`cd work; uefs mount ../Paks ../mnt; cat "$HOME/real/mnt/G/which"; uefs unmount ../mnt`).exits(0).prints("right")
}

func TestExtractReplacesOtherBytesOfTheSameSizeAndTime(t *testing.T) {
	u := newUser(t)
	when := time.Unix(1_700_000_000, 0)
	for name, age := range map[string]time.Duration{"one": 0, "two": 0, "six": time.Second} {
		source := u.ioStore(name+"/a.utoc", pack.IoStore{}, text("G/file", name))
		for _, path := range []string{source, u.path(name + "/a.ucas")} {
			must(t, os.Chtimes(path, when.Add(age), when.Add(age)))
		}
	}
	for _, name := range []string{"one", "two", "six"} {
		contains(t, u.uefs("extract", name, "out").exits(0).stdout, "1 file written")
		equal(t, "the file", readFile(t, u.path("out/G/file")), name)
		contains(t, u.uefs("extract", name, "out").exits(0).stdout, "0 files written")
	}
}

func TestForgottenDestinationIsWrongUsage(t *testing.T) {
	u := newUser(t)
	source := u.ioStore("a.utoc", pack.IoStore{}, text("G/file", ""))
	for _, pattern := range []string{"*.json", "G/**/T_?.png", "{a,b}", "Items.json"} {
		u.uefs("extract", source, pattern).exits(2).says("DEST")
		if _, err := os.Stat(u.path(pattern)); err == nil {
			t.Errorf("a folder %s was made", pattern)
		}
	}
	must(t, os.Mkdir(u.path("*.json"), 0o777))
	u.uefs("extract", source, "*.json").exits(0)
	u.uefs("extract", source, "Game [v1.2]").exits(0)
}

func TestExportNamedLikeAPathStaysInItsFolder(t *testing.T) {
	u := newUser(t)
	hostile := assets.Asset("/Game/X", "Thing", nil, []byte("x"))
	hostile.Exports[0].Name = "../Items"
	source := u.ioStore("a.utoc", pack.IoStore{}, priceTableFile("Items", 7), pack.File{Path: "G/Content/X.uasset", Data: hostile.Write(zen53).Main})
	u.uefs("extract", "--exports", source, "out").exits(0)
	contains(t, readFile(t, u.path("out/G/Content/Items.json")), `"Price": 7`)
	equal(t, "members", len(contents(t, u.path("out/G/Content/X.exports"))), 2)
	equal(t, "in a mount", contents(t, u.mount("--exports", source)), contents(t, u.path("out")))
}

func TestTwoPathsOfOneFileGiveTheSameJSONInAnyOrder(t *testing.T) {
	u := newUser(t)
	table := assets.DataTable("/Game/T", "/Script/Other.Row", []assets.Row{{Name: "A"}})
	cooked := table.Write(zen53)
	writeFile(t, u.path("Paks/m.usmap"), string(assets.MappingsOf(table).Write(4, assets.Stored)))
	u.ioStore("Paks/a.utoc", pack.IoStore{}, priceTableFile("T", 1))
	u.ioStore("Paks/mod_P.utoc", pack.IoStore{}, pack.File{Path: "Other/Content/T.uasset", Data: cooked.Main})
	paths := []string{"G/Content/T.json", "Other/Content/T.json"}
	want := u.uefs("cat", "--no-cache", "--json-style=fmodel", "Paks", paths[1]).exits(0).stdout
	contains(t, want, "/Script/Other")
	for range 2 {
		equal(t, "both", u.uefs("cat", "--json-style=fmodel", "Paks", paths[0], paths[1]).exits(0).stdout, want+want)
		slices.Reverse(paths)
	}
}

func TestPackageWhoseHeaderDoesNotParseIsNamed(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, "field/cut-header")
	u.uefs("extract", source, "out", "*.json").exits(3).says("T.uasset", "cut short")
	u.uefs("extract", source, "out", "Good.json").exits(0)
	u.uefs("cat", source, "T.json").exits(1).says("cut short")
	dir := u.mount(source)
	u.shell(`ls "$1" | grep json`, dir).prints("Good.json")
	contains(t, u.log(), "T.uasset", "cut short")
	u.uefs("ls", fixture.Path(t, "field/too-old")).exits(3).saysInOneLine("older than uefs reads")
}

func TestMissingDataIsOneLineWithACountAndShowsInTheStatus(t *testing.T) {
	u := newUser(t)
	var files []pack.File
	for i := range 1000 {
		files = append(files, priceTableFile(fmt.Sprint("T", i), 1))
	}
	source := u.ioStore("a.utoc", pack.IoStore{}, files...)
	must(t, os.Truncate(u.path("a.ucas"), int64(len(readFile(t, u.path("a.ucas")))/2)))
	for range 2 { // cut, and then missing
		listing := u.uefs("ls", source, "*.json").exits(3).says("a.ucas", " files in all)")
		if lines := strings.Count(listing.stderr, "\n"); lines > 3 {
			t.Errorf("%d lines:\n%.2000s", lines, listing.stderr)
		}
		must(t, os.RemoveAll(u.path("a.ucas")))
	}
}

func TestPackagesWithNoPathShowInTheStatus(t *testing.T) {
	u := newUser(t)
	source := u.ioStore("a.utoc", pack.IoStore{NoIndex: true}, priceTableFile("T", 1), text("G/Content/Junk.uasset", "junk"))
	u.uefs("ls", source).exits(3).saysInOneLine("1 package(s) do not give their own name")
	u.uefs("verify", source).exits(0)
}

func TestFilesThatMacOSLeavesAreIgnored(t *testing.T) {
	u := newUser(t)
	u.ioStore("Paks/X.utoc", pack.IoStore{}, text("G/file", ""))
	for _, name := range []string{"._X.utoc", "._X.ucas", "._X.pak", "._X.usmap", "__MACOSX/._X.pak"} {
		writeFile(t, u.path("Paks/"+name), "\x00\x05\x16\x07")
	}
	u.uefs("ls", "Paks").exits(0).prints("G/file").isQuiet()
}

func TestEngineThatAHeaderDoesNotAllowIsAWarning(t *testing.T) {
	u := newUser(t)
	source := u.ioStore("a.utoc", pack.IoStore{}, priceTableFile("T", 1), priceTableFile("U", 1))
	for _, spelling := range []string{"4.27", "UE4.27", "GAME_UE4_27", "VER_UE4_27"} {
		u.uefs("cat", "--engine", spelling, source, "*.json").exits(0).saysInOneLine("--engine 4.27 is ignored", "5.3")
	}
	u.uefs("cat", "--engine=GAME_UE5_3", source, "*.json").exits(0).isQuiet()
	u.uefs("ls", "--engine=GAME_UE4_2", source).exits(2)
}

func TestRegionFindsItsScript(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, "field/locres")
	want := u.uefs("cat", "--lang=zh-Hans", source, "DT_Text.json").exits(0).stdout
	if want == u.uefs("cat", source, "DT_Text.json").stdout {
		t.Fatal("the table has no translation")
	}
	for _, lang := range []string{"zh-CN", "zh_cn", "zh-SG", "zh-Hans-CN", "zh"} {
		equal(t, lang, u.uefs("cat", "--lang", lang, source, "DT_Text.json").exits(0).isQuiet().stdout, want)
	}
	u.uefs("cat", "--lang=zh-TW", source, "DT_Text.json").says("no such translation")
}

func TestKeysInTheSourceFolderAreUsedUnasked(t *testing.T) {
	u := newUser(t)
	u.ioStore("Game/Paks/a.utoc", pack.IoStore{Key: []byte(testKey)}, text("G/file", "secret"))
	writeFile(t, u.path("Game/keys.txt"), "W: forward\nS: back\n")
	if said := u.uefs("ls", "Game").exits(1).stderr; strings.Contains(said, "keys.txt") {
		t.Errorf("a keys.txt with no key is not passed over: %s", said)
	}
	writeFile(t, u.path("Game/keys.txt"), fmt.Sprintf("0x%X\r\n", testKey))
	u.uefs("cat", "Game", "G/file").exits(0).prints("secret").saysInOneLine("using the keys in", "keys.txt")
	u.uefs("cat", "--keys=Game/keys.txt", "Game", "G/file").exits(0).isQuiet()
}
