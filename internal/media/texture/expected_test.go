package texture

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"image"
	"math"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/pixel"
)

// A row of expected.tsv, by column.
type row map[string]string

func expectedRows(t testing.TB) (rows []row) {
	reader := csv.NewReader(bytes.NewReader(fixture.Read(t, "textures/expected.tsv")))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%d records: %v", len(records), err)
	}
	for _, record := range records[1:] {
		r := row{}
		for i, column := range records[0] {
			r[column] = record[i]
		}
		rows = append(rows, r)
	}
	return rows
}

// openSource opens a folder of fixtures, with no global container.
func openSource(t testing.TB, folder string) *assettest.Game {
	switch {
	case strings.HasPrefix(folder, "textures/"), strings.HasPrefix(folder, "zen-pairs/"):
		return assettest.Folder(t, folder)
	case strings.Contains(strings.ToLower(folder), "pak"):
		return assettest.Open(t, folder+"/*.pak")
	}
	return assettest.Open(t, folder+"/*.utoc")
}

func openPackage(t testing.TB, game *assettest.Game, f asset.File) (*asset.Job, *asset.Package) {
	t.Helper()
	job := asset.NewLibrary(game, asset.Options{}).NewJob()
	p, err := job.Open(f)
	if err != nil {
		t.Fatal(err)
	}
	return job, p
}

func readNamed(t testing.TB, p *asset.Package, name string) *Texture {
	t.Helper()
	exports, err := Exports(p)
	if err != nil {
		t.Fatal(err)
	}
	for _, export := range exports {
		if p.Exports[export].Name == name {
			texture, err := Read(p, export)
			if err != nil {
				t.Fatal(err)
			}
			return texture
		}
	}
	t.Fatalf("%s is not among the textures %v", name, exports)
	return nil
}

func pixelsOf(t testing.TB, p *picture.Picture) []byte {
	t.Helper()
	stride := p.Width * p.Layout.Size()
	pixels := make([]byte, stride*p.Height)
	if err := p.Decode(pixels, stride, image.Rect(0, 0, p.Width, p.Height)); err != nil {
		t.Fatal(err)
	}
	return pixels
}

// asRGBA widens pixels of 8-bit samples.
func asRGBA(pixels []byte, channels int) (rgba []byte) {
	for i := 0; i < len(pixels); i += channels {
		switch p := pixels[i:]; channels {
		case 1:
			rgba = append(rgba, p[0], p[0], p[0], 255)
		case 3:
			rgba = append(rgba, p[0], p[1], p[2], 255)
		default:
			rgba = append(rgba, p[:4]...)
		}
	}
	return rgba
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (r row) check(t *testing.T, column, got string) {
	t.Helper()
	if got != r[column] {
		t.Errorf("%s is %s, want %s", column, got, r[column])
	}
}

func TestExpectedValues(t *testing.T) {
	games := map[string]*assettest.Game{}
	for _, r := range expectedRows(t) {
		if games[r["source"]] == nil {
			games[r["source"]] = openSource(t, r["source"])
		}
		game := games[r["source"]]
		t.Run(r["source"]+"/"+r["export"], func(t *testing.T) {
			job, p := openPackage(t, game, game.Find(t, strings.TrimSuffix(path.Base(r["file"]), path.Ext(r["file"]))))
			r.checkTexture(t, job, readNamed(t, p, r["export"]))
		})
	}
}

func (r row) checkTexture(t *testing.T, job *asset.Job, texture *Texture) {
	r.check(t, "format", texture.Format)
	r.check(t, "mips", strconv.Itoa(len(texture.mips)))
	level, err := texture.Largest(job)
	switch {
	case r["where"] == "absent":
		if err == nil || !strings.Contains(err.Error(), "held by another export") {
			t.Errorf("got %v", err)
		}
		return
	case strings.HasPrefix(r["format"], "PF_PVRTC"):
		if err == nil || !strings.Contains(err.Error(), r["format"]) {
			t.Errorf("got %v, want the format named", err)
		}
		r.checkStored(t, job, texture, 0)
		return
	case err != nil:
		t.Fatal(err)
	}
	r.check(t, "width", strconv.Itoa(level.Width))
	slices, _ := strconv.Atoi(r["slices"])
	r.check(t, "height", fmt.Sprint(float64(level.Height)/float64(slices)))
	if (level.Warning != nil) != (level.Mip > 0) {
		t.Errorf("mip %d has the warning %v", level.Mip, level.Warning)
	}
	pixels := pixelsOf(t, level.Picture)
	if r["where"] == "cpu-copy" {
		r.check(t, "stored_sha256", hashOf(pixels))
		return
	}
	r.checkStored(t, job, texture, level.Mip)
	r.checkPixels(t, level.Layout, pixels)
}

func (r row) checkStored(t *testing.T, job *asset.Job, texture *Texture, top int) {
	r.check(t, "top_mip", strconv.Itoa(top))
	var bulk asset.Bulk
	where := "virtual"
	if texture.Virtual {
		bulk = texture.tiles.chunks[0].bulk
	} else {
		m := texture.mips[top]
		bulk = m.bulk
		r.check(t, "width", strconv.Itoa(m.width))
		r.check(t, "height", strconv.Itoa(m.height))
		r.check(t, "slices", strconv.Itoa(m.slices))
		where = bulk.SideFile()
		switch {
		case bulk.IsInline():
			where = "inline"
		case where == "":
			where = "end"
		}
	}
	r.check(t, "where", where)
	data, err := job.OpenBulk(texture.pkg, bulk)
	if err != nil {
		t.Fatal(err)
	}
	r.check(t, "stored_sha256", hashOf(assettest.Bytes(t, data)))
}

func (r row) checkPixels(t *testing.T, layout pixel.Layout, pixels []byte) {
	switch {
	case r["pixel_rule"] == "half":
		r.check(t, "pixels_sha256", hashOf(pixels))
		return
	case layout.Sample == pixel.Uint16:
		for i := 0; i < len(pixels); i += 2 {
			pixels[i], pixels[i+1] = pixels[i+1], pixels[i]
		}
		fallthrough
	case layout.IsFloat():
		r.check(t, "stored_sha256", hashOf(pixels))
		return
	}
	rgba := asRGBA(pixels, layout.Channels)
	if r["format"] == "PF_BC5" || r["format"] == "PF_ETC2_RG11_EAC" {
		for i := 2; i < len(rgba); i += 4 {
			rgba[i] = 0
		}
	}
	if r["pixel_rule"] != "-" {
		r.check(t, "pixels_sha256", hashOf(rgba))
	}
	for channel, text := range strings.Split(r["mean_rgba"], ",") {
		want, err := strconv.ParseFloat(text, 64)
		sum := 0
		for i := channel; i < len(rgba); i += 4 {
			sum += int(rgba[i])
		}
		if mean := float64(sum) / float64(len(rgba)/4); err != nil || math.Abs(mean-want) > 1 {
			t.Errorf("channel %d has the mean %.2f, want %s", channel, mean, text)
		}
	}
}
