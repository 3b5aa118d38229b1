//go:build linux && amd64

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
)

const mingw = "x86_64-w64-mingw32-gcc"

// A wine is a Windows of the test's own, with uefs.exe built for it.
type wine struct{ prefix, program string }

// TestWindows shares one Wine among its parts, as making it takes most of the time.
func TestWindows(t *testing.T) {
	w := newWine(t)
	t.Run("gives the bytes that Linux gives", w.matchesLinux)
	t.Run("drops stray quotes", w.dropsStrayQuotes)
	t.Run("parts names that are one to Windows", w.partsTwins)
	t.Run("lets a store update the game", w.letsStoreUpdate)
	t.Run("shows colours and bars", w.showsColoursAndBars)
	t.Run("says how to get WinFsp", w.saysHowToGetWinFsp)
	w.installStandIn(t)
	t.Run("mounts and unmounts", w.mountsAndUnmounts)
	t.Run("refuses bad mount points", w.refusesBadMountPoints)
	t.Run("ends on Ctrl-C", w.endsOnCtrlC)
	t.Run("opens a dropped folder", w.opensDroppedFolder)
	t.Run("keeps the window of an error", w.keepsWindowOfError)
}

func newWine(t *testing.T) wine {
	newUser(t).needs("wine", "wineserver", mingw, "go")
	dir := t.TempDir()
	w := wine{prefix: dir + "/prefix", program: dir + "/uefs.exe"}
	must(t, os.Mkdir(w.prefix, 0o700))
	u := w.user(t)
	// These two get no pipes, since what they start outlives them.
	must(t, u.command("wineserver", "--persistent").Run())
	t.Cleanup(func() {
		must(t, u.command("wineserver", "--kill").Run()) // that of this prefix alone
		must(t, u.command("wineserver", "--wait").Run())
	})
	boot := u.command("wine", "wineboot", "--init")
	must(t, boot.Start())
	goForWindows(t, "build", "-trimpath", "-o", w.program, ".")
	must(t, boot.Wait())
	buildLibrary(t, "bcryptprimitives.c", w.prefix+"/drive_c/windows/system32/bcryptprimitives.dll")
	return w
}

func goForWindows(t *testing.T, args ...string) {
	t.Helper()
	build := exec.Command("go", args...)
	build.Env = append(os.Environ(), "GOOS=windows", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", build, err, output)
	}
}

func buildLibrary(t *testing.T, source, target string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(target), 0o777))
	fixture.RunOutside(t, nil, mingw, "-std=gnu17", "-shared", "-o", target, filepath.Join("testdata", source), "-ladvapi32")
}

// A windowsUser can run both uefs.exe and the Linux program.
type windowsUser struct {
	*user
	wine
}

func (w wine) user(t *testing.T) windowsUser {
	u := newUser(t)
	u.env = append(u.env, "WINEPREFIX="+w.prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", "STANDIN="+onDriveZ(u.home))
	return windowsUser{u, w}
}

// onDriveZ returns the Windows path of a Linux one.
func onDriveZ(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }

// exe takes standard error through a file, as Wine hands that on to every child.
func (u windowsUser) exe(args ...string) result {
	u.t.Helper()
	r := u.shell(`exec wine "$@" 2>stderr`, append([]string{u.program}, args...)...)
	r.stderr = readFile(u.t, u.path("stderr"))
	return r
}

var everySibling = []string{"--media", "--dds", "--blueprints", "--csv", "--exports", "--json-for=all"}

func (w wine) matchesLinux(t *testing.T) {
	u := w.user(t)
	u.copySample()
	const base = "Game/Lantern/Content/Paks/pakchunk0-Windows.utoc"
	for _, command := range [][]string{
		{"info", "Game"}, {"verify", "Game"}, {"cat", "Game", "Items.json"},
		slices.Concat([]string{"ls", "-l"}, everySibling, []string{"Game"}),
		{"diff", "--keys=Game/keys.txt", base, "Game"}, {"diff", "--media", "--blueprints", "--format=html", "--keys=Game/keys.txt", base, "Game"},
		{"refs", "Game", "/Game/UI/Icons"}, {"deps", "--recursive", "Game", "Items.uasset"}, {"conflicts", "--all", "Game"},
		slices.Concat([]string{"info"}, mk1(t)), slices.Concat([]string{"verify"}, mk1(t)),
	} {
		want := u.uefs(command...)
		got := u.exe(command...).exits(want.status)
		if want.stdout == "" {
			t.Errorf("%s prints nothing: %s", command, want.stderr)
		}
		equal(t, fmt.Sprint(command), u.withLinuxPaths(got.stdout), strings.ReplaceAll(want.stdout, `\`, "/"))
	}
	sources := [][]string{{"Game"}, {"--legacy", "Game"}, mk1(t)}
	for _, name := range []string{"textures/ue4.27-astc", "textures/ue5.3", "sounds/ue5.4-bink", "meshes/5.3", "field/weak-as-soft"} {
		sources = append(sources, []string{fixture.Path(t, name)})
	}
	for i, source := range sources {
		extract := slices.Concat([]string{"extract"}, everySibling, source)
		linux, windows := fmt.Sprint("linux", i), fmt.Sprint("windows", i)
		want := u.uefs(append(extract, linux)...)
		u.exe(append(extract, windows)...).exits(want.status).prints(want.lines()...)
		equal(t, fmt.Sprint(extract), contents(t, u.path(windows)), contents(t, u.path(linux)))
	}
	contains(t, u.exe("extract", "Game", "windows0").exits(0).stdout, "0 files written")
	endings := u.shell(`find windows* -type f | grep -oE '(\.bp)?\.[a-z]+$' | sort -u`).exits(0).stdout
	contains(t, endings, ".json\n", ".csv\n", ".png\n", ".dds\n", ".wav\n", ".glb\n", ".bp.txt\n")
}

// withLinuxPaths undoes the one difference that is meant: how a path on disk is written.
func (windowsUser) withLinuxPaths(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `Z:\`, "/"), `\`, "/")
}

func (w wine) dropsStrayQuotes(t *testing.T) {
	u := w.user(t)
	u.ioStore("My Game/a.utoc", pack.IoStore{}, text("G/a.txt", "a"), text("G/b.bin", "b"))
	u.ioStore("'quoted'/a.utoc", pack.IoStore{}, text("G/c.txt", "c"))
	u.exe("ls", "--format='text'", `My Game"`, "'*.txt'").exits(0).prints("G/a.txt")
	u.exe("ls", "'quoted'").exits(0).prints("G/c.txt")
}

// twins are files whose paths differ only in the case of letters outside ASCII.
var twins = []pack.File{
	text("G/É.txt", "1"), text("G/é.txt", "2"), text("G/é.m.bin", "3"), text("G/Ж/a", "4"), text("G/ж/a", "5"), text("G/ñ", "6"),
}

var twinsOnWindows = map[string]string{"G/É.txt": "1", "G/é~2.txt": "2", "G/é~2.m.bin": "3", "G/Ж/a": "4", "G/ж~3/a": "5", "G/ñ": "6"}

func (w wine) partsTwins(t *testing.T) {
	u := w.user(t)
	u.ioStore("Paks/a.utoc", pack.IoStore{}, twins...)
	u.exe("extract", "Paks", "out").exits(0).saysInOneLine("3 file(s) share a name")
	equal(t, "extracted", contents(t, u.path("out")), twinsOnWindows)
}

func (w wine) showsColoursAndBars(t *testing.T) {
	u := w.user(t)
	u.ioStore("a.utoc", pack.IoStore{}, text("G/a.txt", "a"))
	u.ioStore("b.utoc", pack.IoStore{}, text("G/b.txt", "b"))
	window := u.atTerminal("wine", w.program, "verify", "a.utoc")
	window.exits(0)
	window.awaits("verifying")
	window = u.atTerminal("wine", "cmd", "/c", onDriveZ(w.program), "diff", "a.utoc", "b.utoc")
	window.exits(1)
	window.awaits("[32m")
}

func (w wine) letsStoreUpdate(t *testing.T) {
	u := w.user(t)
	goForWindows(t, "test", "-c", "-trimpath", "-o", u.path("diskfile.exe"), "../../internal/diskfile")
	report := u.finish(u.command("wine", "diskfile.exe", "-test.v", "-test.run=TestStore")).exits(0).stdout
	equal(t, "tests passed", strings.Count(report, "--- PASS"), 2)
}
