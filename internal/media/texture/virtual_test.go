package texture

import (
	"bytes"
	"compress/zlib"
	"image"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

const testTileSize, testBorder = 16, 2

// tiledTexture returns a grey virtual texture of two mips, and their pixels. The
// largest is in the .ubulk, and lacks the tiles in holes.
func tiledTexture(width, height int, codec uint8, holes []image.Point) (t assets.Texture, pixels [2][]byte) {
	t = assets.Texture{Name: "/Game/T", Format: "PF_G8", Width: width, Height: height, Streamed: 1}
	t.Tiles = &assets.Tiles{Size: testTileSize, Border: testBorder, Codec: codec}
	for mip := range pixels {
		const side = testTileSize + 2*testBorder
		tiles := map[image.Point][]byte{}
		for i := range (width >> mip) * (height >> mip) {
			at := image.Pt(i%(width>>mip), i/(width>>mip))
			tile := at.Div(testTileSize)
			if mip == 0 && slices.Contains(holes, tile) {
				pixels[mip] = append(pixels[mip], 0)
				continue
			}
			if tiles[tile] == nil {
				tiles[tile] = randomBytes(i+mip, side*side)
			}
			pixels[mip] = append(pixels[mip], tiles[tile][(at.Y%testTileSize+testBorder)*side+at.X%testTileSize+testBorder])
		}
		if codec == codecZlib {
			deflateAll(tiles)
		}
		t.Tiles.Mips = append(t.Tiles.Mips, tiles)
	}
	return t, pixels
}

func deflateAll(tiles map[image.Point][]byte) {
	w := zlib.NewWriter(nil)
	for at, tile := range tiles {
		var deflated bytes.Buffer
		w.Reset(&deflated)
		_, _ = w.Write(tile) // a buffer never fails
		_ = w.Close()
		tiles[at] = deflated.Bytes()
	}
}

func TestVirtualTextures(t *testing.T) {
	for _, c := range []struct {
		assets.Format
		codec uint8
	}{
		{assets.Format{Release: 423}, codecZlib}, {assets.Format{Release: 426, Zen: true}, codecPlain},
		{assets.Format{Release: 427}, codecZlib}, {assets.Format{Release: 500}, codecPlain}, {zen503, codecPlain},
	} {
		for _, secondLayer := range [][]byte{nil, []byte("another layer")} {
			texture, want := tiledTexture(76, 40, c.codec, []image.Point{{1, 1}, {4, 2}})
			texture.Tiles.SecondLayer = secondLayer
			whole := cook(texture, c.Format)
			for mip, files := range []cooking{whole, {Cooked: whole.Cooked}} {
				level, err := files.largest(t)
				if err != nil || level.Mip != mip || (level.Warning != nil) != (mip > 0) || !bytes.Equal(pixelsOf(t, level.Picture), want[mip]) {
					t.Errorf("%s with %q: mip %d is wrong: %+v, %v", c.Format, secondLayer, mip, level, err)
				}
			}
		}
	}
}

func TestTilesOfOneColour(t *testing.T) {
	for codec, want := range []string{"\x00\x00\x00\x00", "\x00\x00\x00\xFF", "\xFF\xFF\xFF\xFF", "\x80\x80\xFF\xFF"} {
		texture, _ := tiledTexture(20, 20, uint8(codec), nil)
		texture.Format = "PF_DXT5"
		level, err := cook(texture, zen503).largest(t)
		if err != nil || !bytes.Equal(pixelsOf(t, level.Picture), bytes.Repeat([]byte(want), 20*20)) {
			t.Errorf("codec %d is not %q all over: %v", codec, want, err)
		}
	}
}

func TestBadVirtualTexturesAreRefused(t *testing.T) {
	for want, change := range map[string]func(*assets.Texture){
		"compressed with Crunch":        func(t *assets.Texture) { t.Tiles.Codec = codecCrunch },
		"the unknown codec 9":           func(t *assets.Texture) { t.Tiles.Codec = 9 },
		"a tile has 400 bytes, not 800": func(t *assets.Texture) { t.Format = "PF_G16" },
		"far more pixels":               func(t *assets.Texture) { t.Width, t.Height = maxSide, maxSide },
		"no known layout":               func(t *assets.Texture) { t.Tiles.Size = 1 << 20 },
	} {
		for _, f := range []assets.Format{{Release: 427}, zen503} {
			texture, _ := tiledTexture(20, 20, codecPlain, nil)
			change(&texture)
			_, err := cook(texture, f).largest(t)
			wantError(t, err, want)
		}
	}
}

func TestADamagedTileFailsItsRead(t *testing.T) {
	texture, _ := tiledTexture(20, 20, codecZlib, nil)
	clear(texture.Tiles.Mips[0][image.Pt(1, 0)])
	level, err := cook(texture, assets.Format{Release: 427}).largest(t)
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, level.Decode(make([]byte, 20*20), 20, image.Rect(0, 0, 20, 20)), "its tile at 1, 0")
}
