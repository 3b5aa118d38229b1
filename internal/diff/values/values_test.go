package values

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func compareTexts(t *testing.T, parse func([]byte) (Document, error), before, after string) Difference {
	t.Helper()
	old, oldErr := parse([]byte(before))
	edited, editedErr := parse([]byte(after))
	if err := errors.Join(oldErr, editedErr); err != nil {
		t.Fatal(err)
	}
	difference, err := Compare(old, edited)
	if err != nil {
		t.Fatal(err)
	}
	return difference
}

func lines(d Difference) string {
	var all []string
	for _, c := range d.Changes {
		all = append(all, c.Path+": "+c.Old+" -> "+c.New)
	}
	return strings.Join(all, "; ")
}

func TestCompare(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"spelling", `{"a": 1.0, "b": "\u00e9", "c": 1e3}`, `{"a":1,"b":"é","c":1000}`, ""},
		{"every digit", `{"a":9007199254740993}`, `{"a":9007199254740992}`, "a: 9007199254740993 -> 9007199254740992"},
		{"the sign of zero", `{"a":0}`, `{"a":-0}`, "a: 0 -> -0"},
		{"a type", `{"a":"1","b":[]}`, `{"a":1,"b":{}}`, `a: "1" -> 1; b: [] -> {}`},
		{"null is a value", `{"a":null}`, `{"b":null}`, "a: null -> ; b:  -> null"},
		{"a row", `{"RowStruct":{"A":{"x":1}}}`, `{"RowStruct":{"B":{"x":2},"A":{"x":1}}}`, `B:  -> {"x":2}`},
		{"awkward keys", `{"a.b":{"":{"c d":1}}}`, `{"a.b":{"":{"c d":2}}}`, `"a.b".""."c d": 1 -> 2`},
		{"a key twice", `{"a":1,"a":2}`, `{"a":1,"a":3}`, "a: 2 -> 3"},
		{"an insertion among repeats", `[0,0,1,0,0]`, `[0,0,1,1,0,0]`, "[3]:  -> 1"},
		{"a colour whose parts shift", `[0,1,0,1]`, `[1,0,0,1]`, "[0]: 0 -> 1; [1]: 1 -> 0"},
		{"names that shift", `["a","b"]`, `["b","c"]`, `[0]: "a" -> ; [1]:  -> "c"`},
		{"an insertion beside an edit", `[{"id":1,"n":5}]`, `[{"id":2,"n":9},{"id":1,"n":6}]`, `[0]:  -> {"id":2,"n":9}; [1].n: 5 -> 6`},
		{
			"exports of the fmodel style, by name",
			`[{"Type":"T","Name":"A","Properties":{"x":1}}]`, `[{"Type":"T","Name":"B"},{"Type":"T","Name":"A","Properties":{"x":2}}]`,
			`B:  -> {"Type":"T","Name":"B"}; A.x: 1 -> 2`,
		},
	} {
		if got := lines(compareTexts(t, Parse, c.before, c.after)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAnotherOrderOfRowsIsNoChangeOfValues(t *testing.T) {
	if d := compareTexts(t, Parse, `{"a":1,"b":2}`, `{"b":2,"a":1}`); !d.Reordered || len(d.Changes) > 0 {
		t.Errorf("swapped: got %+v", d)
	}
	if d := compareTexts(t, Parse, `{"a":1,"b":2,"c":3}`, `{"x":0,"a":1,"c":3}`); d.Reordered {
		t.Error("an insertion and a removal count as another order")
	}
}

func TestCSVColumnsNest(t *testing.T) {
	const header = "$row,Cost.Price,Cost.Coin,Tags\r\n"
	got := lines(compareTexts(t, ParseCSV, header+`Axe,5,Gold,"[""a""]"`, header+"Bow,1,,[]\r\n"+`Axe,-5,Gold,"[""b"",""a""]"`))
	if want := `Bow:  -> {"Cost":{"Price":1},"Tags":[]}; Axe.Cost.Price: 5 -> -5; Axe.Tags[0]:  -> "b"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestProblem(t *testing.T) {
	for data, want := range map[string]string{
		"{\r\n \"$error\": \"a \\\"b\\\"\", \"$exports\": {}}": `a "b"`, "$error\r\n\"a, b\"\r\n": "a, b", "\"$error\"\ra\r": "a",
		`{"$exports": {"$error": "a"}}`: "", "$row,$error\nA,b\n": "", "": "",
	} {
		if got, found := Problem([]byte(data)); got != want || found != (want != "") {
			t.Errorf("%q: got %q", data, got)
		}
	}
}

func TestShapeOf(t *testing.T) {
	for data, want := range map[string]Shape{
		`{"RowStruct": {}}`:                                   {},
		`{"$exports": {"A": {"cut sh`:                         {Package: true},
		`{"$error": "no mappings", "$exports": {}}`:           {},
		`[{"Name": "T", "Rows": {}, "Type": "DataTable"}]`:    {FModel: true},
		`[{"Class": "C", "Name": "T", "Properties": {"cut sh`: {FModel: true},
		`[{"Name": "A", "Type": "B"}]`:                        {FModel: true, Package: true},
		`[{"Name": "of a game's own"}]`:                       {},
	} {
		if got := ShapeOf([]byte(data)); got != want {
			t.Errorf("%s: got %+v", data, got)
		}
	}
}

func TestLimits(t *testing.T) {
	deep := func(leaf string) string { return strings.Repeat("[", 5000) + leaf + strings.Repeat("]", 5000) }
	if d := compareTexts(t, Parse, deep("1"), deep("2")); len(d.Changes) != 1 || len(d.Changes[0].Steps) != maxDepth {
		t.Errorf("deep nesting gives %d changes", len(d.Changes))
	}
	full := comparison{Difference: Difference{Changes: make([]Change, maxChanges)}}
	if full.value("[1,2]", "[3,4]"); len(full.Changes) != maxChanges || full.Omitted != 2 {
		t.Errorf("%d changes kept and %d omitted", len(full.Changes), full.Omitted)
	}
}

// patched rebuilds the new array from the old one and the edits.
func patched(before, after []string, edits []edit) (result []string) {
	next := 0
	for _, e := range edits {
		for e.before >= 0 && next < e.before || e.before < 0 && len(result) < e.after {
			result, next = append(result, before[next]), next+1
		}
		if e.before >= 0 {
			next++
		}
		if e.after >= 0 {
			result = append(result, after[e.after])
		}
	}
	return append(result, before[next:]...)
}

func TestEditsTurnOneArrayIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 1))
	for round := range 2000 {
		length, kinds, made := random.IntN(30), 2+random.IntN(50), random.IntN(8)
		if round%500 == 0 { // past the search for the fewest
			length, kinds, made = 20_000, 1<<30, 6000
		}
		element := func() string { return fmt.Sprintf([]string{"%d", `{"a":0,"b":%d}`}[round/500%2], random.IntN(kinds)) }
		var before []string
		for range length {
			before = append(before, element())
		}
		after := slices.Clone(before)
		for range made {
			if at := random.IntN(len(after) + 1); at < len(after) && random.IntN(2) == 0 {
				after = slices.Delete(after, at, at+1)
			} else {
				after = slices.Insert(after, at, element())
			}
		}
		edits := findEdits(before, after)
		if len(edits) > made || !slices.Equal(patched(before, after, edits), after) {
			t.Fatalf("round %d: %d edits for %d made, from %.200s to %.200s", round, len(edits), made, fmt.Sprint(before), fmt.Sprint(after))
		}
	}
}

// meaning is a document as encoding/json reads it, with each number in one spelling.
func meaning(text string) (tokens []string) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for decoder.UseNumber(); ; {
		token, err := decoder.Token()
		if err != nil {
			return tokens
		}
		if number, isNumber := token.(json.Number); isNumber {
			token, _ = strconv.ParseFloat(string(number), 64)
		}
		tokens = append(tokens, fmt.Sprintf("%T %v", token, token))
	}
}

func FuzzCompare(f *testing.F) {
	f.Add([]byte(`{"RowStruct":{"A":{"x":[1,{"y":"\""}]}}}`), []byte(`{"RowStruct":{"B":null,"A":{"x":[2,1,{"y":1e3}]}}}`))
	f.Add([]byte(`[{"Type":"T","Name":"A","Rows":{"r":1}}]`), []byte(`[{"Type":"T","Name":"A","Outer":{"ObjectName":"O"}}]`))
	f.Add([]byte("$row,a.b,c\r\nA,1,[]\r\n"), []byte("$row,a.b,a\r\nA,x,{}\r\n"))
	f.Fuzz(func(t *testing.T, before, after []byte) {
		Problem(before)
		ShapeOf(before)
		for _, parse := range []func([]byte) (Document, error){Parse, ParseCSV} {
			old, oldErr := parse(bytes.Clone(before))
			edited, editedErr := parse(bytes.Clone(after))
			if oldErr != nil || editedErr != nil {
				continue
			}
			if sorted := old.Sorted(); !sorted.IsSorted() || len(sorted.text) != len(old.text) {
				t.Errorf("sorted, it is %s", sorted.text)
			}
			d, err := Compare(old, edited)
			if err == nil && len(d.Changes) == 0 && !d.Reordered {
				if missed := cmp.Diff(meaning(old.text), meaning(edited.text)); missed != "" {
					t.Errorf("a change was missed:\n%s", missed)
				}
			}
			for _, c := range d.Changes {
				if c.Old == c.New || c.Old != "" && !json.Valid([]byte(c.Old)) || c.New != "" && !json.Valid([]byte(c.New)) {
					t.Errorf("not a change between two values: %+v", c)
				}
			}
		}
	})
}
