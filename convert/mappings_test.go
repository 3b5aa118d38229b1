package convert

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/synth/assets"
)

var sword = assets.Fields{
	field("Price", assets.Int(200)), field("Title", assets.Str("Short")),
	field("Rarity", assets.Enum{Type: "ERarity", Member: "Epic", Number: 3}), field("Min", assets.Int(5)), field("Max", assets.Int(9)),
}

func usmapOf(data []byte) Options {
	return Options{Mappings: new(assets.NewFile("/home/someone/Game.usmap", data, nil))}
}

// mappedAs gives mappings in which the row struct has other fields.
func mappedAs(fields assets.Fields) Options {
	return usmapOf(assets.MappingsOf(table(row("A", fields...))).Write(4, assets.Stored))
}

func TestEveryVersionOfMappings(t *testing.T) {
	p := table(row("A", sword...))
	for version := range uint8(5) {
		for _, method := range []assets.Compression{assets.Stored, assets.Brotli, assets.Zstandard} {
			c, file := cook(t, unversionedFormat, usmapOf(assets.MappingsOf(p).Write(version, method)), p)
			wantJSON(t, at(t, decoded(t, c, file), "RowStruct", "A"),
				`{"Price": 200, "Title": "Short", "Rarity": {"class": "ERarity", "value": "ERarity::Epic"}, "Min": 5, "Max": 9}`)
		}
	}
}

func TestTheErrorSaysWhatIsWrongWithTheMappings(t *testing.T) {
	p := table(row("A", sword...))
	sound := assets.MappingsOf(p).Write(4, assets.Stored)
	newer := slices.Clone(sound)
	newer[2] = 5
	const absent, other, unreadable = "no mappings were given", "from another build", "newer format"
	for name, test := range map[string]struct {
		options Options
		want    []string
	}{
		"none":          {Options{}, []string{absent, "of the type Row", "--usmap"}},
		"newer":         {usmapOf(newer), []string{unreadable, "Game.usmap", "update uefs"}},
		"cut":           {usmapOf(sound[:len(sound)-3]), []string{"damaged", "Game.usmap", "--usmap"}},
		"another game":  {usmapOf(assets.MappingsOf().Write(4, assets.Stored)), []string{other, "lack the type Row", "--usmap"}},
		"field dropped": {mappedAs(sword[:4]), []string{other, "no field number 4", `row "A"`}},
		"field added":   {mappedAs(slices.Insert(slices.Clone(sword), 0, field("New", assets.Int64(0)))), []string{other}},
		"field widened": {mappedAs(append(slices.Clone(sword[:4]), field("Max", assets.Int64(0)))), []string{other, "Row.Max"}},
		"field shrunk":  {mappedAs(append(slices.Clone(sword[:4]), field("Max", assets.Byte(0)))), []string{other, "left over"}},
		"unknown type":  {mappedAs(append(slices.Clone(sword[:4]), field("Max", assets.Raw{Type: "Novel"}))), []string{other, "unknown type in Row.Max"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := assets.NewGame(unversionedFormat, p)
			text := problemOf(t, newConverter(t, g, test.options), g.File(p.Name))
			wantParts(t, text, test.want...)
			for _, cause := range []string{absent, other, unreadable, "/home"} {
				if strings.Contains(text, cause) && !slices.Contains(test.want, cause) {
					t.Errorf("%q also says %q", text, cause)
				}
			}
		})
	}
}

func TestWrongMappingsThatFitTheBytesAreFlagged(t *testing.T) {
	p := table(row("A", sword...))
	for want, fields := range map[string]assets.Fields{
		"do not store Row.Max":           slices.Insert(slices.Clone(sword), 4, field("Middle", assets.Int(0))),
		"Row.Price holds a float too sm": append(assets.Fields{field("Price", assets.Float(0))}, sword[1:]...),
	} {
		c, file := cook(t, unversionedFormat, mappedAs(fields), p)
		wantParts(t, string(at(t, decoded(t, c, file), "$warning")), want, "another build")
	}

	// A field that is never saved is no sign, unless it could hold the last value.
	c, file := cook(t, unversionedFormat, Options{}, table(row("A", field("N", assets.Int(1)), field("Cache", assets.Unsaved{Value: assets.Str("")}))))
	wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"N": 1}}}`)

	item := assets.Asset("/Game/Item", "Item", assets.Fields{field("N", assets.Int(1))}, []byte{0})
	item.Exports[0].Parent = "DataAsset"
	c, file = cook(t, unversionedFormat, Options{}, item, assets.Asset("/Game/Base", "/Script/Engine.DataAsset", nil, nil))
	wantParts(t, string(decoded(t, c, file)), `"$warning": "bytes follow`)
}

func TestOneExportThatDoesNotFitCastsDoubtOnTheRest(t *testing.T) {
	p := assets.Package{Name: "/Game/A", Exports: []assets.Export{
		{Name: "A", Class: "Row", Properties: sword}, {Name: "B", Class: "Row", Properties: sword[:1]},
	}}
	c, file := cook(t, unversionedFormat, mappedAs(sword[:4]), p)
	data := decoded(t, c, file)
	wantParts(t, string(at(t, data, "$exports", "A", "$error")), "do not fit")
	wantParts(t, string(at(t, data, "$warning")), "may be misread")
}

func TestAnEnumValueThatTheMappingsLack(t *testing.T) {
	c, file := cook(t, unversionedFormat, mappedAs(sword[2:3]), table(row("A", field("Rarity", assets.Enum{Type: "ERarity", Number: 200}))))
	wantJSON(t, at(t, decoded(t, c, file), "RowStruct", "A"), `{"Rarity": {"class": "ERarity", "value": 200}}`)
}

func TestBadMappingsCostNoTaggedTable(t *testing.T) {
	var warnings []error
	options := usmapOf([]byte("not mappings"))
	options.Warn = func(err error) { warnings = append(warnings, err) }
	c, file := cook(t, mk1Format, options, table(row("A", field("M", mapOf([]assets.Byte{1}, assets.Int(2))))))
	for range 2 {
		wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"M": {"1": 2}}}}`)
	}
	if len(warnings) != 1 {
		t.Fatalf("the warnings are %v, want one", warnings)
	}
	wantParts(t, warnings[0].Error(), "Game.usmap", "no .usmap")
}

// The header of a list changes its form at 8, 16 and 127 values.
func TestLongUnversionedLists(t *testing.T) {
	for _, count := range []int{8, 9, 16, 17, 33, 127, 128, 300} {
		var fields assets.Fields
		var want []string
		for i := range 200 {
			fields = append(fields, field(fmt.Sprint("Gap", i), assets.Unsaved{Value: assets.Int(0)}))
		}
		for i := range count {
			fields, want = append(fields, field(fmt.Sprint("F", i), assets.Int(i%3))), append(want, fmt.Sprintf(`"F%d": %d`, i, i%3))
		}
		wantJSON(t, rowJSON(t, unversionedFormat, fields...), "{"+strings.Join(want, ",")+"}")
	}
}

func TestADocumentIsAsNewAsItsNewestInput(t *testing.T) {
	p := table(row("A", field("T", assets.TableText{Table: "/Game/ST.ST", Key: "K"})))
	texts := assets.StringTable("/Game/ST", "N", []assets.Entry{{Key: "K", Text: "Sword"}})
	late := time.Unix(2000, 0)
	for _, newest := range []string{p.Name, texts.Name, "mappings", "locres"} {
		g := assets.NewGame(unversionedFormat, p, texts)
		g.Locres["de"] = []File{assets.NewFile("de.locres", assets.Locres(3), nil)}
		for id, f := range g.Packages {
			if f.Key == g.File(newest).Key {
				f.ModTime = late
				g.Packages[id] = f
			}
		}
		if other := map[string]*File{"mappings": &g.Mappings, "locres": &g.Locres["de"][0]}[newest]; other != nil {
			other.ModTime = late
		}
		c := newConverter(t, g, Options{Mappings: &g.Mappings, Lang: "de"})
		for range 2 { // the second time, all is cached
			if document, err := c.JSON(g.File(p.Name)); err != nil || !document.ModTime.Equal(late) {
				t.Errorf("with %s the newest, the time is %v (%v)", newest, document.ModTime, err)
			}
		}
	}
}
