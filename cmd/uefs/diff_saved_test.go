//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/uefs/uefs/internal/synth/assets"
)

func inUTF16(text string) string {
	encoded := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

// cookShop writes a build of a table whose rows and fields are not in order, and of another asset.
func (u *user) cookShop(build string, price assets.Int) {
	row := func(name string, price assets.Int) assets.Row {
		return assets.Row{Name: name, Fields: assets.Fields{
			{Name: "Title", Value: assets.Str("Épée, " + name)}, {Name: "bRare", Value: assets.Bool(price > 100)},
			{Name: "Cost", Value: assets.Struct{Type: "Cost", Fields: assets.Fields{{Name: "Price", Value: price}, {Name: "Discount", Value: assets.Float(0.25)}}}},
		}}
	}
	u.cookBuild(build, legacy427, assets.DataTable("/Game/T", "Item", []assets.Row{row("Sword", price), row("Axe", 5)}),
		assets.Asset("/Game/Shop", "Shop", assets.Fields{{Name: "Owner", Value: assets.Str("Ada")}, {Name: "Gold", Value: assets.Int(7)}}, nil))
}

func TestDiffSeesThroughResavedJSONOfEveryShape(t *testing.T) {
	u := newUser(t)
	u.needs("jq")
	u.cookShop("old", 200)
	u.cookShop("new", 160)
	for _, flags := range []string{"--json-for=tables", "--json-for=all", "--json-style=fmodel", "--json-style=fmodel --json-for=all"} {
		must(t, os.RemoveAll(u.path("saved")))
		u.uefs(append(strings.Fields("extract "+flags), "old", "saved", "*.json")...).exits(0)
		files, _ := filepath.Glob(u.path("saved/G/Content/*.json"))
		for _, file := range files {
			writeFile(t, file, inUTF16(u.shell(`jq -S . "$1"`, file).exits(0).stdout))
		}
		u.uefs("diff", "saved", "old").exits(diffSame).prints()
		u.uefs("diff", "saved", "new").exits(diffDifferent).prints("changed: G/Content/T.json", "  Sword.Cost.Price: 200 -> 160")
	}
}

func TestDiffOfSavedJSONMindsOnlyTheOrderOfRows(t *testing.T) {
	u := newUser(t)
	u.needs("jq")
	u.cookShop("game", 200)
	resave := func(edit string) result {
		table := u.shell(`uefs cat game T.json | jq "def turn: to_entries | reverse | from_entries; $1"`, edit).exits(0).stdout
		writeFile(t, u.path("saved/G/Content/T.json"), table)
		return u.uefs("diff", "saved", "game")
	}
	resave(`.RowStruct |= (turn | map_values(turn))`).exits(diffSame).prints()
	resave(`.RowStruct |= turn`).exits(diffDifferent).prints("changed: G/Content/T.json", "  (rows or fields are in another order)")
}

func TestDiffSeesThroughASpreadsheetsCSV(t *testing.T) {
	u := newUser(t)
	u.cookShop("old", 200)
	u.cookShop("new", 160)
	for _, sheet := range []string{
		"$row,Title,bRare,Cost.Price,Cost.Discount\rSword,\"Épée, Sword\",TRUE,200,0.25\rAxe,\"Épée, Axe\",FALSE,5,0.25\r",
		"\uFEFFsep=;\r\n$row;Cost.Discount;Title;Cost.Price;bRare;\r\nAxe;0,25;Épée, Axe;5;False;\r\n;;;;;\r\nSword;2,5E-01;Épée, Sword;200;True;\r\n",
		"Our prices\n\nTitle, $row ,bRare,Cost.Price,Cost.Discount\n\"Épée, Sword\",Sword,true,200,0.25\n  \n\"Épée, Axe\",Axe,false,5,0.25",
		inUTF16("\"$row\"\tTitle\tbRare\tCost.Price\tCost.Discount\nSword\tÉpée, Sword\ttrue\t200\t0.250\nAxe\tÉpée, Axe\tfalse\t5\t0.25"),
	} {
		writeFile(t, u.path("saved/G/Content/T.csv"), sheet)
		u.uefs("diff", "saved", "old").exits(diffSame).prints()
		u.uefs("diff", "saved", "new").exits(diffDifferent).prints("changed: G/Content/T.csv", "  Sword.Cost.Price: 200 -> 160")
	}
	writeFile(t, u.path("saved/G/Content/T.csv"), "$row,Title\nSword,\xC9p\xE9e\n")
	contains(t, u.uefs("diff", "saved", "old").exits(diffTrouble).stdout, "not compared: G/Content/T.csv", "CSV UTF-8")
}
