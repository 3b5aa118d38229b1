package assettest

import (
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/synth/assets"
)

// SeedPackages are small packages that refer to each other in every way.
var SeedPackages = []assets.Package{
	assets.DataTable("/Game/DT_Seed", "Row", []assets.Row{{Name: "Ряд_1", Fields: assets.Fields{
		{Name: "Icon", Value: assets.Object("/Game/Icon_3.Icon_3")},
		{Name: "Part", Value: assets.Object("/Game/Parts.Parts:Wheel")},
		{Name: "Gone", Value: assets.Object("/Game/Absent.Unguessable")},
	}}}),
	assets.Asset("/Game/Icon_3", "/Script/Engine.Texture2D", nil, []byte("pixels")),
	{Name: "/Game/Parts", Exports: []assets.Export{
		{Name: "Parts", Class: "Car", Properties: assets.Fields{{Name: "Table", Value: assets.Object("/Game/DT_Seed.DT_Seed")}}},
		{Name: "Wheel", Class: "Wheel", Outer: "Parts"},
	}},
}

// Seeds returns SeedPackages cooked in every zen or every legacy format. A legacy
// one has its exports after its header.
func Seeds(zen bool) (seeds [][]byte) {
	for _, format := range assets.Formats() {
		for _, p := range SeedPackages {
			if format.Zen == zen {
				cooked := p.Write(format)
				seeds = append(seeds, append(cooked.Main, cooked.Exports...))
			}
		}
	}
	return seeds
}

var seedGame = sync.OnceValue(func() *assets.Game {
	return assets.NewGame(assets.Format{Release: 501, Zen: true}, SeedPackages...)
})

// SeedGame returns a new game of SeedPackages, in the layout that needs a
// container header.
func SeedGame() *Game {
	g, cooked := New(), seedGame()
	rekeyed := func(f asset.File) asset.File {
		f.Key = lastKey.Add(1)
		return f
	}
	for id, f := range cooked.Packages {
		g.byID[id] = rekeyed(f)
	}
	for chunkType, f := range cooked.Global {
		g.SetGlobal(chunkType, rekeyed(f))
	}
	for _, f := range cooked.ContainerHeaders() {
		g.AddHeader(rekeyed(f))
	}
	return g
}
