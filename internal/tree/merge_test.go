package tree

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct {
		sources []memory
		want    []string
	}{
		"a later layer wins":         {[]memory{{"G/a=1", "G/b=1"}, {"G/a=2"}}, []string{"G/a=2", "G/b=1"}},
		"case makes no second file":  {[]memory{{"Content/UI/a=1"}, {"content/ui/A=2"}}, []string{"Content/UI/a=2"}},
		"a delete record":            {[]memory{{"G/gone/a=1", "G/b=1"}, {"-g/GONE/a"}}, []string{"G/b=1"}},
		"a file after its deletion":  {[]memory{{"a=1"}, {"-a"}, {"a=3"}}, []string{"a=3"}},
		"mount points":               {[]memory{{"../../../G/a=1", "D:/build/b=2", "/c=3", "../mount/d=4", `G\e=5`}}, []string{"D/build/b=2", "G/a=1", "G/e=5", "c=3", "mount/d=4"}},
		"a file and a folder":        {[]memory{{"G/x=file"}, {"G/X/y=inner"}}, []string{"G/X/y=inner", "G/x~2=file"}},
		"twins in one layer":         {[]memory{{"a.txt=1", "A.txt=2", "a~2.txt=3"}}, []string{"A~3.txt=2", "a.txt=1", "a~2.txt=3"}},
		"names beyond ASCII":         {[]memory{{"ひらがな.uasset=1", "Ä=2", "ä=3"}}, []string{"Ä=2", "ä=3", "ひらがな.uasset=1"}},
		"a folder sorts by its path": {[]memory{{"a/b=1", "a.b=2", "a0=3"}}, []string{"a.b=2", "a/b=1", "a0=3"}},
	} {
		tree, report := merge(t, nil, c.sources...)
		if difference := cmp.Diff(c.want, dump(t, tree)); difference != "" || len(report.Gaps) > 0 {
			t.Errorf("%s: %v\n%s", name, report.Gaps, difference)
		}
	}
}

func TestUnsafePathsAreRefusedAndReported(t *testing.T) {
	tree, report := merge(t, nil, memory{"G/../../x=1", "G/a\x00b=2", "G/" + strings.Repeat("d/", maxPath) + "x=3", "G/..=4", "G/fine=5"})
	if got := dump(t, tree); !slices.Equal(got, []string{"G/fine=5"}) {
		t.Errorf("got %q", got)
	}
	if len(report.Gaps) != 1 || !strings.Contains(report.Gaps[0].Err.Error(), "left out 4") {
		t.Errorf("gaps: %v", report.Gaps)
	}
}

func TestEqualRanksWarnAndDeleteNothing(t *testing.T) {
	index, report, err := Merge([]Layer{{Name: "one", Source: memory{"a=1", "b=1"}}, {Name: "two", Source: memory{"a=2", "-b"}}})
	if err != nil || index.Files() != 2 || len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0].Error(), "same rank") {
		t.Errorf("%d files, %v, %v", index.Files(), report.Warnings, err)
	}
}

func TestNamesThatWindowsReserves(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{"CON", "con.txt", "Lpt1.uasset", "aux .x", "a:b", "a?b", "a*b", "dot.", "dot..", "dot ", "COM²"} {
		safe := safeName(name, true)
		if windowsRefuses(safe) || seen[Fold(safe)] {
			t.Errorf("%q becomes %q", name, safe)
		}
		seen[Fold(safe)] = true
	}
	for _, name := range []string{"Console.uasset", "COM10", "null"} {
		if safe := safeName(name, true); safe != name {
			t.Errorf("%q becomes %q", name, safe)
		}
	}
}

func TestRandomNamesHideNothingAndEscapeNowhere(t *testing.T) {
	pieces := []string{"a", "A", "/", "/", `\`, ".", "..", "~2", "#2", ".uasset", ".umap", ".json", "\x1b", "\xff", "\u202e", "C:", MetaName, strings.Repeat("n", 130)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		source := make(memory, 1+random.IntN(12))
		for i := range source {
			for range 1 + random.IntN(4) {
				source[i] += pieces[random.IntN(len(pieces))]
			}
			source[i] += fmt.Sprint("=", i)
		}
		listed := newListing(0)
		_ = source.List(listed)
		tree, _ := merge(t, jsonOfAll(), source)
		stored, paths := 0, map[string]bool{}
		for _, file := range dump(t, tree) {
			path, content, _ := strings.Cut(file, "=")
			tooLong := slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return len(name) > maxName })
			if !fs.ValidPath(path) || tooLong || paths[Fold(path)] || strings.ContainsFunc(path, unicode.IsControl) {
				t.Fatalf("%q gives the path %q", source, path)
			}
			if paths[Fold(path)] = true; !strings.HasPrefix(content, "json") {
				stored++
			}
		}
		if stored != len(source)-listed.refused {
			t.Fatalf("%q gives %d files, with %d refused", source, stored, listed.refused)
		}
	}
}
