package convert

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

func open58(t testing.TB, cook string) *assettest.Game {
	t.Helper()
	return assettest.OpenSet(t, "5.8 "+cook)
}

func mappings58(t testing.TB, method string) *File {
	t.Helper()
	return new(assets.NewFile("5.8.usmap", fixture.Read(t, "ue5.8/Mappings/CUE4ParseFixtures-"+method+".usmap"), nil))
}

// optionsFor gives mappings only to the cook that needs them.
func optionsFor(t testing.TB, cook string) Options {
	t.Helper()
	if cook == "tagged" {
		return Options{}
	}
	return Options{Mappings: mappings58(t, "Uncompressed")}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newConverter(t testing.TB, r Resolver, options Options) *Converter {
	t.Helper()
	c, err := New(r, options)
	must(t, err)
	return c
}

// decoded returns the JSON of an asset that must decode.
func decoded(t testing.TB, c *Converter, f File) []byte {
	t.Helper()
	document, err := c.JSON(f)
	must(t, err)
	must(t, document.Problem)
	return document.Data
}

// problemOf returns the text of the $error of an asset that must not decode.
func problemOf(t testing.TB, c *Converter, f File) string {
	t.Helper()
	document, err := c.JSON(f)
	must(t, err)
	if document.Problem == nil {
		t.Fatalf("it decoded:\n%.2000s", document.Data)
	}
	var text string
	must(t, json.Unmarshal(at(t, document.Data, "$error"), &text))
	if text != document.Problem.Error() {
		t.Errorf("$error is %q, but the problem is %q", text, document.Problem)
	}
	return text
}

func wantParts(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%.1000q lacks %q", text, part)
		}
	}
}

// at follows keys into JSON.
func at(t testing.TB, data []byte, keys ...string) []byte {
	t.Helper()
	for _, key := range keys {
		var object map[string]json.RawMessage
		must(t, json.Unmarshal(data, &object))
		if object[key] == nil {
			t.Fatalf("no key %q in %.2000s", key, data)
		}
		data = object[key]
	}
	return data
}

// wantJSON compares all but white space: the order of keys, and numbers as text.
func wantJSON(t testing.TB, got []byte, want string) {
	t.Helper()
	lines := func(data []byte) []string {
		var out bytes.Buffer
		if err := json.Indent(&out, bytes.TrimSpace(data), "", " "); err != nil {
			t.Fatalf("%v in %.2000s", err, data)
		}
		return strings.Split(out.String(), "\n")
	}
	if diff := cmp.Diff(lines([]byte(want)), lines(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// cook makes a game of packages, and a converter that has its mappings if the
// format needs them. It returns the first package's file.
func cook(t testing.TB, f assets.Format, options Options, packages ...assets.Package) (*Converter, File) {
	t.Helper()
	g := assets.NewGame(f, packages...)
	if f.Unversioned && options.Mappings == nil {
		options.Mappings = &g.Mappings
	}
	return newConverter(t, g, options), g.File(packages[0].Name)
}

func eachFormat(t *testing.T, wanted func(assets.Format) bool, test func(*testing.T, assets.Format)) {
	t.Helper()
	for _, f := range assets.Formats() {
		if wanted(f) {
			t.Run(f.String(), func(t *testing.T) { test(t, f) })
		}
	}
}

func anyFormat(assets.Format) bool { return true }
func tagged(f assets.Format) bool  { return !f.Unversioned }

var (
	mk1Format         = assets.Format{Release: 427, Zen: true}
	unversionedFormat = assets.Format{Release: 505, Zen: true, Unversioned: true}
)

func field(name string, v assets.Value) assets.Field { return assets.Field{Name: name, Value: v} }

func row(name string, fields ...assets.Field) assets.Row {
	return assets.Row{Name: name, Fields: fields}
}

func structOf(name string, fields ...assets.Field) assets.Struct {
	return assets.Struct{Type: name, Fields: fields}
}

func table(rows ...assets.Row) assets.Package { return assets.DataTable("/Game/DT", "Row", rows) }

// rowJSON returns the JSON of the one row of a table.
func rowJSON(t testing.TB, f assets.Format, fields ...assets.Field) []byte {
	t.Helper()
	c, file := cook(t, f, Options{}, table(row("A", fields...)))
	return at(t, decoded(t, c, file), "RowStruct", "A")
}
