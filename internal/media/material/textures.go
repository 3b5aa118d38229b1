package material

import (
	"math"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/texture"
)

// A storedTexture has no images if it is absent, damaged, of floats or no Texture2D.
type storedTexture struct {
	// asStored serves every role but that of a normal map.
	asStored, asNormalMap  *Image
	isNormalMap, hasColors bool
}

func (t *storedTexture) imageFor(role Role) *Image {
	if role == Normal {
		return t.asNormalMap
	}
	return t.asStored
}

func (f *Finder) texture(r reference) *storedTexture {
	at, found := f.locate(r)
	if !found {
		return &storedTexture{}
	}
	if f.textures[at] == nil {
		f.textures[at] = f.readTexture(at)
	}
	return f.textures[at]
}

func (f *Finder) readTexture(at location) *storedTexture {
	t := &storedTexture{}
	stored, err := texture.Read(at.pkg, at.export)
	if err != nil || stored.Slices > 1 {
		f.note(err)
		return t
	}
	level, err := stored.Within(f.job, MaxSide)
	if err != nil || level.Layout.IsFloat() {
		f.note(err)
		return t
	}
	name := at.pkg.Exports[at.export].Name
	t.asStored = &Image{Name: name, Picture: level.Picture, Weight: level.Weight}
	if level.Layout.Channels < 3 {
		return t
	}
	t.asNormalMap = &Image{Name: name, Picture: toNormalMap(level.Picture, stored.Format), Weight: level.Weight}
	properties := f.properties(at)
	isLinear := properties.Field("SRGB") != nil && !properties.Field("SRGB").Bool()
	t.isNormalMap = stored.Format == "PF_BC5" || strings.Contains(properties.Field("CompressionSettings").Text(), "TC_Normalmap")
	t.hasColors = !t.isNormalMap && !isLinear
	return t
}

// toNormalMap inverts green, since Unreal's points down the image.
func toNormalMap(p *picture.Picture, format string) *picture.Picture {
	sampleSize := p.Layout.Sample.Size()
	lacksZ := strings.HasPrefix(format, "PF_ASTC") && p.Layout.Size() == 4
	return p.Map(func(pixels []byte) {
		for pixel := range slices.Chunk(pixels, p.Layout.Size()) {
			if lacksZ {
				completeNormal(pixel)
			}
			for i := sampleSize; i < 2*sampleSize; i++ {
				pixel[i] = ^pixel[i]
			}
		}
	})
}

// completeNormal works out blue. Y is in green, or in alpha where all colours hold X.
func completeNormal(rgba []byte) {
	const half = 127.5
	if rgba[0] == rgba[1] && rgba[1] == rgba[2] {
		rgba[1] = rgba[3]
	}
	x := float64(rgba[0])/half - 1
	y := float64(rgba[1])/half - 1
	rgba[2] = uint8(math.Round(half * (1 + math.Sqrt(max(0, 1-x*x-y*y)))))
	rgba[3] = 0xFF
}
