package material_test

import (
	"bytes"
	"image"
	"path"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/material"
	"github.com/uefs/uefs/internal/synth/assets"
)

// find looks a material up as the first export of its package.
func find(t testing.TB, game *assettest.Game, name string) material.Material {
	t.Helper()
	job := asset.NewLibrary(game, asset.Options{}).NewJob()
	p, err := job.Open(game.Find(t, name))
	if err != nil {
		t.Fatal(err)
	}
	m, err := material.NewFinder(job, nil).Find(p, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// imageNames has those of the base colour, the normal map, the emission and the packed map.
func imageNames(m material.Material) (names [4]string) {
	for i, role := range [...]material.Role{material.BaseColor, material.Normal, material.Emissive, material.OcclusionRoughnessMetal} {
		if m.Images[role] != nil {
			names[i] = m.Images[role].Name
		}
	}
	return names
}

func TestRealInstanceWithAndWithoutTags(t *testing.T) {
	for _, set := range []string{"5.8 tagged", "5.8 unversioned"} {
		m := find(t, assettest.OpenSet(t, set), "MI_Fixture")
		if m.Textures["FixtureTexture"] != "/Game/Fixtures/Textures/T_BC3.T_BC3" || imageNames(m) != [4]string{"T_BC3"} {
			t.Errorf("%s: the textures are %v, and the images %q", set, m.Textures, imageNames(m))
		}
	}
}

func textureAt(name string) assets.ObjectOf {
	return assets.ObjectOf{Path: assets.PathOf("/Game/" + name), Class: "Texture2D"}
}

func parameters(pairs ...string) (fields assets.Fields) {
	for pair := range slices.Chunk(pairs, 2) {
		fields = append(fields, assets.Field{Name: pair[0], Value: textureAt(pair[1])})
	}
	return fields
}

func instance(name, parent string, textures assets.Fields) assets.MaterialInstance {
	class := map[bool]string{true: "Material", false: "MaterialInstanceConstant"}[parent == "Base"]
	return assets.MaterialInstance{Name: "/Game/" + name, Parent: assets.ObjectOf{Path: assets.PathOf("/Game/" + parent), Class: class}, Textures: textures}
}

// base is a material as UE4 cooked it up to 4.24, with an export for each texture.
func base(properties, textures assets.Fields) assets.Package {
	p := assets.Asset("/Game/Base", "/Script/Engine.Material", properties, nil)
	for _, texture := range textures {
		p.Exports = append(p.Exports, assets.Export{
			Name: texture.Name + "Node", Class: "/Script/Engine.MaterialExpressionTextureSampleParameter2D", Outer: "Base",
			Properties: assets.Fields{{Name: "ParameterName", Value: assets.Name(texture.Name)}, {Name: "Texture", Value: texture.Value}},
		})
	}
	return p
}

func textures(names ...string) (packages []assets.Package) {
	for _, name := range names {
		stored := assets.Texture{Name: "/Game/" + name, Format: "PF_B8G8R8A8", Width: 4, Height: 4, Mips: [][]byte{bytes.Repeat([]byte{250, 100, 120, 255}, 16)}}
		if name == "Bumps" {
			stored.Format = "PF_BC5"
			stored.Mips = [][]byte{make([]byte, 16)}
		}
		packages = append(packages, stored.Package())
	}
	return packages
}

func gameOf(format assets.Format, packages ...assets.Package) *assettest.Game {
	game := assettest.New()
	for _, p := range packages {
		cooked := p.Write(format)
		game.Add(assets.NewFile(p.Path("Sample")+".uasset", cooked.Main, cooked.Exports))
	}
	return game
}

var formats = []assets.Format{{Release: 423}, {Release: 427, Zen: true, Unversioned: true}, {Release: 503, Unversioned: true}, {Release: 505, Zen: true}}

func TestRoles(t *testing.T) {
	all := textures("A", "B", "C", "Bumps", "Rock_D", "Rock_N", "Rock_E", "Rock_ORM", "Rock_M", "Default_D", "Default_N", "Default_E")
	defaults := base(nil, parameters("BaseColor", "Default_D", "Normal", "Default_N", "Emissive", "Default_E"))
	for _, c := range []struct {
		name          string
		child, parent assets.Fields
		want          [4]string
	}{
		{"by parameter", parameters("Detail Normal", "Rock_N", "Base_Color", "A", "Normal Map", "B", "ORM", "C", "Emissive", "Rock_D"), nil, [4]string{"A", "B", "Rock_D", "C"}},
		{"by ending", parameters("T1", "Rock_ORM", "T2", "Rock_E", "T3", "Rock_N", "T4", "Rock_D"), nil, [4]string{"Rock_D", "Rock_N", "Rock_E", "Rock_ORM"}},
		{"nearest wins", parameters("BaseColor", "A"), parameters("BaseColor", "B", "Normal", "C"), [4]string{"A", "C"}},
		{"defaults fill in, but do not glow", parameters("Normal", "A"), nil, [4]string{"Default_D", "A"}},
		{"only defaults", nil, nil, [4]string{"Default_D", "Default_N", "Default_E"}},
		{"an absent texture is not replaced", parameters("BaseColor", "Absent", "Normal", "A"), nil, [4]string{"", "A"}},
	} {
		for _, format := range formats {
			game := gameOf(format, append(all, defaults, instance("Child", "Parent", c.child).Package(), instance("Parent", "Base", c.parent).Package())...)
			if got := imageNames(find(t, game, "Child")); got != c.want {
				t.Errorf("%s, %v: got %q, want %q", c.name, format, got, c.want)
			}
		}
	}
	for want, child := range map[[4]string]assets.Fields{
		{"A", "Bumps"}: parameters("T1", "Bumps", "T2", "Rock_M", "T3", "A", "Dirt Mask", "B"),
		{}:             parameters("T1", "A", "T2", "B"),
	} {
		game := gameOf(formats[2], append(all, instance("Child", "Absent", child).Package())...)
		if got := imageNames(find(t, game, "Child")); got != want {
			t.Errorf("by format: got %q, want %q", got, want)
		}
	}
}

func TestSettingsAndColour(t *testing.T) {
	blend := func(mode string) assets.Field {
		return assets.Field{Name: "BlendMode", Value: assets.ByteEnum{Type: "/Script/Engine.EBlendMode", Member: mode}}
	}
	parent := base(assets.Fields{blend("BLEND_Masked"), {Name: "TwoSided", Value: assets.Bool(true)}, {Name: "OpacityMaskClipValue", Value: assets.Float(0.5)}}, nil)
	child := instance("Child", "Base", nil)
	child.Colors = assets.Fields{{Name: "Emissive Color", Value: assets.LinearColor{1, 0, 0, 1}}, {Name: "Tint Colour", Value: assets.LinearColor{0.25, 3, 0.5, 0}}}
	child.Overrides = assets.Fields{blend("BLEND_Translucent"), {Name: "OpacityMaskClipValue", Value: assets.Float(0.3333)}}
	m := find(t, gameOf(formats[0], parent, child.Package()), "Child")
	if m.Blend != material.Masked || m.Cutoff != 0.5 || !m.TwoSided || *m.Color != [3]float32{0.25, 1, 0.5} {
		t.Errorf("with nothing overridden: %+v", m)
	}
	child.Overrides = append(child.Overrides, assets.Field{Name: "bOverride_BlendMode", Value: assets.Bool(true)}, assets.Field{Name: "bOverride_TwoSided", Value: assets.Bool(true)})
	m = find(t, gameOf(formats[0], parent, child.Package()), "Child")
	if m.Blend != material.Translucent || m.TwoSided {
		t.Errorf("with overrides: %+v", m)
	}
}

func TestTheMipIsAtMostMaxSide(t *testing.T) {
	large := assets.Texture{Name: "/Game/Wide_D", Format: "PF_G8", Width: 2048, Height: 2, Mips: [][]byte{make([]byte, 4096), make([]byte, 1024), make([]byte, 512)}}
	m := find(t, gameOf(formats[0], large.Package(), instance("Child", "Base", parameters("T", "Wide_D")).Package()), "Child")
	if width := m.Images[material.BaseColor].Picture.Width; width != 1024 {
		t.Errorf("the image is %d wide", width)
	}
}

func TestNormalMapsInASTCGetTheirBlue(t *testing.T) {
	// A block of one colour, with 16 bits a channel.
	block := func(r, g, b, a byte) []byte {
		return []byte{0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, r, r, g, g, b, b, a, a}
	}
	for _, stored := range [][]byte{block(128, 204, 0, 255), block(128, 128, 128, 204)} {
		normals := assets.Texture{Name: "/Game/Rock_N", Format: "PF_ASTC_4x4", Width: 4, Height: 4, Mips: [][]byte{stored}}
		m := find(t, gameOf(formats[0], normals.Package(), instance("Child", "Base", parameters("T", "Rock_N")).Package()), "Child")
		pixel := make([]byte, 4)
		if err := m.Images[material.Normal].Picture.Decode(pixel, 4, image.Rect(0, 0, 1, 1)); err != nil || !bytes.Equal(pixel, []byte{128, 51, 229, 255}) {
			t.Errorf("the normal is %v: %v", pixel, err)
		}
	}
}

func TestCyclesAndDamagedTexturesAreNoFailure(t *testing.T) {
	damaged := assets.Asset("/Game/Rock_D", "/Script/Engine.Texture2D", nil, []byte("no pixels"))
	for _, format := range formats {
		game := gameOf(format, append(textures("A"), damaged,
			instance("Child", "Parent", parameters("BaseColor", "Rock_D")).Package(), instance("Parent", "Child", parameters("Normal", "A")).Package())...)
		if m := find(t, game, "Child"); imageNames(m) != [4]string{"", "A"} || path.Ext(m.Textures["BaseColor"]) != ".Rock_D" {
			t.Errorf("%v: %+v", format, m)
		}
	}
}

func FuzzInstance(f *testing.F) {
	child := instance("Child", "Base", parameters("BaseColor", "A", "Normal", "Bumps"))
	child.Colors = assets.Fields{{Name: "Color", Value: assets.LinearColor{1, 0.5, 0, 1}}}
	others := append(textures("A", "Bumps"), base(nil, parameters("Emissive", "A")))
	f.Add(false, child.Package().Write(assets.Format{Release: 503}).Exports)
	f.Add(true, child.Package().Write(assets.Format{Release: 503, Unversioned: true}).Exports)
	f.Fuzz(func(t *testing.T, unversioned bool, exports []byte) {
		format := assets.Format{Release: 503, Unversioned: unversioned}
		cooked := child.Package().Write(format)
		copy(cooked.Exports, exports)
		game := gameOf(format, others...)
		game.Add(assets.NewFile("Child.uasset", cooked.Main, cooked.Exports))
		m := find(t, game, "Child")
		numbers := []float32{m.Cutoff}
		if m.Color != nil {
			numbers = append(numbers, m.Color[:]...)
		}
		if !(slices.Min(numbers) >= 0 && slices.Max(numbers) <= 1) {
			t.Errorf("the cutoff and colour are %v", numbers)
		}
	})
}
