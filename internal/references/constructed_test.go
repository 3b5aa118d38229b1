package references_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/references"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

var (
	direct     = references.Search{}
	directHard = references.Search{HardOnly: true}
	deep       = references.Search{Recursive: true}
	deepHard   = references.Search{HardOnly: true, Recursive: true}

	formats = []assets.Format{
		{Release: 416}, {Release: 422}, {Release: 427}, {Release: 501}, {Release: 506, Unversioned: true},
		{Release: 427, Zen: true}, {Release: 500, Zen: true}, {Release: 502, Zen: true}, {Release: 503, Zen: true},
		{Release: 508, Zen: true, Unversioned: true},
	}
)

func eachFormat(t *testing.T, test func(t *testing.T, f assets.Format, dir string)) {
	for _, f := range formats {
		t.Run(f.String(), func(t *testing.T) { test(t, f, t.TempDir()) })
	}
}

func TestKindsAndCycles(t *testing.T) {
	eachFormat(t, func(t *testing.T, f assets.Format, dir string) {
		cook(t, dir+"/base", f, nil,
			using("/Game/A", hard("/Game/B"), soft("/Game/C"), soft("/Game/D")),
			using("/Game/B", hard("/Game/C")),
			using("/Game/C", hard("/Game/A")),
			using("/Game/D", hard("/Game/E"), soft("/Game/Gone")),
			using("/Game/E"))
		g := open(t, dir)
		a := g.named("/Game/A")
		equal(t, "deps", g.deps(a, direct), []string{"/Game/B", "/Game/C soft", "/Game/D soft"})
		equal(t, "hard deps", g.deps(a, directHard), []string{"/Game/B"})
		equal(t, "deep deps", g.deps(a, deep), []string{"/Game/Gone soft", "/Game/B", "/Game/C", "/Game/D soft", "/Game/E soft"})
		equal(t, "deep hard deps", g.deps(a, deepHard), []string{"/Game/B", "/Game/C"})
		c := g.named("/Game/C")
		equal(t, "users", g.users(c, direct), []string{"/Game/A soft", "/Game/B"})
		equal(t, "hard users", g.users(c, directHard), []string{"/Game/B"})
		equal(t, "deep users", g.users(c, deep), []string{"/Game/A", "/Game/B"})
		equal(t, "deep users of E", g.users(g.named("/Game/E"), deep), []string{"/Game/A soft", "/Game/B soft", "/Game/C soft", "/Game/D"})
		equal(t, "users of an absent one", g.lines(g.graph.UsersOfAbsent(t.Context(), "/Game/Gone", direct)), []string{"/Game/D soft"})
	})
}

// The engine stores /Game/T_2 as /Game/T and a number.
func TestNumberedNamesAreToldApart(t *testing.T) {
	eachFormat(t, func(t *testing.T, f assets.Format, dir string) {
		cook(t, dir+"/base", f, nil,
			using("/Game/T"), using("/Game/T_1", soft("/Game/T_2")), using("/Game/T_2"), using("/Game/T_3"),
			using("/Game/User", hard("/Game/T_1"), soft("/Game/T_3")))
		g := open(t, dir)
		equal(t, "User", g.deps(g.named("/Game/User"), direct), []string{"/Game/T_1", "/Game/T_3 soft"})
		equal(t, "T_1", g.deps(g.named("/Game/T_1"), direct), []string{"/Game/T_2 soft"})
		equal(t, "users of T", g.users(g.named("/Game/T"), direct), nil)
	})
}

func TestANameCountsOnlyIfThereIsSuchAPackage(t *testing.T) {
	eachFormat(t, func(t *testing.T, f assets.Format, dir string) {
		cook(t, dir+"/base", f, nil, using("/Game/Level"), using("/Game/User", assets.Name("/Game/Level"), assets.Name("/some/key")))
		g := open(t, dir)
		equal(t, "deps", g.deps(g.named("/Game/User"), direct), []string{"/Game/Level soft"})
	})
}

func TestAPatchReplacesTheReferencesOfTheBase(t *testing.T) {
	eachFormat(t, func(t *testing.T, f assets.Format, dir string) {
		cook(t, dir+"/base", f, nil, using("/Game/User", hard("/Game/Old")), using("/Game/Old"), using("/Game/New"))
		cook(t, dir+"/base_P", f, nil, using("/Game/User", hard("/Game/New")))
		g := open(t, dir)
		for _, search := range []references.Search{direct, directHard} {
			equal(t, "deps", g.deps(g.named("/Game/User"), search), []string{"/Game/New"})
			equal(t, "users of Old", g.users(g.named("/Game/Old"), search), nil)
			equal(t, "users of New", g.users(g.named("/Game/New"), search), []string{"/Game/User"})
		}
	})
}

func TestZenPackagesReachThoseOfAPak(t *testing.T) {
	dir := t.TempDir()
	cook(t, dir+"/base", assets.Format{Release: 427, Zen: true}, nil, using("/Game/User", hard("/Game/Used")), using("/Game/Used"))
	cook(t, dir+"/mod_P", assets.Format{Release: 427}, nil, using("/Game/Used", hard("/Game/User")))
	g := open(t, dir)
	for from, to := range map[string]string{"/Game/User": "/Game/Used", "/Game/Used": "/Game/User"} {
		equal(t, "deps of "+from, g.deps(g.named(from), directHard), []string{to})
		equal(t, "users of "+from, g.users(g.named(from), directHard), []string{to})
	}
}

func spoilPackages(files []pack.File) []pack.File {
	for i := range files {
		if strings.HasSuffix(files[i].Path, ".uasset") {
			files[i].Data = []byte("no package at all")
		}
	}
	return files
}

func TestHardReferencesOfIoStoreOpenNoPackage(t *testing.T) {
	dir := t.TempDir()
	cook(t, dir+"/base", assets.Format{Release: 503, Zen: true}, spoilPackages, using("/Game/User", hard("/Game/Used")), using("/Game/Used"))
	g := open(t, dir)
	equal(t, "users", g.users(g.named("/Game/Used"), directHard), []string{"/Game/User"})
	equal(t, "deps", g.deps(g.named("/Game/User"), directHard), []string{"/Game/Used"})
	result, err := g.graph.Users(t.Context(), g.named("/Game/Used"), direct)
	must(t, err)
	equal(t, "packages that a soft search could not read", len(result.Gaps), 2)
}

func TestAContainerWithNoUsableHeader(t *testing.T) {
	for name, edit := range map[string]func([]pack.File) []pack.File{
		"none": func(files []pack.File) []pack.File { return files[:len(files)-1] },
		"cut short": func(files []pack.File) []pack.File {
			files[len(files)-1].Data = files[len(files)-1].Data[:30]
			return files
		},
	} {
		eachFormat(t, func(t *testing.T, f assets.Format, dir string) {
			if !f.Zen {
				return
			}
			cook(t, dir+"/base", f, edit, using("/Game/User", hard("/Game/Used")), using("/Game/Used"))
			g := open(t, dir)
			result, err := g.graph.Users(t.Context(), g.named("/Game/Used"), directHard)
			must(t, err)
			if !slices.Contains([]string{"5.0", "5.2"}, f.Release.String()) {
				equal(t, name, g.lines(result, nil), []string{"/Game/User"})
			} else if len(result.Gaps) != 1 || !strings.Contains(result.Gaps[0].Err.Error(), "container header") {
				t.Errorf("%s: want one gap about the header, got %v", name, result.Gaps)
			}
		})
	}
}

func TestASoftPathInBytecode(t *testing.T) {
	dir := t.TempDir()
	blueprint := assets.Package{Name: "/Game/BP", Exports: []assets.Export{
		{Name: "BP_C", Class: "/Script/Engine.BlueprintGeneratedClass", Native: []byte("\x67\x1F/Game/Used.Used\x00\x1F/Game/Text.Text\x00")},
	}}
	cook(t, dir+"/base", assets.Format{Release: 427}, nil, blueprint, using("/Game/Used"))
	g := open(t, dir)
	equal(t, "deps", g.deps(g.named("/Game/BP"), direct), []string{"/Game/Used soft"})
}
