package corpus

import (
	"fmt"
	"path/filepath"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

// writePak makes a game of some packages in dir, cooked as UE 4.27 does.
func writePak(dir string, packages ...assets.Package) error {
	var files []pack.File
	for _, p := range packages {
		cooked := p.Write(assets.Format{Release: 427})
		files = append(files,
			pack.File{Path: p.Path("Bench") + ".uasset", Data: cooked.Main},
			pack.File{Path: p.Path("Bench") + ".uexp", Data: cooked.Exports})
	}
	return pack.Pak{}.Write(filepath.Join(dir, "pakchunk0.pak"), files...)
}

// WriteSharedTexts makes a game of tables that each use one text of one StringTable.
func WriteSharedTexts(dir string, tables, texts int) error {
	const stringTable = "/Game/ST_Texts"
	entries := make([]assets.Entry, texts)
	for i := range entries {
		entries[i] = assets.Entry{Key: fmt.Sprint("Text_", i), Text: fmt.Sprintf("%s %s no. %d", traits[i%len(traits)], subjects[i%len(subjects)], i)}
	}
	packages := []assets.Package{assets.StringTable(stringTable, "Texts", entries)}
	for i := range tables {
		title := assets.TableText{Table: assets.PathOf(stringTable), Key: entries[i%texts].Key}
		packages = append(packages, assets.DataTable(fmt.Sprint("/Game/DT_", i), "TextRow",
			[]assets.Row{{Name: "Only", Fields: assets.Fields{{Name: "Title", Value: title}}}}))
	}
	return writePak(dir, packages...)
}

// WriteLevel makes a game of one package that holds many actors.
func WriteLevel(dir string, actors int) error {
	level := assets.Asset("/Game/Level", "/Script/Engine.Level", nil, nil)
	for i := range actors {
		level.Exports = append(level.Exports, assets.Export{
			Name: fmt.Sprint(subjects[i%len(subjects)], "_", i), Class: "/Script/Engine.StaticMeshActor", Outer: "Level",
			Properties: assets.Fields{{Name: "Location", Value: assets.Vector{float64(i), 0, 100}}},
		})
	}
	return writePak(dir, level)
}
