package game

import (
	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/tree"
)

var assetExtensions = []string{".uasset", ".umap", ".locres"}

// views returns the generated files that the options ask for.
func (g *Game) views() (views []tree.View) {
	add := func(wanted bool, view tree.View) {
		if wanted {
			view.Companion = g.resolver.exportsOf
			views = append(views, view)
		}
	}
	add(g.options.JSONFor != JSONForNone, g.jsonView())
	add(g.options.CSV, g.csvView())
	for _, half := range g.legacyViews() {
		add(g.options.Legacy, half)
	}
	add(g.options.Exports, g.exportsView())
	add(g.options.Exports, linExportsView())
	return views
}

func always(tree.Stored) (bool, error) { return true, nil }

func documentContent(document convert.Document, err error) (tree.Content, error) {
	content := tree.BytesContent(document.Data, document.ModTime)
	content.Problem = document.Problem
	return content, err
}

func (g *Game) jsonView() tree.View {
	view := tree.View{
		Extensions: assetExtensions,
		Suffix:     ".json",
		Applies: func(s tree.Stored) (bool, error) {
			kind, err := g.kind(s)
			return kind != convert.KindOther, err
		},
		Open: func(s tree.Stored) (tree.Content, error) {
			return documentContent(g.converter.JSON(g.resolver.file(s)))
		},
	}
	if g.options.JSONFor == JSONForAll {
		view.Applies = always
	}
	return view
}

func (g *Game) csvView() tree.View {
	return tree.View{
		Extensions: packageExtensions,
		Suffix:     ".csv",
		Applies: func(s tree.Stored) (bool, error) {
			kind, err := g.kind(s)
			return kind == convert.KindDataTable, err
		},
		Open: func(s tree.Stored) (tree.Content, error) {
			return documentContent(g.converter.CSV(g.resolver.file(s)))
		},
	}
}

func (g *Game) exportsView() tree.View {
	return tree.View{Extensions: packageExtensions, Suffix: ".exports", Applies: always, Members: g.exportFiles}
}

func (g *Game) exportFiles(s tree.Stored) ([]tree.Member, error) {
	file := g.resolver.file(s)
	exports, err := g.converter.Exports(file)
	members := make([]tree.Member, 0, 2*len(exports))
	for i, export := range exports {
		members = append(members,
			tree.Member{Name: export.Name + ".bin", Open: func() (tree.Content, error) {
				return tree.Content{Data: export.Data, ModTime: file.ModTime}, nil
			}},
			tree.Member{Name: export.Name + ".json", Open: func() (tree.Content, error) {
				return documentContent(g.converter.ExportJSON(file, i))
			}})
	}
	return members, err
}
