//go:build linux

package main

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

const (
	textureCook = "ue5.8/IoStore/Unversioned/Zlib"
	assets58    = "CUE4ParseFixtures/Content/Fixtures"
)

// rgbaOf has ImageMagick decode a file.
func (u *user) rgbaOf(file string) string {
	u.t.Helper()
	u.needs("convert")
	return u.finish(u.command("convert", file, "-depth", "8", "rgba:-")).exits(0).stdout
}

func picturesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".png", ".exr", ".dds"}, filepath.Ext(name)) {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestTexturesThroughAMount(t *testing.T) {
	u := newUser(t)
	u.needs("pngcheck", "ffmpeg")
	source := fixture.Path(t, textureCook)
	dir := filepath.Join(u.mount("--png", "--dds", source), assets58, "Textures")

	// On a mount of its own, a read finds nothing made already.
	fresh := filepath.Join(u.mount("--png", "--dds", source), assets58, "Textures")
	random := rand.New(rand.NewPCG(1, 4))
	kinds := map[string]int{}
	for _, name := range picturesIn(t, dir) {
		kinds[filepath.Ext(name)]++
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		whole := readFile(t, filepath.Join(dir, name))
		equal(t, "the size of "+name, info.Size(), int64(len(whole)))
		file, err := os.Open(filepath.Join(fresh, name))
		must(t, err)
		for _, start := range []int{len(whole) - 20, random.IntN(len(whole)), random.IntN(len(whole))} {
			part := make([]byte, min(len(whole)-start, 1+random.IntN(9000)))
			if _, err := file.ReadAt(part, int64(start)); err != nil || string(part) != whole[start:][:len(part)] {
				t.Errorf("%s differs at %d: %v", name, start, err)
			}
		}
		must(t, file.Close())
	}
	equal(t, "the siblings", kinds, map[string]int{".png": 17, ".exr": 4, ".dds": 19})

	u.shell(`pngcheck -q "$1"/*.png`, dir).exits(0)
	var inputs []string
	for i, name := range []string{"T_G16.png", "T_UDIM.png", "T_Cube.png", "T_BC6H.exr", "T_FloatRGBA.exr", "T_R16F.exr", "T_BC3.dds"} {
		inputs = append([]string{"-i", filepath.Join(dir, name)}, append(inputs, "-map", strconv.Itoa(i))...)
	}
	u.finish(u.command("ffmpeg", slices.Concat([]string{"-v", "error", "-xerror", "-err_detect", "crccheck+explode"}, inputs, []string{"-f", "null", "-"})...)).exits(0).isQuiet()
	for ours, original := range map[string]string{"T_BGRA8.png": "rgba.png", "T_BGRA8.dds": "rgba.png", "T_G8.png": "grayscale.png"} {
		if u.rgbaOf(filepath.Join(dir, ours)) != u.rgbaOf(fixture.Path(t, "ue5.8/SourceTextures/"+original)) {
			t.Errorf("%s is not the picture %s", ours, original)
		}
	}
}

func TestExtractAndCatCompressPictures(t *testing.T) {
	u := newUser(t)
	u.needs("pngcheck")
	source := fixture.Path(t, "wild/toc6-chunk")
	const name = "Skybox/Content/StarterContent/Textures/T_Tech_Hex_Tile_M.png"
	mounted := filepath.Join(u.mount("--png", source), name)
	u.uefs("extract", "--png", source, "out").exits(0)
	written := readFile(t, u.path("out/"+name))
	if stored := readFile(t, mounted); len(written) > len(stored)/4 || u.rgbaOf(mounted) != u.rgbaOf("out/"+name) {
		t.Errorf("the extracted file has %d bytes against %d, or other pixels", len(written), len(stored))
	}
	u.finish(u.command("pngcheck", "-q", "out/"+name)).exits(0)
	if u.uefs("cat", source, filepath.Base(name)).exits(0).stdout != written {
		t.Error("cat and extract give different files")
	}
	again := u.uefs("extract", "--png", source, "out").exits(0)
	contains(t, again.stdout+again.stderr, "0 files written")
}

func TestDiffOfExtractedPicturesFindsNoChange(t *testing.T) {
	u := newUser(t)
	header, bulk := textureFiles(greyTexture("T", 'a'))
	source := u.ioStore("Paks/pakchunk0.utoc", pack.IoStore{}, header, bulk)
	_, bulk = textureFiles(greyTexture("T", 'b'))
	repainted := u.ioStore("Other/pakchunk0.utoc", pack.IoStore{}, header, bulk)
	for dir, args := range map[string][]string{"all": {"--dds"}, "exports": {"--exports"}, "pictures": {"*.png"}} {
		u.uefs(append([]string{"extract", "--png", source, dir}, args...)...).exits(0)
		u.uefs("diff", dir, source).exits(0).prints()
		u.uefs("diff", source, dir).exits(0).prints()
		contains(t, u.uefs("diff", dir, repainted).exits(diffDifferent).stdout, "changed: Game/Content/T.")
	}
}

func TestWhichExportsGetPictures(t *testing.T) {
	u := newUser(t)
	for folder, want := range map[string][]string{
		"ue4.27-ui": {"Pong_logo.exports/Pong_logo.png", "Pong_logo.exports/Pong_logo_0.png", "Pong_logo.png"},
		"ue4.24": {
			"MainMap_BuiltData.exports/HQ_Lightmap0_1.png", "MainMap_BuiltData.exports/LQ_Lightmap_0_1.png",
			"MainMap_BuiltData.exports/ShadowMapTexture2D_0.png", "T_Title.exports/T_Title.png", "T_Title.png",
		},
	} {
		equal(t, folder, picturesIn(t, u.mount("--png", "--exports", fixture.Path(t, "textures/"+folder))), want)
	}
}

func TestAnUnversionedSpriteNeedsMappings(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, textureCook)
	const sprite = assets58 + "/Paper2D/Sprite_Fixture.png"
	u.uefs("extract", "--png", source, "out", sprite).exits(1).says("Sprite_Fixture", "it is a sprite", "--usmap")
	u.uefs("extract", "--png", "--usmap", fixture.Path(t, "ue5.8/Mappings/CUE4ParseFixtures-Zstandard.usmap"), source, "out", sprite).exits(0)
	if u.rgbaOf("out/"+sprite) != u.rgbaOf(fixture.Path(t, "ue5.8/SourceTextures/rgba.png")+"[16x16+0+0]") {
		t.Error("the sprite is not the corner of its sheet")
	}
	u.uefs("extract", "--png", source, "other", sprite).exits(1)
}

// greyTexture has two mips of one level each, and the larger in its .ubulk.
func greyTexture(name string, level byte) assets.Texture {
	return assets.Texture{Name: "/Game/" + name, Format: "PF_G8", Width: 4, Height: 2, Streamed: 1,
		Mips: [][]byte{bytes.Repeat([]byte{level}, 8), {1, 1}}}
}

func textureFiles(texture assets.Texture) (header, bulk pack.File) {
	p := texture.Package()
	header = pack.File{Path: p.Path("Game") + ".uasset", Data: p.Write(assets.Format{Release: 501, Zen: true, Unversioned: true}).Main}
	return header, pack.File{Path: p.Path("Game") + ".ubulk", Data: texture.Bulk()}
}

func TestAPatchOfOnlyTheBulkDataChangesThePicture(t *testing.T) {
	u := newUser(t)
	write := func(container string, modTime time.Time, files ...pack.File) {
		stem := strings.TrimSuffix(u.ioStore("Paks/"+container+".utoc", pack.IoStore{}, files...), ".utoc")
		must(t, os.Chtimes(stem+".utoc", modTime, modTime))
		must(t, os.Chtimes(stem+".ucas", modTime, modTime))
	}
	check := func(level string, modTime time.Time) {
		t.Helper()
		u.uefs("extract", "--png", "Paks", "out").exits(0)
		for _, dir := range []string{u.mount("--png", "Paks"), u.path("out")} {
			file := filepath.Join(dir, "Game/Content/T.png")
			equal(t, file, u.rgbaOf(file), strings.Repeat(level+level+level+"\xFF", 8))
			info, err := os.Stat(file)
			must(t, err)
			equal(t, "the time of "+file, info.ModTime().Unix(), modTime.Unix())
		}
	}
	released, patched := time.Unix(1_600_000_000, 0), time.Unix(1_700_000_000, 0)
	header, bulk := textureFiles(greyTexture("T", 'a'))
	write("pakchunk0", released, header, bulk)
	check("a", released)
	_, bulk = textureFiles(greyTexture("T", 'b'))
	write("pakchunk0_P", patched, bulk)
	check("b", patched)
}

func TestBadTexturesCostOnlyThemselves(t *testing.T) {
	u := newUser(t)
	var files []pack.File
	for _, name := range []string{"Good", "Alone", "Novel", "Changed", "Short"} {
		texture := greyTexture(name, 'a')
		switch name {
		case "Novel":
			texture.Format = "PF_NOVEL"
		case "Changed":
			texture.Width = 60000
		}
		header, bulk := textureFiles(texture)
		if name == "Short" {
			bulk.Data = bulk.Data[1:]
		}
		files = append(files, header)
		if name != "Alone" {
			files = append(files, bulk)
		}
	}
	source := u.ioStore("pakchunk0.utoc", pack.IoStore{}, files...)
	causes := []string{
		"Alone.uasset: its .ubulk is in none of the sources, so it is shown at 2 × 1, not 4 × 2",
		"its pixel format, PF_NOVEL, is not supported", "its pixels are in no known layout", "cut short or from another build",
	}
	want := []string{"Game/Content/Alone.png", "Game/Content/Good.png"}
	equal(t, "the mount's pictures", picturesIn(t, u.mount("--png", source)), want)
	contains(t, u.log(), causes...)
	for range 2 { // the second time with an index cache
		u.uefs("extract", "--png", source, "out").exits(3).says(causes...)
	}
	equal(t, "the extracted pictures", picturesIn(t, u.path("out")), want)
	equal(t, "the smaller mip", u.rgbaOf("out/"+want[0]), "\x01\x01\x01\xFF\x01\x01\x01\xFF")
	u.uefs("extract", "--png", source, "out", want[0]).exits(0)
}

func TestTextureExamplesRunAsWritten(t *testing.T) {
	page := readFile(t, filepath.Join(fixture.Root(), "docs/textures.md"))
	contains(t, page, "```console\n$ ")
	replay(t, page)
}
