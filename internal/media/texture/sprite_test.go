package texture

import (
	"bytes"
	"errors"
	"image"
	"math"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/usmap"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

func spriteOf(t *testing.T, game *assettest.Game, name string, mappings *schema.Mappings) (Level, error) {
	t.Helper()
	job, p := openPackage(t, game, game.Find(t, name))
	export, _ := p.FindExport(name)
	if !IsSprite(p, export) {
		t.Fatalf("%s is no sprite", name)
	}
	return Sprite(job, p, export, readerWith(job, mappings))
}

func readerWith(job *asset.Job, mappings *schema.Mappings) NewReader {
	return func(p *asset.Package, limit int) *property.Reader {
		return property.NewReader(job, p, limit, property.Options{Mappings: func() *schema.Mappings { return mappings }})
	}
}

func engineMappings(t *testing.T) *schema.Mappings {
	mappings, err := usmap.Parse(fixture.Read(t, "ue5.8/Mappings/CUE4ParseFixtures-Uncompressed.usmap"))
	if err != nil {
		t.Fatal(err)
	}
	return mappings
}

func checkSprite(t *testing.T, game *assettest.Game, name string, mappings *schema.Mappings, sheet string, area image.Rectangle) {
	t.Helper()
	sprite, err := spriteOf(t, game, name, mappings)
	if err != nil {
		t.Fatal(err)
	}
	want := largest(t, game, sheet).Crop(area)
	if sprite.Width != area.Dx() || !bytes.Equal(pixelsOf(t, sprite.Picture), pixelsOf(t, want)) {
		t.Errorf("%s, of %d × %d, is not %v of %s", name, sprite.Width, sprite.Height, area, sheet)
	}
}

func TestRealSprites(t *testing.T) {
	checkSprite(t, assettest.OpenSet(t, "5.8 tagged"), "Sprite_Fixture", nil, "T_BGRA8", image.Rect(0, 0, 16, 16))
	checkSprite(t, assettest.OpenSet(t, "5.8 unversioned"), "Sprite_Fixture", engineMappings(t), "T_BGRA8", image.Rect(0, 0, 16, 16))

	// This 5.0 sprite's class has not changed since. Its sheet is not in the folder that it names.
	const name = "Skeleton_Hit_Sprite_5"
	game := assettest.Folder(t, "textures/ue5.0-sprite")
	job, p := openPackage(t, game, game.Find(t, name))
	for i := range p.Imports {
		if imported := job.Object(p, int32(-1-i)); imported.Name == "Skeleton_Hit" {
			game.Put(imported.Package(), game.Find(t, "Skeleton_Hit"))
		}
	}
	checkSprite(t, game, name, engineMappings(t), "Skeleton_Hit", image.Rect(156, 0, 173, 32))
	if _, err := spriteOf(t, game, name, nil); !errors.Is(err, property.ErrNoMappings) {
		t.Errorf("without mappings: got %v", err)
	}
}

func spriteGame(f assets.Format, sheet assets.Texture, properties assets.Fields) *assettest.Game {
	file := func(p assets.Package) asset.File {
		cooked := p.Write(f)
		return assets.NewFile(p.Path("Sample")+".uasset", cooked.Main, cooked.Exports)
	}
	return assettest.New(file(sheet.Package()), file(assets.Asset("/Game/S", spriteModule+"."+spriteClass, properties, nil)))
}

func spriteFields(prefix, sheet string, corner, size assets.Vector2D) assets.Fields {
	return assets.Fields{
		{Name: prefix + "SourceUV", Value: corner},
		{Name: prefix + "SourceDimension", Value: size},
		{Name: prefix + "SourceTexture", Value: assets.Object(sheet)},
	}
}

func TestSpriteFollowsItsSheetsScale(t *testing.T) {
	f := assets.Format{Release: 415}
	fields := spriteFields("", "/Game/T.T", assets.Vector2D{8, 4}, assets.Vector2D{12, 60})
	sheet := withMips(assets.Texture{Format: "PF_DXT5", Width: 32, Height: 32})
	checkSprite(t, spriteGame(f, sheet, fields), "S", nil, "T", image.Rect(8, 4, 20, 32))

	withoutSideFile := sheet
	withoutSideFile.Streamed = 1
	checkSprite(t, spriteGame(f, withoutSideFile, fields), "S", nil, "T", image.Rect(4, 2, 10, 16))

	size := assets.Native{Type: "/Script/CoreUObject.IntPoint", Parts: []assets.Value{assets.Int(128), assets.Int(128)}}
	sheet.Properties = assets.Fields{{Name: "ImportedSize", Value: size}}
	checkSprite(t, spriteGame(f, sheet, fields), "S", nil, "T", image.Rect(2, 1, 5, 16))
}

func TestBadSpritesAreRefused(t *testing.T) {
	sheet := withMips(assets.Texture{Format: "PF_G8", Width: 8, Height: 8})
	size := assets.Vector2D{4, 4}
	for want, fields := range map[string]assets.Fields{
		"it names no texture":          spriteFields("Baked", "", size, size),
		"is in none of the sources":    spriteFields("Baked", "/Game/Gone.Gone", size, size),
		"/Game/S: it is not a texture": spriteFields("Baked", "/Game/S.S", size, size),
		"4 × 4 at 8, 0, is not on":     spriteFields("Baked", "/Game/T.T", assets.Vector2D{8, 0}, size),
		"NaN × 4 at 4, 4, is not on":   spriteFields("Baked", "/Game/T.T", size, assets.Vector2D{math.NaN(), 4}),
	} {
		_, err := spriteOf(t, spriteGame(assets.Format{Release: 503}, sheet, fields), "S", nil)
		wantError(t, err, want)
	}
}

func FuzzSprite(f *testing.F) {
	format := assets.Format{Release: 427}
	sheet := withMips(assets.Texture{Format: "PF_DXT1", Width: 16, Height: 16})
	fields := spriteFields("Baked", "/Game/T.T", assets.Vector2D{1, 2}, assets.Vector2D{5, 6})
	seed := assets.Asset("/Game/S", spriteModule+"."+spriteClass, fields, nil).Write(format)
	f.Add(append(seed.Main, seed.Exports...))
	game := spriteGame(format, sheet, fields)
	f.Fuzz(func(t *testing.T, main []byte) {
		job := asset.NewLibrary(game, asset.Options{}).NewJob()
		p, err := job.Open(assettest.File("S.uasset", main))
		if err != nil || len(p.Exports) == 0 {
			return
		}
		if sprite, err := Sprite(job, p, 0, readerWith(job, nil)); err == nil {
			assettest.Bytes(t, sprite.File())
		}
	})
}
