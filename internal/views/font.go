package views

import (
	"context"
	"errors"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/media/font"
	"github.com/uefs/uefs/internal/tree"
)

const fontEnding = ".ufont"

var fontsFlag = Flag{Name: "fonts", Usage: "give each font a .ttf, .otf or .ttc sibling"}

func fontView() *View {
	return &View{
		Name:       "font",
		Flags:      []Flag{fontsFlag},
		Extensions: slices.Concat([]string{fontEnding}, layout.PackageExtensions),
		Loose:      []string{fontEnding},
		Suffixes:   []string{".ttf", ".otf", ".ttc"},
		ReadsBulk:  true,
		Examine: func(f *File) ([]Sibling, error) {
			found, err := font.Open(f.Stored.Reader())
			if err != nil {
				return nil, err
			}
			return []Sibling{{Suffix: found.Extension, Size: found.File.Size()}}, nil
		},
		Open: func(_ context.Context, f *File, _ string) (tree.Content, error) {
			found, err := font.Open(f.Stored.Reader())
			return tree.Content{Data: found.File}, err
		},
		PerExport: &PerExport{
			Find: func(_ *File, p *asset.Package) ([]int, error) { return font.Exports(p), nil },
			Open: func(_ context.Context, f *File, p *asset.Package, export int) (string, tree.Content, error) {
				found, err := font.OpenExport(f.Job(), p, export)
				if errors.Is(err, font.ErrNoFont) {
					err = ErrNoSibling
				}
				return found.Extension, tree.Content{Data: found.File}, err
			},
		},
	}
}
