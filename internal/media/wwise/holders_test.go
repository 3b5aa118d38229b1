package wwise

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/audio/audiotest"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/sounds"
)

// exportOf opens a package, and finds its export of a class.
func exportOf(t testing.TB, g *assettest.Game, stem, class string) (*asset.Job, *asset.Package, int) {
	t.Helper()
	job := asset.NewLibrary(g, asset.Options{}).NewJob()
	p, err := job.Open(g.Find(t, stem))
	if err != nil {
		t.Fatal(err)
	}
	export := slices.IndexFunc(p.Exports, func(e asset.Export) bool { return job.Object(p, e.Class).Name == class })
	if export < 0 {
		t.Fatalf("%s has no %s", stem, class)
	}
	return job, p, export
}

func TestFixtureMediaAreFoundAndSummarized(t *testing.T) {
	packages := assettest.Folder(t, "sounds/wwise-packages")
	listed := map[string][]Medium{}
	for _, row := range audiotest.Rows(t) {
		var medium *io.SectionReader
		var err error
		switch {
		case !strings.Contains(row.Path, "wwise"):
			continue
		case row.Medium != "":
			if listed[row.Path] == nil {
				listed[row.Path], err = Media(assettest.Loose(t, row.Path).Main)
			}
			i := slices.IndexFunc(listed[row.Path], func(m Medium) bool { return m.Name == row.Medium })
			if i < 0 {
				t.Fatalf("%s lacks %s: %v", row.Path, row.Medium, err)
			}
			medium = listed[row.Path][i].Data
			listed[row.Path] = slices.Delete(listed[row.Path], i, i+1)
		case path.Ext(row.Path) == ".wem":
			medium = assettest.Loose(t, row.Path).Main
		default:
			medium, err = FindMedium(exportOf(t, packages, strings.TrimSuffix(path.Base(row.Path), ".uasset"), "AkMediaAssetData"))
		}
		if err != nil {
			t.Fatalf("%s: %v", row.Path, err)
		}
		if sum := sha256.Sum256(assettest.Bytes(t, medium)); !strings.HasPrefix(hex.EncodeToString(sum[:]), row.StreamHash) {
			t.Errorf("%s %s has other bytes", row.Path, row.Medium)
		}
		got, err := Summarize(medium)
		if row.Extension == "" && !errors.Is(err, audio.ErrNoAudio) || row.Extension != "" && got != row.Summary {
			t.Errorf("%s %s: %+v, %v; want %+v", row.Path, row.Medium, got, err, row.Summary)
		}
	}
	for name, left := range listed {
		if len(left) > 0 {
			t.Errorf("%s has %d media too many", name, len(left))
		}
	}
}

func TestRealBanksWithNoMedia(t *testing.T) {
	if media, err := Media(assettest.Loose(t, "sounds/wwise-154-pcm/Init.bnk").Main); len(media) != 0 || err != nil {
		t.Errorf("Init.bnk: %d media, %v", len(media), err)
	}
	job, p, export := exportOf(t, assettest.Folder(t, "sounds/wwise-packages"), "ui_info_countdownthree", "AkAudioEventData")
	if media, err := PackagedMedia(job, p); len(media) != 0 || err != nil {
		t.Errorf("an event: %d media, %v", len(media), err)
	}
	bulks, _ := p.ExportBulks(export)
	if len(bulks) != 1 {
		t.Fatalf("the event has %d bulks", len(bulks))
	}
	if bank, err := job.OpenBulk(p, bulks[0]); err != nil || !bytes.HasPrefix(assettest.Bytes(t, bank), []byte(bankMagic)) {
		t.Errorf("the event's bank was not found: %v", err)
	}
}

func contents(t testing.TB, media []Medium, err error) map[string]string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]string{}
	for _, m := range media {
		byName[m.Name] = string(assettest.Bytes(t, m.Data))
	}
	return byName
}

var filePackage = sounds.FilePackage(
	[]sounds.File{{ID: 1, Data: sounds.Bank(sounds.File{ID: 7, Data: []byte("prefetch")}, sounds.File{ID: 8, Data: []byte("in a bank")})}},
	[]sounds.File{{ID: 7, Data: []byte("whole")}, {ID: 9, Language: 1, Data: []byte("hello")}, {ID: 9, Language: 2, Data: []byte("hallo")}},
)

func TestAFilePackageWithBanksAndLanguages(t *testing.T) {
	media, err := Media(assettest.Section(filePackage))
	if diff := cmp.Diff(map[string]string{"7": "whole", "8": "in a bank", "9": "hello", "9-2": "hallo"}, contents(t, media, err)); diff != "" {
		t.Error(diff)
	}
}

func gameOf(class string, native []byte, ubulk string) *assettest.Game {
	cooked := assets.Asset("/Game/X", "/Script/AkAudio."+class, nil, native).Write(assets.Format{Release: 427})
	g := assettest.New(assettest.File("G/Content/X.uasset", append(cooked.Main, cooked.Exports...)))
	g.AddSideFile(assettest.File("G/Content/X.ubulk", []byte(ubulk)))
	return g
}

func TestAMediumThatIsEmptyOrInNoKnownForm(t *testing.T) {
	for native, want := range map[string]error{"\x00\x00\x00\x00": audio.ErrNoAudio, "some other layout": audio.ErrDamaged} {
		if _, err := FindMedium(exportOf(t, gameOf("AkMediaAssetData", []byte(native), ""), "X", "AkMediaAssetData")); !errors.Is(err, want) {
			t.Errorf("%q: %v, want %v", native, err, want)
		}
	}
}

func TestAnEventWhoseBankHoldsMedia(t *testing.T) {
	g := gameOf("AkAudioEventData", assets.InlinePayload(sounds.Bank(sounds.File{ID: 5, Data: []byte("medium")})), "")
	job, p, _ := exportOf(t, g, "X", "AkAudioEventData")
	media, err := PackagedMedia(job, p)
	if diff := cmp.Diff(map[string]string{"5": "medium"}, contents(t, media, err)); diff != "" {
		t.Error(diff)
	}
}

// No package of Wwise 2024 is at hand. An engine sound has a table with an inline
// bulk and two in its .ubulk, so its class and payloads are replaced.
func TestMediaInATableOfBulks(t *testing.T) {
	const stem = "sounds/ue5.4-bink/WaterDrips05"
	exports, ubulk := fixture.Read(t, stem+".uexp"), fixture.Read(t, stem+".ubulk")
	inline := exports[bytes.Index(exports, []byte("ABEU")):][:28]
	copy(inline, sounds.Chunk("RIFF", make([]byte, 20)))
	copy(ubulk, append([]byte("RIFF"), sounds.U32(len(ubulk)-8)...))
	f := assettest.Loose(t, stem+".uasset")
	f.Exports = assettest.Section(exports)
	g := assettest.New(f)
	g.AddSideFile(assettest.File(stem+".ubulk", ubulk))
	job, p, export := exportOf(t, g, path.Base(stem), "SoundWave")
	p.Imports[-1-p.Exports[export].Class].Name = "AkAudioEvent"
	media, err := PackagedMedia(job, p)
	if got := contents(t, media, err); len(got) != 2 || got["bulk-0"] != string(inline) || got["bulk-1"] != string(ubulk) {
		t.Errorf("%d media, of %d and %d bytes", len(got), len(got["bulk-0"]), len(got["bulk-1"]))
	}
}

func TestBadHolders(t *testing.T) {
	bank := sounds.Bank(sounds.File{ID: 1, Data: []byte("medium")})
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"encrypted":      {[]byte("scrambled"), audio.ErrUnsupported},
		"a cut bank":     {bank[:len(bank)-1], audio.ErrDamaged},
		"no DATA":        {bank[:len(bank)-14], audio.ErrDamaged},
		"a cut package":  {filePackage[:len(filePackage)-1], audio.ErrDamaged},
		"version 2":      {slices.Concat(filePackage[:8], sounds.U32(2), filePackage[12:]), audio.ErrUnsupported},
		"billions":       {slices.Concat(filePackage[:32], sounds.U32(-1), filePackage[36:]), audio.ErrUnsupported},
		"a long listing": {slices.Concat(filePackage[:32], sounds.U32(99), filePackage[36:]), audio.ErrDamaged},
	} {
		if _, err := Media(assettest.Section(c.file)); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", name, err, c.want)
		}
	}
}

func FuzzHolders(f *testing.F) {
	f.Add(filePackage)
	f.Add(sounds.Bank(sounds.File{ID: 1, Data: []byte("medium")}))
	f.Add(slices.Concat(sounds.U32(2, 1), assets.InlinePayload([]byte("RI")), sounds.U32(0), assets.SidePayload(0, 4)))
	f.Add(assets.InlinePayload(sounds.Bank(sounds.File{ID: 1, Data: []byte("medium")})))
	f.Fuzz(func(t *testing.T, data []byte) {
		job, p, export := exportOf(t, gameOf("AkAssetData", data, "RIFF"), "X", "AkAssetData")
		media, _ := Media(assettest.Section(data))
		packaged, _ := PackagedMedia(job, p)
		if medium, err := FindMedium(job, p, export); err == nil {
			media = append(media, Medium{Data: medium})
		}
		for _, m := range append(media, packaged...) {
			assettest.Bytes(t, m.Data)
		}
	})
}
