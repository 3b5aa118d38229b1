package main

import (
	"math"

	"github.com/uefs/uefs/internal/synth/assets"
)

const (
	lantern      = "/Game/Props/SM_Lantern"
	lanternBrass = "/Game/Props/MI_Brass"
	lanternGlass = "/Game/Props/MI_Glass"
	lanternFlame = "/Game/Props/T_Flame"
)

func modelPackages() []assets.Package {
	flame := assets.ObjectOf{Path: assets.PathOf(lanternFlame), Class: "Texture2D"}
	return []assets.Package{
		lanternMesh().Package(),
		assets.MaterialInstance{Name: lanternBrass, Colors: assets.Fields{{Name: "Color", Value: assets.LinearColor{0.45, 0.26, 0.06, 1}}}}.Package(),
		assets.MaterialInstance{Name: lanternGlass, Textures: assets.Fields{{Name: "BaseColor", Value: flame}, {Name: "Emissive", Value: flame}}}.Package(),
		flameTexture().Package(),
	}
}

// lanternMesh is 40 cm high. A lathe's call ends at each sharp edge.
func lanternMesh() assets.Mesh {
	const brass, glass, sides = 0, 1, 16
	type point = [2]float32
	var l assets.LOD
	l.Lathe(glass, sides, point{6, 6}, point{8.5, 11}, point{9, 16}, point{7.5, 22}, point{5, 27})
	for _, profile := range [][]point{
		{{0, 0}, {10, 0}},
		{{10, 0}, {10, 3}, {9, 5}, {6, 6}},
		{{5, 27}, {9, 27}},
		{{9, 27}, {5, 31}, {2.5, 33}, {1, 36}},
		{{1, 36}, {2.2, 37}, {2.2, 39}, {0, 40}},
	} {
		l.Lathe(brass, sides, profile...)
	}
	return assets.Mesh{Name: lantern, LODs: []assets.LOD{l}, Slots: []assets.MeshSlot{
		{Name: "Brass", Material: assets.PathOf(lanternBrass)},
		{Name: "Glass", Material: assets.PathOf(lanternGlass)},
	}}
}

// flameTexture is amber panes, brightest at half height, between dark bars.
func flameTexture() assets.Texture {
	const width, height, paneWidth = 64, 16, 16
	var pixels []byte
	for y := range height {
		glow := math.Sin(math.Pi * (float64(y) + 0.5) / height)
		for x := range width {
			if x%paneWidth == 0 {
				pixels = append(pixels, 10, 25, 40, 0xFF)
			} else {
				pixels = append(pixels, byte(90*glow*glow), byte(90+120*glow), byte(200+55*glow), 0xFF)
			}
		}
	}
	return assets.Texture{Name: lanternFlame, Format: "PF_B8G8R8A8", Width: width, Height: height, Mips: [][]byte{pixels}}
}
