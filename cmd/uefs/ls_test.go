//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
)

func TestLsPatterns(t *testing.T) {
	u := newUser(t)
	u.ioStore("a.utoc", pack.IoStore{}, text("G/a/x.ini", ""), text("G/a.b/y.txt", ""), text("G/a-b", ""), text("G/Z/[1].txt", ""), text("G/a/deep/x.txt", ""))
	all := u.uefs("ls", "a.utoc").exits(0).isQuiet().lines()
	if len(all) != 5 || !slices.IsSorted(all) {
		t.Errorf("not five sorted paths: %q", all)
	}
	for pattern, want := range map[string][]string{
		"*.TXT":        {"G/Z/[1].txt", "G/a.b/y.txt", "G/a/deep/x.txt"},
		"g/a":          {"G/a/deep/x.txt", "G/a/x.ini"},
		`G\a\deep\`:    {"G/a/deep/x.txt"},
		"G/*/x.*":      {"G/a/x.ini"},
		"**/x.{ini,z}": {"G/a/x.ini"},
		"G/Z/[1].txt":  {"G/Z/[1].txt"},
	} {
		u.uefs("ls", "a.utoc", pattern).exits(0).prints(want...)
	}
	u.uefs("ls", "a.utoc", ".uefs/containers/*/G/a-b").exits(0).prints(".uefs/containers/a.utoc/G/a-b")
	u.uefs("ls", "a.utoc", "G/absent").exits(1).saysInOneLine("G/absent", "no such file")
	u.uefs("ls", "a.utoc", "[").exits(2).saysInOneLine("pattern")
	u.uefs("ls", "--format=json", "a.utoc", "*.none").exits(0).prints("[]")
}

func TestLsGivesTrueSizesAndContainers(t *testing.T) {
	u := newUser(t)
	const patch = "MK12/Content/Paks/pakchunk0-WindowsNoEditor_0_P.utoc"
	path := mk1Inventory + "SubZero_Gear.json"
	size := len(u.onMK1("cat", path).exits(0).stdout)
	u.onMK1("ls", "-l", path).exits(0).prints(fmt.Sprintf("%d\t%s\t%s", size, patch, path))
	type file struct {
		Path, Container string
		Size            int
		Generated       bool
	}
	files := parseJSON[[]file](t, u.onMK1("ls", "--format", "json", "SubZero_Gear.*").exits(0).stdout)
	if len(files) != 2 || files[0] != (file{path, patch, size, true}) || files[1].Generated {
		t.Errorf("got %+v", files)
	}
}

func TestLockedContainerBlocksNoOther(t *testing.T) {
	u := newUser(t)
	const guid = "0123456789ABCDEF0123456789ABCDEF"
	u.ioStore("Paks/open.utoc", pack.IoStore{}, text("G/open.txt", "open"))
	u.ioStore("Paks/locked.utoc", pack.IoStore{Key: []byte(testKey), KeyGUID: guid}, text("G/locked.txt", "locked"))
	u.uefs("ls", "Paks").exits(3).prints("G/open.txt").saysInOneLine("locked.utoc", guid)
	u.uefs("cat", "Paks", "G/open.txt").exits(0).prints("open").saysInOneLine("locked.utoc")
	u.uefs("extract", "Paks", "out").exits(3).saysInOneLine("locked.utoc")
	u.uefs("verify", "Paks").exits(3)
	contains(t, u.uefs("info", "Paks").exits(0).isQuiet().stdout, "needs a key", "GUID "+guid)
	u.uefs("mount", "Paks", u.mountPoint()).exits(0).saysInOneLine("locked.utoc")
	u.env = append(u.env, "UEFS_KEY="+testKey)
	u.uefs("ls", "Paks").exits(0).prints("G/locked.txt", "G/open.txt").isQuiet()
}

func TestCatGoesOnPastABadPath(t *testing.T) {
	u := newUser(t)
	u.ioStore("a.utoc", pack.IoStore{}, text("G/a.txt", "one\n"), text("G/b.txt", "two\n"))
	u.uefs("cat", "a.ucas", "/g/B.txt", "G/absent", "G", `G\a.txt`).exits(1).prints("two", "one").says("G/absent: no such file", "G: is a folder")
	u.uefs("cat", "a.utoc", "*.txt").exits(0).prints("one", "two")
	u.shell("uefs cat a.utoc G/a.txt >/dev/full").exits(1).saysInOneLine("cannot write the output")
}

func TestInfoWorksWithoutKeys(t *testing.T) {
	u := newUser(t)
	type overview struct {
		Engine     *struct{ Release, Editor string }
		KeysNeeded []struct{ GUID string } `json:"keys_needed"`
		Containers []struct {
			Name, Format string
			Version      int
			Signed, Open bool
		}
	}
	locked := parseJSON[overview](t, u.uefs("info", "--format=json", fixture.Path(t, "mk1-shaped/MK1")).exits(0).stdout)
	if len(locked.KeysNeeded) != 1 || locked.KeysNeeded[0].GUID != strings.Repeat("0", 32) || locked.Engine != nil {
		t.Errorf("without the key: %+v", locked)
	}
	open := parseJSON[overview](t, u.onMK1("info", "--format=json").exits(0).stdout)
	last := open.Containers[len(open.Containers)-1]
	if len(open.KeysNeeded) != 0 || open.Engine.Release != "4.27" || !strings.HasSuffix(last.Name, "_0_P.utoc") || last.Version != 3 || !last.Signed || !last.Open {
		t.Errorf("with the key: %+v, %+v", open, open.Engine)
	}
	writeFile(t, u.path("junk.pak"), strings.Repeat("junk", 200))
	contains(t, u.uefs("info", "junk.pak").exits(1).saysInOneLine("junk.pak").stdout, "cannot be opened")
}
