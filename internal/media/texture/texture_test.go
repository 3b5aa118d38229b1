package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/pixel"
	"github.com/uefs/uefs/internal/synth/assets"
)

var (
	le     = binary.LittleEndian
	zen503 = assets.Format{Release: 503, Zen: true, Unversioned: true}
)

const volumeClass = "/Script/Engine.VolumeTexture"

func randomBytes(seed, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data) // it never fails
	return data
}

// withMips fills a texture with a whole chain of random mips.
func withMips(t assets.Texture) assets.Texture {
	t.Name = "/Game/T"
	for i := 0; max(t.Width, t.Height)>>i > 0; i++ {
		slices := max(t.Slices, 1)
		if t.Class == volumeClass {
			slices = max(slices>>i, 1)
		}
		size := pixel.Named(t.Format).SurfaceSize(max(t.Width>>i, 1), max(t.Height>>i, 1))
		t.Mips = append(t.Mips, randomBytes(i, slices*int(size)))
	}
	return t
}

// A cooking is a texture's files, which a test may change before it opens them.
type cooking struct {
	assets.Cooked
	bulk []byte
}

func cook(texture assets.Texture, f assets.Format) cooking {
	return cooking{texture.Package().Write(f), texture.Bulk()}
}

func (c cooking) open(t *testing.T) (*asset.Job, *asset.Package) {
	t.Helper()
	game := assettest.New()
	if c.bulk != nil {
		game.AddSideFile(assettest.File("T.ubulk", c.bulk))
	}
	return openPackage(t, game, assets.NewFile("T.uasset", c.Main, c.Exports))
}

func (c cooking) largest(t *testing.T) (Level, error) {
	t.Helper()
	job, p := c.open(t)
	texture, err := Read(p, 0)
	if err != nil {
		return Level{}, err
	}
	return texture.Largest(job)
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestEveryRelease(t *testing.T) {
	texture := withMips(assets.Texture{Format: "PF_G8", Width: 20, Height: 6, Streamed: 1,
		Properties: assets.Fields{{Name: "Decoy", Value: assets.Str("PF_G8")}}})
	for _, f := range assets.Formats() {
		job, p := cook(texture, f).open(t)
		read := readNamed(t, p, "T")
		if want := (Summary{Format: "PF_G8", Width: 20, Height: 6, Slices: 1, Mips: 5}); read.Summary != want {
			t.Errorf("%s: got %+v", f, read.Summary)
		}
		level, err := read.Largest(job)
		if err != nil || !bytes.Equal(pixelsOf(t, level.Picture), texture.Mips[0]) {
			t.Errorf("%s: the pixels differ: %v", f, err)
		}
	}
}

func TestLongPropertiesAreSearched(t *testing.T) {
	for padding := shortSearch - 110; padding < shortSearch-30; padding++ {
		texture := withMips(assets.Texture{Format: "PF_G8", Width: 1, Height: 1,
			Properties: assets.Fields{{Name: "Note", Value: assets.Str(strings.Repeat("x", padding))}}})
		if _, err := cook(texture, zen503).largest(t); err != nil {
			t.Fatalf("after %d bytes: %v", padding, err)
		}
	}
}

func TestAGamesOwnClass(t *testing.T) {
	own := withMips(assets.Texture{Class: "FancyTexture", Format: "PF_G8", Width: 4, Height: 4, Slices: 3})
	if level, err := cook(own, zen503).largest(t); err != nil || level.Height != 12 {
		t.Errorf("got %+v, %v", level, err)
	}
	_, p := cook(own, zen503).open(t)
	readNamed(t, p, "T")

	target := assets.Asset("/Game/T", "/Script/Engine.TextureRenderTarget2D", assets.Fields{
		{Name: "Format", Value: assets.Name("PF_G8")}, {Name: "Note", Value: assets.Str("PF_G8")}}, nil)
	_, p = cooking{Cooked: target.Write(zen503)}.open(t)
	exports, _ := Exports(p)
	if _, err := Read(p, 0); len(exports) > 0 || !errors.Is(err, ErrNotTexture) {
		t.Errorf("a render target gives %v, %v", exports, err)
	}
}

func TestChoiceOfMip(t *testing.T) {
	whole := cook(withMips(assets.Texture{Format: "PF_DXT1", Width: 64, Height: 16, Streamed: 2}), zen503)
	alone := cooking{Cooked: whole.Cooked}
	for _, c := range []struct {
		cooking
		side, width int
		warning     string
	}{
		{whole, 64, 64, ""}, {whole, 63, 32, ""}, {whole, 0, 1, ""}, {alone, 16, 16, ""},
		{alone, 64, 16, "its .ubulk is in none of the sources, so it is shown at 16 × 4, not 64 × 16"},
	} {
		job, p := c.open(t)
		level, err := readNamed(t, p, "T").Within(job, c.side)
		if err != nil || level.Width != c.width || (level.Warning == nil) != (c.warning == "") {
			t.Errorf("within %d: got %+v, %v", c.side, level, err)
		}
		if c.warning != "" {
			wantError(t, level.Warning, c.warning)
		}
	}
}

func TestBadTexturesAreRefused(t *testing.T) {
	sound := withMips(assets.Texture{Format: "PF_DXT1", Width: 16, Height: 8, Streamed: 1})
	changed := func(change func(*assets.Texture)) cooking {
		texture := sound
		change(&texture)
		return cook(texture, zen503)
	}
	// patched overwrites four bytes, counting from the format's string.
	patched := func(offset int, value uint32) cooking {
		c := cook(sound, zen503)
		le.PutUint32(c.Main[bytes.LastIndex(c.Main, []byte("PF_DXT1"))-4+offset:], value)
		return c
	}
	whole := cook(sound, zen503)
	allStreamed := changed(func(t *assets.Texture) { t.Streamed = len(t.Mips) })
	for name, c := range map[string]struct {
		cooking
		want string
	}{
		"unknown format":  {changed(func(t *assets.Texture) { t.Format = "PF_NEW" }), "its pixel format, PF_NEW, is not supported"},
		"too few bytes":   {changed(func(t *assets.Texture) { t.Width = maxSide }), "a mip of 65536 × 8 × 1 has 64 bytes, not 262144"},
		"too wide":        {changed(func(t *assets.Texture) { t.Width = maxSide + 1 }), "PF_DXT1: the dimensions are impossible"},
		"too many slices": {changed(func(t *assets.Texture) { t.Slices = 1 << 28 }), "the dimensions are impossible"},
		"no mips":         {changed(func(t *assets.Texture) { t.Mips, t.Streamed = nil, 0 }), "without any pixels"},
		"empty mips":      {changed(func(t *assets.Texture) { t.Mips = make([][]byte, 3) }), "without any pixels"},
		"wrong end":       {patched(-36, 100), "no known layout"},
		"too many mips":   {patched(16, 1<<30), "no known layout"},
		"no string":       {patched(4, 0), "no known layout"},
		"short side file": {cooking{whole.Cooked, whole.bulk[:63]}, "cut short or from another build"},
		"no side file":    {cooking{Cooked: allStreamed.Cooked}, "its .ubulk is in none of the sources; add"},
		"no entry":        {cooking{Cooked: assets.Asset("/Game/T", "/Script/Engine.Texture2D", nil, nil).Write(zen503)}, "holds no pixels"},
		"no exports":      {cooking{Cooked: assets.Cooked{Main: cook(sound, assets.Format{Release: 427}).Main}}, ".uexp is missing"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := c.largest(t)
			wantError(t, err, c.want)
		})
	}
}

// failingAfter is a file on a disk that fails.
type failingAfter struct {
	data []byte
	good int
}

func (f *failingAfter) ReadAt(p []byte, off int64) (int, error) {
	if int(off)+len(p) > f.good {
		return 0, io.ErrNoProgress
	}
	return copy(p, f.data[off:]), nil
}

func TestAFailedReadIsNotABadLayout(t *testing.T) {
	cooked := cook(withMips(assets.Texture{Format: "PF_G8", Width: 128, Height: 128}), assets.Format{Release: 427})
	for _, good := range []int{0, shortSearch} {
		f := assettest.File("T.uasset", cooked.Main)
		f.Exports = io.NewSectionReader(&failingAfter{cooked.Exports, good}, 0, int64(len(cooked.Exports)))
		_, p := openPackage(t, assettest.New(), f)
		if _, err := Read(p, 0); !asset.IsReadError(err) {
			t.Errorf("after %d bytes: got %v", good, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, format := range []assets.Format{{Release: 414}, {Release: 421}, {Release: 425}, {Release: 427, Zen: true}, {Release: 500}, zen503} {
		textures := []assets.Texture{
			withMips(assets.Texture{Format: "PF_DXT1", Width: 8, Height: 8, Streamed: 1}),
			withMips(assets.Texture{Class: "/Script/Engine.TextureCube", Format: "PF_R16F", Width: 2, Height: 2, Slices: 6}),
		}
		if format.Release >= 423 {
			virtual, _ := tiledTexture(20, 10, codecPlain, nil)
			textures = append(textures, virtual)
		}
		for _, texture := range textures {
			c := cook(texture, format)
			f.Add(append(c.Main, c.Exports...), c.bulk)
		}
	}
	f.Fuzz(func(t *testing.T, main, bulk []byte) {
		game := assettest.New()
		game.AddSideFile(assettest.File("T.ubulk", bulk))
		job := asset.NewLibrary(game, asset.Options{}).NewJob()
		p, err := job.Open(assettest.File("T.uasset", main))
		if err != nil {
			return
		}
		exports, _ := Exports(p)
		for _, export := range exports[:min(len(exports), 4)] {
			if texture, err := Read(p, export); err == nil {
				checkReadable(t, job, texture)
			}
		}
	})
}

// checkReadable fails unless what a texture offers can be read. Only inflating may fail later.
func checkReadable(t *testing.T, job *asset.Job, texture *Texture) {
	if level, err := texture.Largest(job); err == nil {
		corner := level.Crop(image.Rect(max(0, level.Width-64), max(0, level.Height-64), level.Width, level.Height))
		_, err := io.Copy(io.Discard, corner.File())
		if err != nil && !texture.Virtual && !errors.Is(err, asset.ErrMalformed) {
			t.Error(err)
		}
	}
	if dds, err := texture.DDS(job); err == nil {
		if _, err := io.Copy(io.Discard, dds.File); err != nil && !errors.Is(err, asset.ErrMalformed) {
			t.Error(err)
		}
	}
}
