package convert

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
)

var cooks = []string{"tagged", "unversioned"}

// wantTables takes the name and Kind of each table.
func wantTables(t *testing.T, g *assettest.Game, c *Converter, want ...string) {
	t.Helper()
	var got []string
	for _, f := range g.Packages {
		kind, err := c.Classify(f)
		if must(t, err); kind != KindOther {
			got = append(got, fmt.Sprint(strings.TrimSuffix(path.Base(f.Path), ".uasset"), ":", kind))
		}
	}
	if slices.Sort(got); !slices.Equal(slices.Compact(got), want) {
		t.Errorf("the tables are %q, want %q", got, want)
	}
}

func TestMK1ShapedMatchesTheCommunityTool(t *testing.T) {
	g := assettest.OpenSet(t, "mk1-shaped")
	c := newConverter(t, g, Options{})
	wantTables(t, g, c, "SubZero_Fatalities:1", "SubZero_Gear:1", "SubZero_Skins:1")
	for _, name := range []string{"SubZero_Fatalities", "SubZero_Gear", "SubZero_Skins"} {
		wantJSON(t, decoded(t, c, g.Find(t, name)), string(fixture.Read(t, "mk1-shaped/expected/"+name+".json")))
	}
}

func TestTablesWithNoGlobalContainer(t *testing.T) {
	g := assettest.OpenSet(t, "4.27 tables")
	c := newConverter(t, g, Options{})
	wantTables(t, g, c, "DT_BattleBP:1", "DT_CriticalLS:1", "DT_SpeedRacer:1")
	wantJSON(t, at(t, decoded(t, c, g.Find(t, "DT_CriticalLS")), "RowStruct", "Makoto"), `{"CharaID": 0, "FaceID": 0, "ClothID": 0,
		"Pose": "/Game/Xrd777/Battle/Critical/LS_Btl_Critical_Pc01.LS_Btl_Critical_Pc01", "EyeAnim": false, "MouthAnim": false, "InBetween": 0}`)
	for _, name := range []string{"DT_BattleBP", "DT_CriticalLS", "DT_SpeedRacer"} {
		var rows map[string]json.RawMessage
		if must(t, json.Unmarshal(at(t, decoded(t, c, g.Find(t, name)), "RowStruct"), &rows)); len(rows) != 8 {
			t.Errorf("%s has %d rows, want 8", name, len(rows))
		}
	}
}

func TestTheSameTableFromEveryCook(t *testing.T) {
	g := open58(t, "tagged")
	want := decoded(t, newConverter(t, g, Options{}), g.Find(t, "DT_AllProperties"))
	for _, cook := range cooks {
		for form, g := range map[string]*assettest.Game{"IoStore": open58(t, cook), "pak": open58(t, cook+" pak")} {
			if got := decoded(t, newConverter(t, g, optionsFor(t, cook)), g.Find(t, "DT_AllProperties")); !bytes.Equal(got, want) {
				t.Errorf("%s %s gives other bytes:\n%s", cook, form, got)
			}
		}
	}
}

func TestMappingsInEveryCompression(t *testing.T) {
	g := open58(t, "unversioned")
	for _, method := range []string{"Brotli", "Oodle", "Zstandard"} {
		c := newConverter(t, g, Options{Mappings: mappings58(t, method)})
		wantJSON(t, at(t, decoded(t, c, g.Find(t, "DT_AllProperties")), "RowStruct", "Alpha"), rowAlpha)
	}
}

func TestUnversionedTableOfTheEngineWithNoMappings(t *testing.T) {
	for _, set := range []string{"unversioned", "unversioned pak"} {
		g := open58(t, set)
		wantParts(t, problemOf(t, newConverter(t, g, Options{}), g.Find(t, "DT_AllProperties")), "no mappings were given", "FixtureTableRow", "--usmap")
	}
}

func TestLegacyTableOfAMod(t *testing.T) {
	g := assettest.OpenSet(t, "4.27 pak")
	c := newConverter(t, g, Options{})
	wantTables(t, g, c, "HighlighRichtText:1")
	var rows map[string]map[string]json.RawMessage
	must(t, json.Unmarshal(at(t, decoded(t, c, g.Find(t, "HighlighRichtText")), "RowStruct"), &rows))
	if len(rows) != 2 || rows["Default"]["TextStyle"] == nil {
		t.Errorf("the rows are %s", rows)
	}
}

// A tally counts the exports that are no tables.
type tally struct{ exports, whole int }

func tallyPackages(t *testing.T, g *assettest.Game, options Options) (sum tally) {
	t.Helper()
	c := newConverter(t, g, options)
	options.Style = FModel
	fmodel := newConverter(t, g, options)
	for _, f := range g.Packages {
		if document, err := fmodel.JSON(f); err != nil || !json.Valid(document.Data) {
			t.Errorf("%s gives no JSON in the fmodel style: %v", f.Path, err)
		}
		document, err := c.JSON(f)
		must(t, err)
		var parsed struct {
			Exports map[string]json.RawMessage `json:"$exports"`
		}
		must(t, json.Unmarshal(document.Data, &parsed))
		kind, _ := c.Classify(f)
		if kind != KindOther && !isWhole(document.Data) || kind == KindOther && parsed.Exports == nil {
			t.Errorf("%s does not decode: %.500s", f.Path, document.Data)
		}
		for _, data := range parsed.Exports {
			if sum.exports++; isWhole(data) && document.Problem == nil {
				sum.whole++
			}
		}
	}
	return sum
}

func isWhole(data []byte) bool {
	return !bytes.Contains(data, []byte(`"$undecoded"`)) && !bytes.Contains(data, []byte(`"$error"`))
}

// These figures are those of docs/evidence.md. The sets that they leave out are
// unversioned, with no mappings to be had.
var wholeExports = map[string]tally{
	"5.8 tagged": {634, 631}, "5.8 unversioned": {634, 627}, "5.8 tagged pak": {9, 9}, "5.8 unversioned pak": {9, 9},
	"5.8 patch": {3, 3}, "5.8 patch pak": {3, 3}, "5.8 android": {10, 10}, "mk1-shaped": {1, 1},
	"4.27 tables": {359, 359}, "4.27 pak": {2131, 2131}, "4.27 android": {80, 80},
}

func TestEveryPackageGivesJSON(t *testing.T) {
	for _, set := range assettest.Sets {
		t.Run(set.Name, func(t *testing.T) {
			var options Options
			if strings.HasPrefix(set.Name, "5.8") && !strings.Contains(set.Name, " tagged") {
				options = optionsFor(t, "unversioned")
			}
			got, want := tallyPackages(t, assettest.OpenSet(t, set.Name), options), wholeExports[set.Name]
			if got.exports == 0 || got != want && want.whole+got.whole > 0 {
				t.Errorf("%d of %d exports decode fully, want %d of %d", got.whole, got.exports, want.whole, want.exports)
			}
		})
	}
}
