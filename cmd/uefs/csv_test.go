//go:build linux

package main

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

func TestCSVOfAMountAgreesWithTheCommunitysJSON(t *testing.T) {
	mount := newUser(t).mount(mk1(t, "--csv")...)
	sheets := slices.DeleteFunc(pathsIn(t, mount+"/"+mk1Inventory), func(name string) bool { return !strings.HasSuffix(name, ".csv") })
	equal(t, "sheets", sheets, []string{"SubZero_Fatalities.csv", "SubZero_Gear.csv", "SubZero_Skins.csv"})

	records, err := csv.NewReader(strings.NewReader(readFile(t, mount+"/"+mk1Inventory+"SubZero_Gear.csv"))).ReadAll()
	must(t, err)
	expected := parseJSON[struct {
		RowStruct map[string]struct {
			Title, Tags        []string
			BuyPriceDefinition struct{ PricePerItem json.Number }
		}
	}](t, string(fixture.Read(t, "mk1-shaped/expected/SubZero_Gear.json"))).RowStruct
	equal(t, "rows", len(records)-1, len(expected))
	for _, record := range records[1:] {
		cell, row := func(column string) string { return record[slices.Index(records[0], column)] }, expected[record[0]]
		equal(t, record[0]+" title", cell("Title"), row.Title[2])
		equal(t, record[0]+" tags", parseJSON[[]string](t, cell("Tags")), row.Tags)
		equal(t, record[0]+" price", cell("BuyPriceDefinition.PricePerItem"), row.BuyPriceDefinition.PricePerItem.String())
	}
}

func TestCSVIsSafeToOpenInASpreadsheet(t *testing.T) {
	u := newUser(t)
	u.cookBuild("game", zen427, assets.DataTable("/Game/T", "Loot", []assets.Row{
		loot{"Axe", -5, `=HYPERLINK("x")`, lootStats{1, "two\nlines, größer", true}, []int32{-1, 2}, nil, map[string]int32{"Shop": 3}}.row(),
		loot{"@Bow", 0, "-1+2", lootStats{-7, "+5", false}, nil, []lootStats{{Label: "=1"}}, nil}.row(),
	}))
	equal(t, "T.csv", u.uefs("cat", "--csv", "game", "T.csv").exits(0).stdout, "\uFEFF"+strings.Join([]string{
		"$row,Price,Title,Stats.Level,Stats.Label,Stats.Rare,Sizes,Drops,Stock",
		`Axe,-5,"'=HYPERLINK(""x"")",1,"two` + "\n" + `lines, größer",true,"[-1,2]",[],"{""Shop"":3}"`,
		`'@Bow,0,'-1+2,-7,'+5,false,[],"[{""Level"":0,""Label"":""=1"",""Rare"":false}]",{}`,
		"",
	}, "\r\n"))
}
