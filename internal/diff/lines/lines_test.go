package lines

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func show(d Difference) (shown []string) {
	for _, h := range d.Hunks {
		shown = append(shown, "@"+h.Section)
		for _, l := range h.Lines {
			shown = append(shown, fmt.Sprintf("%d %d %s", l.Old, l.New, l.Text))
		}
	}
	return shown
}

func TestHunks(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		want                []string
	}{
		{"line ends", "a\r\n\r\nb\rc", "a\n\nb\nc\n", nil},
		{"from nothing", "", "a\n", []string{"@", "0 1 a"}},
		{
			"context stays in its section", "[A]\nx=1\n\n[B]\ny=1\n[C]\nz=1\n", "[A]\nx=1\n\n[B]\ny=2\n[C]\nz=1\n",
			[]string{"@[B]", "4 4 [B]", "5 0 y=1", "0 5 y=2"},
		},
		{
			"a line does not match one of another section", "[A]\nx=1\n[B]\n", "[A]\n[B]\nx=1\n",
			[]string{"@[A]", "1 1 [A]", "2 0 x=1", "@[B]", "3 2 [B]", "0 3 x=1"},
		},
		{
			"near changes share a hunk", "a\n1\n2\n3\n4\nb\n5\n6\n7\n8\n9\nc\n", "1\n2\n3\n4\n5\n6\n7\n8\n9\n",
			[]string{"@", "1 0 a", "2 1 1", "3 2 2", "4 3 3", "5 4 4", "6 0 b", "7 5 5", "8 6 6", "@", "10 8 8", "11 9 9", "12 0 c"},
		},
	} {
		if diff := cmp.Diff(c.want, show(Compare(c.before, c.after, INIHeading))); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

// checkPatch fails unless the two texts are equal without their changed lines,
// and each line of a hunk is where it says.
func checkPatch(t *testing.T, before, after string) (changes int) {
	t.Helper()
	var texts [2][]string
	for side, text := range []string{before, after} {
		for l := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
			texts[side] = append(texts[side], strings.TrimSuffix(l, "\n"))
		}
	}
	const gone = "\n"
	for _, h := range Compare(before, after, INIHeading).Hunks {
		for _, l := range h.Lines {
			for side, number := range []int{l.Old, l.New} {
				if number != 0 && texts[side][number-1] != l.Text {
					t.Fatalf("%+v is not a line of side %d, or is given twice", l, side)
				}
				if number != 0 && l.IsChange() {
					texts[side][number-1] = gone
					changes++
				}
			}
		}
	}
	isGone := func(l string) bool { return l == gone }
	if !slices.Equal(slices.DeleteFunc(texts[0], isGone), slices.DeleteFunc(texts[1], isGone)) {
		t.Fatalf("the hunks do not turn %q into %q", before, after)
	}
	return changes
}

func TestManyEditsAreEachFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var before, after strings.Builder
	edits := 0
	for i := range 30_000 {
		text := "line " + strconv.Itoa(i) + "\n"
		before.WriteString(text)
		if random.IntN(10) == 0 {
			text = "new " + text
			edits++
		}
		after.WriteString(text)
	}
	if got := checkPatch(t, before.String(), after.String()); got != 2*edits {
		t.Errorf("%d changed lines for %d edits", got, edits)
	}
}

func TestChangesPastTheLimitAreCounted(t *testing.T) {
	d := Compare("", strings.Repeat("a\n", maxChanges+5), nil)
	if len(d.Hunks[0].Lines) != maxChanges || d.Omitted != 5 {
		t.Errorf("%d lines and %d omitted", len(d.Hunks[0].Lines), d.Omitted)
	}
}

func TestIsText(t *testing.T) {
	for data, want := range map[string]bool{"": true, "Имя=Меч\r\n": true, "Name=Caf\xe9\n": true, "a\x00b": false, "\x9e\xc1\x83*": false} {
		if IsText([]byte(data)) != want {
			t.Errorf("%q: want %v", data, want)
		}
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("[A]\na\r\n\n[B]\nb\nb\n", "a\n[B]\n\rb\n[A]\nb")
	f.Fuzz(func(t *testing.T, before, after string) { checkPatch(t, before, after) })
}
