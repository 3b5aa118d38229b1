package asset_test

import (
	"bytes"
	"compress/zlib"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
)

// mipOf steps from the pixel format's string to a mip of a plain texture.
func mipOf(t *testing.T, p *asset.Package, export, mip int, format string) asset.Bulk {
	t.Helper()
	r := p.ReadExport(export)
	r.SetPos(int64(bytes.Index(r.Peek(64<<10), []byte(format+"\x00")) + len(format) + 1 + 8))
	var b asset.Bulk
	for range mip + 1 {
		if p.Releases[0] < 500 {
			r.Bool32()
		}
		b = r.Bulk()
		r.Skip(12)
	}
	if r.Err() != nil {
		t.Fatal(r.Err())
	}
	return b
}

func TestBulkDataOfRealTexturesIsFoundInEachPlace(t *testing.T) {
	places := map[string]int{}
	for line := range strings.Lines(string(fixture.Read(t, "textures/expected.tsv"))) {
		row := strings.Split(line, "\t")
		source, file, name, format, place, want := row[0], row[1], row[2], row[4], row[10], row[11]
		var g *assettest.Game
		switch {
		case place != "inline" && place != "end" && place != ".ubulk":
			continue
		case strings.HasPrefix(source, "textures/"):
			g = assettest.Folder(t, source)
		case strings.HasPrefix(source, "ue5.8/IoStore/Unversioned"):
			g = assettest.OpenSet(t, "5.8 unversioned")
			places["zen"]++
		default:
			continue
		}
		job := asset.NewLibrary(g, asset.Options{}).NewJob()
		p, err := job.Open(g.Find(t, strings.TrimSuffix(path.Base(file), path.Ext(file))))
		if err != nil {
			t.Fatal(err)
		}
		mip, _ := strconv.Atoi(row[9])
		for i, e := range p.Exports {
			if e.Name != name {
				continue
			}
			data, err := job.OpenBulk(p, mipOf(t, p, i, mip, format))
			if err != nil {
				t.Fatalf("%s/%s: %v", source, file, err)
			}
			if got := sha256.Sum256(assettest.Bytes(t, data)); hex.EncodeToString(got[:]) != want {
				t.Errorf("%s/%s: %s has other bytes than expected.tsv says", source, file, name)
			}
			places[place]++
		}
	}
	if len(places) != 4 {
		t.Errorf("tested only %v", places)
	}
}

// withReference returns a real package whose first export starts with other bytes.
func withReference(t testing.TB, reference []byte, sideFiles map[string][]byte) (*asset.Job, *asset.Package) {
	t.Helper()
	f := assettest.Loose(t, "textures/ue4.27/T_Worm_D.uasset")
	exports := fixture.Read(t, "textures/ue4.27/T_Worm_D.uexp")
	copy(exports, reference)
	f.Exports = assettest.Section(exports)
	g := assettest.New(f)
	for ending, data := range sideFiles {
		g.AddSideFile(assettest.File("textures/ue4.27/T_Worm_D"+ending, data))
	}
	job := asset.NewLibrary(g, asset.Options{}).NewJob()
	p, err := job.Open(f)
	if err != nil {
		t.Fatal(err)
	}
	return job, p
}

func words(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, v)
	}
	return data
}

func compressedPayload(named bool, blocks ...string) []byte {
	var table, data []byte
	for _, block := range blocks {
		var packed bytes.Buffer
		w := zlib.NewWriter(&packed)
		_, _ = w.Write([]byte(block))
		_ = w.Close()
		table = append(table, words(uint32(packed.Len()), 0, uint32(len(block)), 0)...)
		data = append(data, packed.Bytes()...)
	}
	header := words(asset.Tag, 0, uint32(len(blocks[0])), 0)
	if named {
		header = append(words(asset.Tag, 0x22222222, uint32(len(blocks[0])), 0), 3)
	}
	return bytes.Join([][]byte{header, words(uint32(len(data)), 0, uint32(len(strings.Join(blocks, ""))), 0), table, data}, nil)
}

func TestBulkFormsThatNoFixtureHas(t *testing.T) {
	plain, named := compressedPayload(false, "abcd", "ef"), compressedPayload(true, "abcd", "ef")
	sides := map[string][]byte{".ubulk": []byte("0123456789"), ".m.ubulk": []byte("mapped"), ".uptnl": []byte("optional")}
	for name, c := range map[string]struct {
		reference []byte
		want      string
	}{
		"optional":     {words(0x10D01, 3, 3, 2, 0), "tio"},
		"mapped":       {words(0x11501, 3, 3, 1, 0), "app"},
		"wide sizes":   {words(0x12501, 2, 0, 2, 0, 4, 0), "45"},
		"second copy":  {words(0x14501, 2, 2, 4, 0, 0x10501, 2, 0, 0), "45"},
		"extra field":  {append(words(0x8040, 2, 2, 0, 0), "..hi"...), "hi"},
		"unused":       {words(0x20, 9, 9, 0, 0), ""},
		"zlib":         {append(words(0x42, 6, uint32(len(plain)), 0, 0), plain...), "abcdef"},
		"named method": {append(words(0x42, 6, uint32(len(named)), 0, 0), named...), "abcdef"},
	} {
		job, p := withReference(t, c.reference, sides)
		r := p.ReadExport(0)
		data, err := job.OpenBulk(p, r.Bulk())
		if err != nil || r.Err() != nil {
			t.Fatalf("%s: %v, %v", name, err, r.Err())
		}
		if got := string(assettest.Bytes(t, data)); got != c.want || r.Pos() != int64(len(c.reference)) {
			t.Errorf("%s: got %q, and stopped at %d of %d", name, got, r.Pos(), len(c.reference))
		}
	}
}

func TestBulkDataThatIsNotThereIsNamed(t *testing.T) {
	job, p := withReference(t, words(0x10501, 8, 8, 4, 0), nil)
	if _, err := job.OpenBulk(p, p.ReadExport(0).Bulk()); !errors.Is(err, asset.ErrNoSideFile) || !strings.Contains(err.Error(), ".ubulk") {
		t.Errorf("with no side file: %v", err)
	}
	job, p = withReference(t, words(0x10501, 8, 8, 4, 0), map[string][]byte{".ubulk": []byte("0123456789")})
	if _, err := job.OpenBulk(p, p.ReadExport(0).Bulk()); !errors.Is(err, asset.ErrMalformed) {
		t.Errorf("with a short side file: %v", err)
	}
}

func FuzzBulk(f *testing.F) {
	payload := compressedPayload(true, "abcd", "ef")
	f.Add(append(words(0x42, 6, uint32(len(payload)), 0, 0), payload...))
	f.Add(words(0x10501, 3, 3, 2, 0))
	f.Fuzz(func(t *testing.T, reference []byte) {
		job, p := withReference(t, reference, map[string][]byte{".ubulk": reference})
		b := p.ReadExport(0).Bulk()
		data, err := job.OpenBulk(p, b)
		if err != nil {
			return
		}
		start := make([]byte, min(data.Size(), 1<<16))
		if n, err := data.ReadAt(start, 0); n < len(start) && (!b.IsCompressed() || !errors.Is(err, asset.ErrMalformed)) {
			t.Errorf("read %d of %d bytes: %v", n, len(start), err)
		}
	})
}
