package soundwave

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"path"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/audio/audiotest"
)

func openFile(t testing.TB, resolver asset.Resolver, f asset.File) (audio.Sound, error) {
	t.Helper()
	job := asset.NewLibrary(resolver, asset.Options{}).NewJob()
	p, err := job.Open(f)
	if err != nil {
		t.Fatal(err)
	}
	return Open(job, p, len(p.Exports)-1)
}

func openFixture(t testing.TB, g *assettest.Game, stem string) audio.Sound {
	t.Helper()
	sound, err := openFile(t, g, g.Find(t, stem))
	if err != nil {
		t.Fatalf("%s: %v", stem, err)
	}
	return sound
}

func samplesOf(t testing.TB, sound audio.Sound) audiotest.Samples {
	t.Helper()
	file := assettest.Bytes(t, sound.File)
	if sound.Extension == ".wav" {
		return audiotest.ParseWAV(t, file)
	}
	return audiotest.DecodeBytes(t, sound.Extension, file)
}

// The mount's test has the samples of these judged. This one checks what a mount does not show.
func TestFixturesAreSummarizedAndPassedOnUnchanged(t *testing.T) {
	zen := assettest.OpenSet(t, "5.8 unversioned")
	for _, row := range audiotest.Rows(t) {
		if strings.Contains(row.Path, "wwise") {
			continue
		}
		g := zen
		if strings.HasPrefix(row.Path, "sounds/") {
			g = assettest.Folder(t, path.Dir(row.Path))
		}
		sound := openFixture(t, g, strings.TrimSuffix(path.Base(row.Path), ".uasset"))
		want := row.Summary
		if row.Format == "rada" {
			want = audio.Summary{Format: "rada"}
		}
		if got, err := sound.Summarize(); got != want || sound.Extension != row.Extension {
			t.Errorf("%s: %s of %+v, %v; want %s of %+v", row.Path, sound.Extension, got, err, row.Extension, want)
		}
		if row.Format == "pcm" || row.Format == "vorbis" || row.Format == "rada" {
			if sum := sha256.Sum256(assettest.Bytes(t, sound.File)); !strings.HasPrefix(hex.EncodeToString(sum[:]), row.StreamHash) {
				t.Errorf("%s: the stream was changed", row.Path)
			}
		}
	}
}

func TestBinkIsWithinOneOfTheReference(t *testing.T) {
	loose, zen := assettest.Folder(t, "sounds"), assettest.OpenSet(t, "5.8 tagged")
	for stem, g := range map[string]*assettest.Game{
		"Book1": loose, "FirstPersonTemplateWeaponFire02": loose, "RainHit_1": loose, "S_PickUp": loose, "SW_Format_BinkAudio": zen,
	} {
		want := audiotest.ParseWAV(t, fixture.Read(t, "sounds/reference/"+stem+".wav"))
		if largest, _ := audiotest.Compare(t, samplesOf(t, openFixture(t, g, stem)).Values, want.Values); largest > 1 {
			t.Errorf("%s: a sample is off by %d", stem, largest)
		}
	}
}

// One frame out of step would halve these figures.
func TestLossyCodecsAreInStepWithTheirSource(t *testing.T) {
	g := assettest.OpenSet(t, "5.8 tagged")
	source := samplesOf(t, openFixture(t, g, "SW_Format_PCM"))
	for stem, least := range map[string]float64{"SW_Format_BinkAudio": 39.4, "SW_Format_Opus": 43} {
		if _, decibels := audiotest.Compare(t, samplesOf(t, openFixture(t, g, stem)).Values, source.Values); decibels < least {
			t.Errorf("%s is %.2f dB from its source, want %.1f", stem, decibels, least)
		}
	}
}

func TestRangesEqualAWholeRead(t *testing.T) {
	loose, zen := assettest.Folder(t, "sounds"), assettest.OpenSet(t, "5.8 tagged")
	for stem, g := range map[string]*assettest.Game{
		"FirstPersonTemplateWeaponFire02": loose, "WaterDrips05": loose, "CompileSuccess": loose, "SW_Format_Opus": zen,
	} {
		audiotest.CheckRanges(t, openFixture(t, g, stem).File, assettest.Bytes(t, openFixture(t, g, stem).File))
	}
}

// unreadableSides serves side files that fail the test if they are read.
type unreadableSides struct {
	*assettest.Game
	t *testing.T
}

func (u unreadableSides) SideFile(of asset.File, ending string) (asset.File, bool) {
	f, found := u.Game.SideFile(of, ending)
	f.Main = io.NewSectionReader(u, 0, f.Main.Size())
	return f, found
}

func (u unreadableSides) ReadAt([]byte, int64) (int, error) {
	u.t.Error("a side file was read")
	return 0, io.ErrClosedPipe
}

func TestSizesNeedNoSideFileInUE5(t *testing.T) {
	opened := 0
	for _, g := range []*assettest.Game{assettest.Folder(t, "sounds"), assettest.OpenSet(t, "5.8 unversioned")} {
		for _, f := range g.Packages {
			if strings.HasPrefix(f.Path, "sounds/ue5") || strings.Contains(f.Path, "/SW_") {
				if _, err := openFile(t, unreadableSides{g, t}, f); err != nil {
					t.Errorf("%s: %v", f.Path, err)
				}
				opened++
			}
		}
	}
	if opened < 22 {
		t.Errorf("opened only %d sounds", opened)
	}
}
