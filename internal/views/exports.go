package views

import (
	"context"
	"io"

	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/lin"
)

// ExportsSuffix is that of the folder of a package's exports.
const ExportsSuffix = ".exports"

// Exports turns on the view of that name.
var Exports = Flag{Name: "exports", Usage: "also show each package's exports, in a folder X.exports"}

func exportsView() *View {
	return &View{
		Name:       "exports",
		Flags:      []Flag{Exports},
		Extensions: layout.PackageExtensions,
		Suffixes:   []string{ExportsSuffix},
		ReadsGame:  true,
		Members:    exportMembers,
	}
}

func exportMembers(f *File) ([]Member, error) {
	file := f.Asset()
	exports, err := f.Catalog.Converter.Exports(file)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(exports))
	members := make([]Member, 0, 2*len(exports))
	for i, export := range exports {
		names[i] = export.Name
		members = append(members, bytesMember(export.Name+".bin", export.Data), Member{
			Name: export.Name + JSONSuffix,
			Open: func(_ context.Context, f *File) (tree.Content, error) {
				return documentContent(f.Catalog.Converter.ExportJSON(file, i))
			},
		})
	}
	for _, v := range f.Views {
		if v.PerExport == nil {
			continue
		}
		more, err := v.exportMembers(f, names)
		if err != nil {
			return nil, err
		}
		members = append(members, more...)
	}
	return members, nil
}

// bytesMember is a member that is a range of its origin.
func bytesMember(name string, data *io.SectionReader) Member {
	return Member{Name: name, Size: data.Size(), Open: func(context.Context, *File) (tree.Content, error) {
		return tree.Content{Data: data}, nil
	}}
}

// linExportsView shows bytes only: no JSON is made of Unreal Engine 2 objects.
func linExportsView() *View {
	return &View{
		Name:       "lin-exports",
		Flags:      []Flag{Exports},
		Extensions: lin.PackageExtensions(),
		Suffixes:   []string{ExportsSuffix},
		Takes: func(_ *Game, origin tree.Stored) (bool, error) {
			_, isReplay := origin.Source().(*lin.Source)
			return isReplay, nil
		},
		Members: func(f *File) (members []Member, err error) {
			for _, export := range f.Stored.Source().(*lin.Source).Exports(f.Stored.Number()) {
				members = append(members, bytesMember(export.Name+".bin", export.Data))
			}
			return members, nil
		},
	}
}
