package font

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/sounds"
)

// The mount's test has the fixture fonts judged.

func exportWith(t testing.TB, native []byte) (*asset.Job, *asset.Package) {
	t.Helper()
	cooked := assets.Asset("/Game/X", "/Script/Engine.FontFace", assets.Fields{{Name: "Hinting", Value: assets.Int(1)}}, native).Write(assets.Format{Release: 414})
	job := asset.NewLibrary(assettest.New(), asset.Options{}).NewJob()
	p, err := job.Open(assettest.File("G/Content/X.uasset", append(cooked.Main, cooked.Exports...)))
	if err != nil {
		t.Fatal(err)
	}
	return job, p
}

func TestEveryKindInEveryPlace(t *testing.T) {
	for magic, extension := range map[string]string{"\x00\x01\x00\x00": ".ttf", "true": ".ttf", "OTTO": ".otf", "ttcf": ".ttc"} {
		// Its size is the magic of TrueType.
		file := append([]byte(magic), bytes.Repeat([]byte{7}, 252)...)
		sized := slices.Concat(sounds.U32(len(file)), file, sounds.U32(0))
		_, face := exportWith(t, append(sounds.U32(1, 1), sized...))
		job, bulkData := exportWith(t, assets.InlinePayload(file))
		for place, open := range map[string]func() (Font, error){
			"bare":         func() (Font, error) { return Open(assettest.Section(file)) },
			"after a size": func() (Font, error) { return Open(assettest.Section(sized)) },
			"FontFace":     func() (Font, error) { return openFace(face, 0) },
			"FontBulkData": func() (Font, error) { return openBulkData(job, bulkData, 0) },
		} {
			if got, err := open(); err != nil || got.Extension != extension || !bytes.Equal(assettest.Bytes(t, got.File), file) {
				t.Errorf("%q, %s: %q, %v", magic, place, got.Extension, err)
			}
		}
	}
}

func TestWhatIsNoFont(t *testing.T) {
	for _, file := range []string{"", "OTTO", "scrambled bytes", "\xFF\x00\x00\x00OTTO cut short"} {
		if _, err := Open(assettest.Section([]byte(file))); !errors.Is(err, errNotFont) {
			t.Errorf("%q: %v", file, err)
		}
	}
	job, p := exportWith(t, sounds.U32(1, 0))
	_, faceErr := openFace(p, 0)
	_, bulkErr := openBulkData(job, p, 0)
	if !errors.Is(faceErr, ErrNoFont) || !errors.Is(bulkErr, ErrNoFont) {
		t.Errorf("an export with no font: %v, %v", faceErr, bulkErr)
	}
}

func FuzzFont(f *testing.F) {
	file := []byte("OTTO and its tables")
	f.Add(append(sounds.U32(len(file)), file...))
	f.Add(append(sounds.U32(1, len(file)), file...))
	f.Add(assets.InlinePayload(file))
	f.Fuzz(func(t *testing.T, data []byte) {
		check := func(found Font, err error) {
			if err == nil && extensions[string(assettest.Bytes(t, found.File)[:magicSize])] != found.Extension {
				t.Fatalf("a %s without its magic", found.Extension)
			}
		}
		job, p := exportWith(t, data)
		check(Open(assettest.Section(data)))
		check(openFace(p, 0))
		check(openBulkData(job, p, 0))
	})
}
