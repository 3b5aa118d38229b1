package asset_test

import (
	"errors"
	"io"
	"maps"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/synth/assets"
)

type verdict struct {
	kind    asset.TableKind
	certain bool
}

// sniff also checks that the short cut agrees with a look at every export.
func sniff(t testing.TB, library *asset.Library, f asset.File) verdict {
	t.Helper()
	kind, certain, err := library.Sniff(f)
	if err != nil {
		t.Fatalf("%s: %v", f.Path, err)
	}
	job := library.NewJob()
	p, want := open(t, job, f), verdict{asset.NoTable, true}
	for i := range p.Exports {
		kind, certain := job.TableKind(p, i)
		if p.Exports[i].TopLevel() && kind != asset.NoTable && (want.kind == asset.NoTable || !want.certain) {
			want = verdict{kind, certain}
		}
	}
	if got := (verdict{kind, certain}); got != want {
		t.Errorf("%s is sniffed as %v, and its exports say %v", f.Path, got, want)
	}
	if survey, err := surveyOf(library, f); err != nil || survey.Class != "" && survey.Class != job.MainClass(p) || survey.Class == "" && p.Zen == nil {
		t.Errorf("%s is surveyed as %+v, %v, and its class is %q", f.Path, survey, err, job.MainClass(p))
	}
	return want
}

func TestSniffFixtures(t *testing.T) {
	data, curve := verdict{asset.DataTable, true}, verdict{asset.CurveTable, true}
	ue58 := map[string]verdict{
		"DT_AllProperties": data, "DT_Composite": data, "DT_Overrides": data, "ST_Fixed": {asset.StringTable, true},
		"CT_Composite": curve, "CT_Rich": curve, "CT_Simple": curve, "CT_SimpleOverrides": curve,
	}
	tables := map[string]map[string]verdict{
		"5.8 tagged": ue58, "5.8 unversioned": ue58,
		"5.8 tagged pak": {"DT_AllProperties": data}, "5.8 unversioned pak": {"DT_AllProperties": data},
		"4.27 tables": {"DT_BattleBP": data, "DT_CriticalLS": data, "DT_SpeedRacer": data},
		"4.27 pak":    {"HighlighRichtText": data},
		"mk1-shaped":  {"SubZero_Skins": data, "SubZero_Fatalities": data, "SubZero_Gear": data, "SubZero_Settings": {asset.DataTable, false}},
	}
	for _, set := range assettest.Sets {
		game := assettest.Open(t, set.Patterns...)
		for _, r := range []asset.Resolver{game, assettest.New()} {
			library, got := asset.NewLibrary(r, asset.Options{}), map[string]verdict{}
			for _, f := range game.Packages {
				if v := sniff(t, library, f); v.kind != asset.NoTable {
					got[stem(f.Path)] = v
				}
			}
			if !maps.Equal(got, tables[set.Name]) {
				t.Errorf("%s: %v", set.Name, got)
			}
		}
	}
}

func TestSniffSubclasses(t *testing.T) {
	known := types{"Loot": "DataTable", "Graph": "CurveTable", "NotADataTable": "Object"}
	no, yes, maybe := verdict{asset.NoTable, true}, verdict{asset.DataTable, true}, verdict{asset.DataTable, false}
	for _, c := range []struct {
		class               string
		types               asset.Types
		tagged, unversioned verdict
	}{
		{"Loot", nil, maybe, no},
		{"Loot", known, yes, yes},
		{"Graph", known, verdict{asset.CurveTable, true}, verdict{asset.CurveTable, true}},
		{"LootDataTable", nil, yes, yes},
		{"LootDataTable", known, yes, yes},
		{"NotADataTable", known, no, no},
		{"/Script/MK12.MKDialogueTable", nil, yes, yes},
	} {
		table := assets.DataTable("/Game/T", "Row", nil)
		table.Exports[0].Class = c.class
		for _, format := range assets.Formats() {
			game, want := assets.NewGame(format, table), c.tagged
			if format.Unversioned {
				want = c.unversioned
			}
			if got := sniff(t, asset.NewLibrary(game, asset.Options{Types: c.types}), game.File(table.Name)); got != want {
				t.Errorf("%s in %v, mappings %v: %v, want %v", c.class, format, c.types != nil, got, want)
			}
		}
	}
}

type meter struct {
	io.ReaderAt
	reads, bytes int
}

func (m *meter) ReadAt(p []byte, off int64) (int, error) {
	m.reads, m.bytes = m.reads+1, m.bytes+len(p)
	return m.ReaderAt.ReadAt(p, off)
}

func TestSniffReadsLittle(t *testing.T) {
	f := assettest.Loose(t, "zen-pairs/UE5.4/Randy.uzenasset")
	m := &meter{ReaderAt: f.Main}
	f.Main = io.NewSectionReader(m, 0, f.Main.Size())
	if kind, _, err := asset.NewLibrary(assettest.New(), asset.Options{}).Sniff(f); kind != asset.NoTable || err != nil || m.reads != 1 || m.bytes > 8<<10 {
		t.Errorf("kind %d after %d reads of %d bytes: %v", kind, m.reads, m.bytes, err)
	}
}

func BenchmarkSniff(b *testing.B) {
	for _, name := range []string{"5.8 tagged", "5.8 unversioned", "4.27 tables", "4.27 pak"} {
		game := assettest.OpenSet(b, name)
		library := asset.NewLibrary(game, asset.Options{})
		files := make([]asset.File, len(game.Packages))
		for i, f := range game.Packages {
			files[i] = assettest.File(f.Path, assettest.Bytes(b, f.Main))
		}
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if _, _, err := library.Sniff(files[i%len(files)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// flaky fails its reads while its cause is set.
type flaky struct {
	io.ReaderAt
	cause error
}

func (f *flaky) ReadAt(p []byte, off int64) (int, error) {
	if f.cause != nil {
		return 0, f.cause
	}
	return f.ReaderAt.ReadAt(p, off)
}

func TestGlobalTableIsReadAgainAfterAFailure(t *testing.T) {
	thing := assets.Asset("/Game/X", "/Script/Far.Thing", nil, nil)
	game := assets.NewGame(assets.Format{Release: 503, Zen: true}, thing)
	global := game.Global[5]
	disk := &flaky{global.Main, errors.New("the disk is away")}
	global.Main = io.NewSectionReader(disk, 0, global.Main.Size())
	game.Global[5] = global
	library := asset.NewLibrary(game, asset.Options{})
	if survey, _ := surveyOf(library, game.File(thing.Name)); survey.Class != "" || !survey.Provisional {
		t.Errorf("while it is away: %+v", survey)
	}
	disk.cause = nil
	if survey, _ := surveyOf(library, game.File(thing.Name)); survey.Class != "Thing" || survey.Provisional {
		t.Errorf("once it is back: %+v", survey)
	}
}

func surveyOf(library *asset.Library, f asset.File) (asset.Survey, error) {
	return library.Survey(f.Main, func() asset.File { return f })
}
