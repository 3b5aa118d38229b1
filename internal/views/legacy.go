package views

import (
	"context"
	"errors"
	"fmt"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

var (
	// Legacy turns on the view of that name.
	Legacy = Flag{Name: "legacy", Usage: "show IoStore packages as .uasset and .uexp, for editors"}

	legacyVersion = Flag{
		Name: "legacy-version", Usage: "write those pairs for another `RELEASE` than the game's, such as 5.7",
		Argument: Text, Implies: []string{Legacy.Name},
	}
)

// legacyView shows both halves of each converted pair.
func legacyView() *View {
	return &View{
		Name:       "legacy",
		Flags:      []Flag{Legacy, legacyVersion},
		Extensions: layout.PackageExtensions,
		Suffixes:   []string{"", layout.ExportsEnding},
		Replaces:   true,
		ReadsGame:  true,
		Takes: func(g *Game, origin tree.Stored) (bool, error) {
			return g.Catalog.Install.Layers[origin.Layer()].Info.Format != "pak", nil
		},
		Examine: examineLegacy,
		Open:    openLegacy,
	}
}

func examineLegacy(f *File) ([]Sibling, error) {
	switch err := f.Catalog.Converter.Convertible(f.Asset()); {
	case err == nil:
		return []Sibling{{Suffix: ""}, {Suffix: layout.ExportsEnding}}, nil
	case errors.Is(err, convert.ErrNotZen):
		return nil, nil
	default:
		return nil, fmt.Errorf("%s stays in its zen form: %w", f.Stored.Name(), err)
	}
}

func openLegacy(_ context.Context, f *File, suffix string) (tree.Content, error) {
	pair, err := f.Catalog.Converter.Legacy(f.Asset())
	if err != nil {
		return tree.Content{}, err
	}
	half := pair.Header
	if suffix == layout.ExportsEnding {
		half = pair.Exports
	}
	// Either half keeps the zen header and the built one alive.
	return tree.Content{Data: half, ModTime: pair.ModTime, Held: 3 * pair.Header.Size()}, nil
}
