package tree

import (
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestAPatternsEndingNeverChangesWhatItMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(most int, pieces ...string) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	matches := 0
	for range 50_000 {
		glob := join(4, "*", "*", "**/", "/**", "?", "[ab]", "{a,b/a}", "{,.x}", "a", "B", ".x", "/")
		filter, err := NewFilter([]string{glob})
		if err != nil {
			t.Fatal(err)
		}
		dir, name := strings.TrimSuffix(join(2, "", "a/", "b/"), "/"), join(3, "A", "b", ".X")
		p, whole := filter.patterns[0], Fold(Join(dir, name))
		if !p.anchored {
			whole = path.Base(whole)
		}
		want := strings.HasPrefix(whole, p.prefix) && doublestar.MatchUnvalidated(p.glob, whole)
		if filter.matchesIn(dir, name, false) != want || filter.selectsEvery(path.Ext(name)) && !want {
			t.Fatalf("%q matches %q in %q: want %v", glob, name, dir, want)
		}
		if want {
			matches++
		}
	}
	if matches < 1000 {
		t.Errorf("only %d patterns matched", matches)
	}
}
