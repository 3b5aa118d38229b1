package convert

import (
	"bytes"
	"encoding/csv"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/synth/assets"
)

// wantCSV reads a document with the standard library's reader.
func wantCSV(t *testing.T, c *Converter, f File, want ...[]string) []byte {
	t.Helper()
	document, err := c.CSV(f)
	must(t, err)
	text, marked := bytes.CutPrefix(document.Data, []byte("\xEF\xBB\xBF"))
	if !marked || !bytes.HasSuffix(text, []byte("\r\n")) {
		t.Errorf("%q lacks its byte order mark or its last line end", document.Data)
	}
	got, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	return text
}

func cells(line string) []string { return strings.Split(line, "|") }

func TestCSVOfTheEngine(t *testing.T) {
	for _, cook := range cooks {
		g := open58(t, cook)
		wantCSV(t, newConverter(t, g, optionsFor(t, cook)), g.Find(t, "DT_AllProperties"),
			cells("$row|Number|LargeNumber|Message|Kind|Nested.Marker|Nested.Label|Nested.Position.X|Nested.Position.Y|Nested.Position.Z|Nested.Samples|Nested.bEnabled|Values"),
			cells("Alpha|305419896|1234605616436508552|Alpha_CUE4Parse_日本語_äöü|EFixtureEnum::Alpha|101|NestedAlpha|1.25|-2.5|3.75|[0.125,-2.5,99.75]|true|[11,22,33,44]"),
			cells("Beta|-202020|-9007199254740991|Beta_ß_水_🚀|EFixtureEnum::Beta|-202|NestedBeta|-10|20|-30|[0.125,-2.5,99.75]|false|[-7,0,7,2147483647]"),
			cells("Defaults|0|0||EFixtureEnum::None|0||0|0|0|[]|false|[]"))
	}
}

func TestCSVKeepsFormulasAsText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1+1": "'-1+1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "'\t=1", "\rx": "'\rx", " \n=1": "' \n=1", "＝1": "'＝1",
		"-": "'-", "-12.5": "-12.5", "a=1": "a=1", "say \"a, b\";\nc": "say \"a, b\";\nc",
	} {
		c, file := cook(t, mk1Format, Options{}, table(row(text, field(text, assets.Str(text)), field("T", assets.Text{Key: "K", Source: text}))))
		wantCSV(t, c, file, []string{"$row", want, "T"}, []string{want, want, want})
	}
	c, file := cook(t, mk1Format, Options{}, table(row("A", field("I", assets.Int(-5)), field("F", assets.Float(-1e-9)), field("N", assets.Float(math.Inf(-1))))))
	if text := wantCSV(t, c, file, cells("$row|I|F|N"), cells("A|-5|-1e-09|'-Infinity")); bytes.Contains(text, []byte(`"`)) {
		t.Errorf("numbers are quoted in %q", text)
	}
}

func TestCSVColumnsAreThoseOfAllRows(t *testing.T) {
	c, file := cook(t, mk1Format, Options{}, table(
		row("A", field("S", structOf("S", field("X", assets.Int(1)))), field("S.X", assets.Color(0xFF010203)), field("O", assets.Object(""))),
		row("A", field("S", structOf("S", field("Y", assets.Fixed{assets.Int(2), assets.Int(3)}))), field("M", mapOf([]assets.Name{"K"}, assets.Str("v")))),
		row("B", field("S", assets.Raw{Struct: "S", Data: []byte{9}})),
	))
	wantCSV(t, c, file, cells("$row|S|S.X|S.Y|S.X#2|O|M"), cells("A||1||#010203ff||"), cells(`A#2|||[2,3]|||{"K":"v"}`),
		cells(`B|{"$undecoded":"StructProperty","$struct":"S","hex":"09"}|||||`))

	c, file = cook(t, mk1Format, Options{}, table())
	wantCSV(t, c, file, cells("$row"))
}

func TestCSVShowsTheLabelsOfBlueprintEnums(t *testing.T) {
	c, file := cook(t, unversionedFormat, Options{}, blueprintGame()...)
	document, err := c.CSV(file)
	must(t, err)
	wantParts(t, string(document.Data), "$row,unit price,inner.rarity,", "\r\nA,200,Rare,")
}

func TestCSVOfATableThatDoesNotDecode(t *testing.T) {
	g := assets.NewGame(unversionedFormat, table(row("A", sword...)))
	c := newConverter(t, g, Options{})
	document, err := c.CSV(g.File("/Game/DT"))
	if err != nil || document.Problem == nil {
		t.Fatalf("got %q, %v", document.Data, err)
	}
	wantCSV(t, c, g.File("/Game/DT"), cells("$error"), []string{document.Problem.Error()})
}
