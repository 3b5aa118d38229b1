package tree

import (
	"slices"
	"strings"
	"testing"
)

func TestNamesThatAreOneToWindowsAreParted(t *testing.T) {
	for given, want := range map[string]string{
		"a.txt b.txt":               "a.txt b.txt",
		"É.txt é.txt":               "É.txt é~2.txt",
		"É.uasset é.m.ubulk é.umap": "É.uasset é~2.m.ubulk é~2.umap",
		"É.txt É~2.txt é.txt":       "É.txt É~2.txt é~3.txt",
		"a.É a.é":                   "a.É a.é~2",
		"Σ ς σ":                     "Σ ς~2 σ~3",
		"Aé.uasset aé.uexp i ı 𐐀 𐐨 名前": "Aé.uasset aé.uexp i ı 名前 𐐀 𐐨",
	} {
		if got := strings.Join(parted(strings.Fields(given)...), " "); got != want {
			t.Errorf("%s gives %s, want %s", given, got, want)
		}
	}
	tail := strings.Repeat("x", maxName-len("é"))
	long := parted("É"+tail, "é"+tail)
	if len(long[1]) > maxName || FoldAsWindows(long[0]) == FoldAsWindows(long[1]) {
		t.Errorf("the longest names give %q", long)
	}
}

func parted(names ...string) []string {
	children := make([]claim, len(names))
	for i, name := range names {
		children[i].name = name
	}
	slices.SortFunc(children, byName)
	renameWindowsTwins(children)
	for i, c := range children {
		names[i] = c.name
	}
	return names
}
