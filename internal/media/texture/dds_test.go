package texture

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

func ddsOf(t *testing.T, game *assettest.Game, name string) ([]byte, error) {
	t.Helper()
	job, p := openPackage(t, game, game.Find(t, name))
	dds, err := readNamed(t, p, name).DDS(job)
	if err != nil {
		return nil, err
	}
	return assettest.Bytes(t, dds.File), nil
}

func TestPillowReadsDDS(t *testing.T) {
	const script = `import io, sys; from PIL import Image
sys.stdout.buffer.write(Image.open(io.BytesIO(sys.stdin.buffer.read())).convert("RGBA").tobytes())`
	python := fixture.Python(t, "import PIL")
	game := assettest.OpenSet(t, "5.8 unversioned")
	for _, name := range []string{"T_Streaming", "T_BC3", "T_BC4", "T_BC7", "T_BGRA8", "T_G8"} {
		file, err := ddsOf(t, game, name)
		if err != nil {
			t.Fatal(err)
		}
		level := largest(t, game, name)
		if !bytes.Equal(fixture.RunOutside(t, file, python, "-c", script), asRGBA(pixelsOf(t, level.Picture), level.Layout.Channels)) {
			t.Errorf("Pillow finds other pixels in %s.dds", name)
		}
	}
}

func TestImageMagickFindsEachFaceOfACube(t *testing.T) {
	texture := withMips(assets.Texture{Class: "/Script/Engine.TextureCube", Format: "PF_B8G8R8A8", Width: 8, Height: 8, Slices: 6})
	texture.Mips = texture.Mips[:3] // ImageMagick 6 forgets to skip a mip of one pixel
	job, p := cook(texture, zen503).open(t)
	dds, err := readNamed(t, p, "T").DDS(job)
	if err != nil {
		t.Fatal(err)
	}
	faces := fixture.RunOutside(t, assettest.Bytes(t, dds.File), "convert", "dds:-", "-depth", "8", "bgra:-")
	if !bytes.Equal(faces, texture.Mips[0]) {
		t.Error("the faces differ")
	}
}

func TestOrderOfSlicesAndMips(t *testing.T) {
	const mipCountAt, arraySizeAt = 28, 140
	array := withMips(assets.Texture{Class: "/Script/Engine.Texture2DArray", Format: "PF_G8", Width: 2, Height: 2, Slices: 2})
	volume := withMips(assets.Texture{Class: volumeClass, Format: "PF_G8", Width: 2, Height: 2, Slices: 2})
	gap := withMips(assets.Texture{Format: "PF_G8", Width: 8, Height: 8})
	gap.Mips[0], gap.Mips[2] = nil, nil
	for name, c := range map[string]struct {
		texture          assets.Texture
		headerSize, mips int
		want             []byte
	}{
		"array":  {array, 148, 2, slices.Concat(array.Mips[0][:4], array.Mips[1][:1], array.Mips[0][4:], array.Mips[1][1:])},
		"volume": {volume, 128, 2, slices.Concat(volume.Mips...)},
		"gap":    {gap, 128, 1, gap.Mips[1]},
	} {
		job, p := cook(c.texture, zen503).open(t)
		dds, err := readNamed(t, p, "T").DDS(job)
		if err != nil {
			t.Fatal(err)
		}
		file := assettest.Bytes(t, dds.File)
		if !bytes.Equal(file[c.headerSize:], c.want) || int(le.Uint32(file[mipCountAt:])) != c.mips || name == "array" && file[arraySizeAt] != 2 {
			t.Errorf("%s: got %x", name, file)
		}
	}
}

func TestWhatDDSCannotHold(t *testing.T) {
	for folder, name := range map[string]string{"ue5.3": "BaseFlattenDiffuseMap_VT", "ue5.5": "Sheen_LTC", "ue4.27-astc": "T_Home"} {
		if _, err := ddsOf(t, assettest.Folder(t, "textures/"+folder), name); !errors.Is(err, ErrNoDDS) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
