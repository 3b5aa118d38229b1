//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// ownViewVariable adds ownView to the program, which is this test binary.
const ownViewVariable = "UEFS_TEST_OWN_VIEW"

func init() {
	if os.Getenv(ownViewVariable) != "" {
		views.Table = append(views.Table, ownView)
	}
}

// ownView is all that there is to a new kind of file. Each X.seed gives a size and
// a text, and X.grown is that text over and over.
func ownView() *views.View {
	readSeed := func(f *views.File) (size int64, text repeated, err error) {
		_, err = fmt.Fscan(f.Stored.Reader(), &size, &text)
		return size, text, err
	}
	return &views.View{
		Name:       "grown",
		Flags:      []views.Flag{{Name: "grow", Usage: "grow each seed"}},
		Extensions: []string{".seed"},
		Suffixes:   []string{".grown"},
		Examine: func(f *views.File) ([]views.Sibling, error) {
			size, _, err := readSeed(f)
			return []views.Sibling{{Suffix: ".grown", Size: size}}, err
		},
		Open: func(_ context.Context, f *views.File, _ string) (tree.Content, error) {
			size, text, err := readSeed(f)
			if text == "unmakeable" {
				err = errors.New("it was made")
			}
			return tree.Content{Data: io.NewSectionReader(text, 0, size)}, err
		},
	}
}

type repeated string

func (r repeated) ReadAt(p []byte, off int64) (int, error) {
	for i := range min(len(p), len(r)) {
		p[i] = r[(off+int64(i))%int64(len(r))]
	}
	for filled := len(r); filled < len(p); filled *= 2 {
		copy(p[filled:], p[:filled])
	}
	return len(p), nil
}

func userWithOwnView(t *testing.T) *user {
	u := newUser(t)
	u.env = append(u.env, ownViewVariable+"=1")
	return u
}

func TestOwnViewWorksEverywhereWithNoOtherEdit(t *testing.T) {
	u := userWithOwnView(t)
	old := u.ioStore("old/a.utoc", pack.IoStore{}, text("G/a.seed", "5 ab"), text("G/b.seed", "3 x"))
	patched := u.ioStore("new/a.utoc", pack.IoStore{}, text("G/a.seed", "5 cd"), text("G/b.seed", "3 x"))

	u.uefs("ls", old).exits(0).prints("G/a.seed", "G/b.seed")
	u.uefs("ls", old, "*.grown").exits(0).says("need --grow")
	u.uefs("ls", "-l", "--grow", old, "*.grown").exits(0).prints("5\ta.utoc\tG/a.grown", "3\ta.utoc\tG/b.grown")
	u.uefs("cat", old, "a.grown").exits(0).prints("ababa")
	equal(t, "through fstab's options", readFile(t, u.mount("-o", "grow", old)+"/G/a.grown"), "ababa")

	u.uefs("extract", "--grow", old, "out", "*.grown").exits(0)
	equal(t, "extracted", contents(t, u.path("out")), map[string]string{"G/a.grown": "ababa", "G/b.grown": "xxx"})
	u.uefs("diff", "out", old).exits(0).prints()
	contains(t, u.uefs("diff", "out", patched).exits(1).stdout, "changed: G/a.grown")
	u.uefs("diff", "--grow", old, patched, "a.grown").exits(1)
	u.uefs("diff", "--grow", old, patched, "b.grown").exits(0)

	defer func(table []func() *views.View) { views.Table = table }(views.Table)
	views.Table = append(slices.Clone(views.Table), ownView)
	library, err := uefs.Open([]string{old}, uefs.Options{Flags: map[string]string{"grow": "true"}, NoCache: true})
	must(t, err)
	defer library.Close()
	data, err := fs.ReadFile(library, "G/b.grown")
	must(t, err)
	equal(t, "in the library", string(data), "xxx")
}

// procNumber returns a figure of a mount's daemon from a file below /proc.
func procNumber(t *testing.T, mount, file, label string) (number int64) {
	t.Helper()
	_, rest, _ := strings.Cut(readFile(t, fmt.Sprintf("/proc/%d/%s", statusOf(t, mount).PID, file)), label+":")
	_, err := fmt.Sscan(rest, &number)
	must(t, err)
	return number
}

func TestHugeGeneratedFilesAreSizedFromHeadersAndNeverHeld(t *testing.T) {
	const gibibyte = 1 << 30
	u := userWithOwnView(t)
	dir := u.mount("--grow", u.ioStore("a.utoc", pack.IoStore{},
		text("G/a.seed", fmt.Sprint(gibibyte, " abc")), text("G/never.seed", fmt.Sprint(gibibyte, " unmakeable"))))
	u.shell(`stat -c %s "$1"/G/*.grown`, dir).exits(0).prints(fmt.Sprint(gibibyte), fmt.Sprint(gibibyte))
	u.shell(`dd if="$1/G/a.grown" bs=1M status=none | tail -c 4`, dir).exits(0).prints("abca")
	if peak := procNumber(t, dir, "status", "VmHWM") << 10; peak > 300e6 {
		t.Errorf("the daemon took %d MB", peak/1e6)
	}
}

func TestNewModOrFlagReadsNoPackageOfTheOtherContainers(t *testing.T) {
	u := newUser(t)
	packages := func(prefix string, count int) (files []pack.File) {
		for i := range count {
			name := fmt.Sprint(prefix, i)
			table := assets.DataTable("/Game/"+name, "Row", nil).Write(assets.Format{Release: 503, Zen: true})
			files = append(files, pack.File{Path: "G/Content/" + name + ".uasset", Data: append(table.Main, make([]byte, 16<<10)...)})
		}
		return files
	}
	const count = 1000
	u.ioStore("Paks/game.utoc", pack.IoStore{}, packages("T", count)...)
	// The shell's count of bytes read takes in that of each child that has ended.
	listAndCount := func(wantTables int, flags ...string) int {
		lines := u.shell(`uefs ls "$@" Paks '*.json' | wc -l; awk '/^rchar/ {print $2}' /proc/$$/io`, flags...).exits(0).lines()
		equal(t, "tables", lines[0], fmt.Sprint(wantTables))
		return parseJSON[int](t, lines[1])
	}
	if read := listAndCount(count); read < count*8<<10 {
		t.Fatalf("the first listing read only %d bytes, so this test shows nothing", read)
	}
	u.ioStore("Paks/~mods/mod_P.utoc", pack.IoStore{}, packages("Mod", 1)...)
	for _, flags := range [][]string{nil, {"--csv", "--json-style=fmodel"}} {
		if read := listAndCount(count+1, flags...); read > count<<10 {
			t.Errorf("with a mod and %q, the listing read %d bytes", flags, read)
		}
	}
}
