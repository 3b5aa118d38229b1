package game

import (
	"errors"
	"fmt"
	"io"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

func (g *Game) legacyViews() []tree.View {
	return []tree.View{
		g.legacyView("", func(p convert.Pair) *io.SectionReader { return p.Header }),
		g.legacyView(".uexp", func(p convert.Pair) *io.SectionReader { return p.Exports }),
	}
}

// legacyView shows one half of each converted pair.
func (g *Game) legacyView(suffix string, half func(convert.Pair) *io.SectionReader) tree.View {
	return tree.View{
		Extensions: packageExtensions,
		Suffix:     suffix,
		Replaces:   true,
		Applies:    g.converts,
		Open: func(s tree.Stored) (tree.Content, error) {
			pair, err := g.converter.Legacy(g.resolver.file(s))
			if err != nil {
				return tree.Content{}, err
			}
			// Either half keeps the zen header and the built one alive.
			return tree.Content{Data: half(pair), ModTime: pair.ModTime, Held: 3 * pair.Header.Size()}, nil
		},
	}
}

// converts reports whether a package is shown as a legacy pair.
func (g *Game) converts(s tree.Stored) (bool, error) {
	switch known := g.verdicts.of(s); {
	case known&(convertible|notConvertible) != 0:
		return known&convertible != 0, nil
	case known&unreadable != 0:
		return false, g.whyUnreadable(s)
	case g.layers[s.Layer()].Info.Format == "pak":
		return false, nil
	}
	switch err := g.checkConvertible(s); {
	case err == nil:
		g.verdicts.add(s, convertible)
		return true, nil
	case asset.IsReadError(err):
		return false, g.markUnreadable(s, err)
	case !errors.Is(err, convert.ErrNotZen):
		g.warn(fmt.Errorf("%s stays in its zen form: %w", s.Path(), err))
	}
	g.verdicts.add(s, notConvertible)
	return false, nil
}

func (g *Game) checkConvertible(s tree.Stored) (err error) {
	defer tree.Recover(&err)
	return g.converter.Convertible(g.resolver.file(s))
}

// Release infers the engine's release from a package of the earliest container
// that has a readable one, since mods may be cooked with another.
func (g *Game) Release() (release convert.EngineRelease, found bool) {
	const triesPerLayer = 8
	index, samples := g.Tree.Merged(), make([][]tree.Stored, len(g.layers))
	for position := range index.Len() {
		if s := index.At(position); isPackage(s) && len(samples[s.Layer()]) < triesPerLayer {
			samples[s.Layer()] = append(samples[s.Layer()], s)
		}
	}
	for _, ofLayer := range samples {
		for _, s := range ofLayer {
			if release, err := g.converter.Release(g.resolver.file(s)); err == nil {
				return release, true
			}
		}
	}
	return release, false
}
