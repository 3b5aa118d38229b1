package convert

import (
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

func TestThePlainStyle(t *testing.T) {
	rare := assets.ByteEnum{Type: "/Game/E_Rarity.E_Rarity", Member: "NewEnumerator1", Number: 1}
	title := assets.Text{Namespace: "N", Key: "K", Source: "=Sword"}
	fields := assets.Fields{
		field("Title", title), field("Empty", assets.Text{}), field("Shared", assets.TableText{Table: "/Game/ST.ST", Key: "K"}),
		field("Absent", assets.TableText{Table: "/Game/No.No", Key: "K"}), sword[2], field("Label", rare),
		field("ByLabel", mapOf([]assets.ByteEnum{rare}, title)), field("Inner", structOf("Inner", field("Texts", assets.ArrayOf(title)))),
	}
	c, file := cook(t, assets.Format{Release: 505}, Options{Style: plain}, table(row("A", fields...)),
		assets.StringTable("/Game/ST", "N", []assets.Entry{{Key: "K", Text: "Shield"}}), assets.BlueprintEnum("/Game/E_Rarity", "Common", "Rare"))
	const rows = `{"A": {"Title": "=Sword", "Empty": "", "Shared": "Shield", "Absent": {"$unresolved": "/Game/No.No", "$key": "K"},
		"Rarity": "ERarity::Epic", "Label": "Rare", "ByLabel": {"Rare": "=Sword"}, "Inner": {"Texts": ["=Sword"]}}}`
	wantJSON(t, decoded(t, c, file), `{"RowStruct": `+rows+`}`)
	export, err := c.ExportJSON(file, 0)
	must(t, err)
	wantJSON(t, at(t, export.Data, "$properties", "RowStruct"), rows)
}

func TestThePlainStyleOnATableOfTheEngine(t *testing.T) {
	for _, cook := range cooks {
		g, options := open58(t, cook), optionsFor(t, cook)
		options.Style = plain
		wantJSON(t, at(t, decoded(t, newConverter(t, g, options), g.Find(t, "DT_AllProperties")), "RowStruct", "Alpha", "Kind"), `"EFixtureEnum::Alpha"`)
	}
}
