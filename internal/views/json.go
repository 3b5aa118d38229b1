package views

import (
	"context"
	"slices"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// The values of JSONFor.
const (
	JSONForTables = "tables"
	JSONForAll    = "all"
	JSONForNone   = "none"
)

// The values of JSONStyle.
const (
	StyleRows   = "rows"
	StyleFModel = "fmodel"
	StylePlain  = "plain"
)

// The suffixes of the files that hold an asset's values.
const (
	JSONSuffix = ".json"
	CSVSuffix  = ".csv"
)

var (
	// JSONFor says which assets get JSON.
	JSONFor = Flag{Name: "json-for", Usage: "which assets get a .json sibling", Choices: []string{JSONForTables, JSONForAll, JSONForNone}}
	// JSONStyle has its choices in the order of convert's styles.
	JSONStyle = Flag{Name: "json-style", Usage: "shape of the JSON", Choices: []string{StyleRows, StyleFModel, StylePlain}}
	// CSV turns on the view of that name.
	CSV = Flag{Name: "csv", Usage: "also give each DataTable a .csv sibling"}

	lang = Flag{Name: "lang", Usage: "show text in the game's translation with this `CODE`, such as de", Argument: Text}
)

// AssetExtensions are the endings of packages and translations.
var AssetExtensions = append(slices.Clone(layout.PackageExtensions), ".locres")

func jsonView() *View {
	return &View{
		Name:       "json",
		Flags:      []Flag{JSONFor, JSONStyle, lang},
		Enabled:    func(o Options) bool { return o[JSONFor.Name] != JSONForNone },
		Extensions: AssetExtensions,
		Suffixes:   []string{JSONSuffix},
		ReadsGame:  true,
		Takes: func(g *Game, origin tree.Stored) (bool, error) {
			if g.Options[JSONFor.Name] == JSONForAll {
				return true, nil
			}
			kind, err := g.Catalog.Kind(origin)
			return kind != convert.KindOther, err
		},
		Open: func(_ context.Context, f *File, _ string) (tree.Content, error) {
			return documentContent(f.Catalog.Converter.JSON(f.Asset()))
		},
	}
}

func csvView() *View {
	return &View{
		Name:       "csv",
		Flags:      []Flag{CSV, lang},
		Extensions: layout.PackageExtensions,
		Suffixes:   []string{CSVSuffix},
		ReadsGame:  true,
		Takes: func(g *Game, origin tree.Stored) (bool, error) {
			kind, err := g.Catalog.Kind(origin)
			return kind == convert.KindDataTable, err
		},
		Open: func(_ context.Context, f *File, _ string) (tree.Content, error) {
			return documentContent(f.Catalog.Converter.CSV(f.Asset()))
		},
	}
}

func documentContent(document convert.Document, err error) (tree.Content, error) {
	content := tree.BytesContent(document.Data, document.ModTime)
	content.Problem = document.Problem
	return content, err
}
