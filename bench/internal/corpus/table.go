package corpus

import (
	"fmt"
	"path/filepath"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

// LongTable is the path of the JSON in a game that WriteTable makes.
const LongTable = "Bench/Content/DT_Items.json"

// WriteTable makes a game of one inventory table in dir, cooked as UE 4.27 does.
func WriteTable(dir string, rowCount int) error {
	rows := make([]assets.Row, rowCount)
	for i := range rows {
		subject, trait := subjects[i%len(subjects)], traits[i%len(traits)]
		rows[i] = assets.Row{Name: fmt.Sprintf("%s%s_%d", trait, subject, i+1), Fields: assets.Fields{
			{Name: "Title", Value: assets.Text{Key: fmt.Sprintf("%032X", i*7919), Source: fmt.Sprintf("%s %s no. %d", trait, subject, i)}},
			{Name: "Rarity", Value: assets.Enum{Type: "ERarity", Member: trait}},
			{Name: "Price", Value: assets.Int(i * 37 % 5000)},
			{Name: "Weight", Value: assets.Float(float32(i%997) / 7)},
			{Name: "bTradable", Value: assets.Bool(i%3 == 0)},
			{Name: "Tags", Value: assets.ArrayOf(assets.Name(subject), assets.Name(trait))},
			{Name: "Icon", Value: assets.SoftPath(assets.PathOf("/Game/Icons/T_" + subject))},
		}}
	}
	table := assets.DataTable("/Game/DT_Items", "ItemRow", rows)
	cooked := table.Write(assets.Format{Release: 427})
	return pack.Pak{}.Write(filepath.Join(dir, "pakchunk0.pak"),
		pack.File{Path: table.Path("Bench") + ".uasset", Data: cooked.Main},
		pack.File{Path: table.Path("Bench") + ".uexp", Data: cooked.Exports})
}
