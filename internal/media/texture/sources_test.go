package texture

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
)

func largest(t *testing.T, game *assettest.Game, name string) Level {
	t.Helper()
	job, p := openPackage(t, game, game.Find(t, name))
	level, err := readNamed(t, p, name).Largest(job)
	if err != nil {
		t.Fatal(err)
	}
	return level
}

// sourceImage returns the RGBA of images that textures were made from, two to a row.
func sourceImage(t *testing.T, names ...string) []byte {
	var sheet *image.NRGBA
	for i, name := range names {
		part, err := png.Decode(bytes.NewReader(fixture.Read(t, "ue5.8/SourceTextures/"+name+".png")))
		if err != nil {
			t.Fatal(err)
		}
		size := part.Bounds().Size()
		if sheet == nil {
			sheet = image.NewNRGBA(image.Rectangle{Max: size.Mul(min(len(names), 2))})
		}
		draw.Draw(sheet, part.Bounds().Add(image.Pt(i%2*size.X, i/2*size.Y)), part, image.Point{}, draw.Src)
	}
	return sheet.Pix
}

func TestPicturesResembleTheirSources(t *testing.T) {
	desktop, android := assettest.OpenSet(t, "5.8 unversioned"), assettest.OpenSet(t, "5.8 android")
	for _, c := range []struct {
		game             *assettest.Game
		texture, sources string
		// tolerance bounds the mean difference of each channel.
		tolerance float64
	}{
		{desktop, "T_BGRA8", "rgba", 0}, {desktop, "T_G8", "grayscale", 0},
		{desktop, "T_BC1", "rgb", 4}, {desktop, "T_BC3", "rgba", 4}, {desktop, "T_BC4", "grayscale", 4},
		{desktop, "T_BC5", "normal", 4}, {desktop, "T_BC7", "rgba", 4},
		{desktop, "T_Streaming", "streaming", 4}, {desktop, "T_Virtual", "streaming", 4},
		{desktop, "T_UDIM", "udim.1001 udim.1002 udim.1011 udim.1012", 4},
		{android, "T_ASTC_4x4", "rgba", 4}, {android, "T_ASTC_6x6", "rgba", 6}, {android, "T_ASTC_12x12", "rgba", 12},
		{android, "T_ETC2_RGB", "rgb", 6}, {android, "T_ETC2_RGBA", "rgba", 6},
		{android, "T_EAC_R11", "grayscale", 4}, {android, "T_EAC_RG11", "normal", 4},
	} {
		level := largest(t, c.game, c.texture)
		got := asRGBA(pixelsOf(t, level.Picture), level.Layout.Channels)
		want := sourceImage(t, strings.Fields(c.sources)...)
		if len(got) != len(want) {
			t.Fatalf("%s has %d bytes of pixels, want %d", c.texture, len(got), len(want))
		}
		var differences [4]float64
		for i := range got {
			differences[i%4] += float64(max(got[i], want[i])-min(got[i], want[i])) * 4 / float64(len(got))
		}
		if max(differences[0], differences[1], differences[2], differences[3]) > c.tolerance {
			t.Errorf("%s differs from its source by %.1f", c.texture, differences)
		}
	}
}

// siblingsOf returns the hash of each file that a game's textures give, or why there is none.
func siblingsOf(t *testing.T, game *assettest.Game) map[string]string {
	siblings := map[string]string{}
	for _, f := range game.Packages {
		job, p := openPackage(t, game, f)
		exports, err := Exports(p)
		if err != nil {
			t.Fatal(err)
		}
		for _, export := range exports {
			texture, err := Read(p, export)
			if err != nil {
				t.Fatalf("%s: %v", f.Path, err)
			}
			name := f.Path + ":" + p.Exports[export].Name
			if level, err := texture.Largest(job); err == nil {
				siblings[name+level.Extension()] = hashOf(assettest.Bytes(t, level.File()))
			}
			if dds, err := texture.DDS(job); err == nil {
				siblings[name+".dds"] = hashOf(assettest.Bytes(t, dds.File))
			}
		}
	}
	return siblings
}

func TestEveryCookGivesTheSameBytes(t *testing.T) {
	want := siblingsOf(t, assettest.OpenSet(t, "5.8 tagged"))
	for set, least := range map[string]int{"5.8 unversioned": max(len(want), 40), "5.8 tagged pak": 4, "5.8 unversioned pak": 4} {
		got := siblingsOf(t, assettest.OpenSet(t, set))
		if len(got) < least {
			t.Errorf("%s gives %d files, want %d", set, len(got), least)
		}
		for name, hash := range got {
			if hash != want[name] {
				t.Errorf("%s: %s differs from the tagged IoStore cook's", set, name)
			}
		}
	}
}
