package asset_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

var le = binary.LittleEndian

func newJob(r asset.Resolver) *asset.Job { return asset.NewLibrary(r, asset.Options{}).NewJob() }

func open(t testing.TB, job *asset.Job, f asset.File) *asset.Package {
	t.Helper()
	p, err := job.Open(f)
	if err != nil {
		t.Fatalf("%s: %v", f.Path, err)
	}
	return p
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func TestHashes(t *testing.T) {
	if got := asset.PackageID("/game/Fixtures/DataTables/DT_AllProperties"); got != 0x2F5DFD2587D63A0C {
		t.Errorf("package id %016X", got)
	}
	if got := asset.ScriptID("/Script/Engine", "DataTable"); got != 0x71E24A29987BD1ED {
		t.Errorf("script id %016X", got)
	}
}

// checkTiling requires the exports to fill the data exactly, but for the tag.
func checkTiling(t *testing.T, p *asset.Package) {
	t.Helper()
	exports := slices.SortedFunc(slices.Values(p.Exports), func(a, b asset.Export) int { return int(a.Offset - b.Offset) })
	at, size := p.File.Main.Size(), p.File.Main.Size()
	if p.Zen != nil {
		at = p.Zen.HeaderSize()
	} else {
		size += p.File.Exports.Size()
	}
	for _, e := range exports {
		if e.Offset != at {
			t.Errorf("%s: %s starts at %d, want %d", p.File.Path, e.Name, e.Offset, at)
		}
		at += e.Size
	}
	if at != size && at+4 != size {
		t.Errorf("%s: the exports end at %d of %d", p.File.Path, at, size)
	}
}

func TestEveryFixture(t *testing.T) {
	const ue4 = "[4.27 4.26 4.25 4.24 4.23 4.22 4.21 4.20 4.19 4.18 4.17 4.16]"
	releases := map[string]string{
		"4.27 tables": "[4.27 4.26]", "mk1-shaped": "[4.27 4.26]", "4.27 pak": "[4.27 4.26]", "4.27 android": ue4,
		"5.1 patch": "[5.1]", "5.1 no header": "[5.1 5.0]", "toc5 mod": "[5.1]", "toc6": "[5.4]", "toc8": "[5.8 5.7 5.6]",
		"ue5 pak": "[5.5 5.4 5.3 5.2]",
	}
	for _, set := range assettest.Sets {
		t.Run(set.Name, func(t *testing.T) {
			game := assettest.Open(t, set.Patterns...)
			if len(game.Packages) != set.Packages {
				t.Errorf("%d packages, want %d", len(game.Packages), set.Packages)
			}
			want, found := releases[set.Name]
			if !found {
				want = "[5.8]"
			}
			for _, f := range game.Packages {
				p := open(t, newJob(game), f)
				if got := fmt.Sprint(p.Releases[:p.Likeliest]); p.Layout != set.Layout || got != want {
					t.Errorf("%s: layout %d of %s, want %d of %s", f.Path, p.Layout, got, set.Layout, want)
				}
				if !strings.HasPrefix(p.Name, "/") || path.Base(p.Name) != stem(f.Path) {
					t.Errorf("%s is named %s", f.Path, p.Name)
				}
				checkTiling(t, p)
				identity, err := asset.Identify(f.Main)
				wanted := asset.Identity{Name: p.Name, Zen: p.Zen != nil, Map: path.Ext(f.Path) == ".umap"}
				if p.Zen == nil && p.Releases[0] < 500 {
					wanted.Name = ""
				}
				if err != nil || identity != wanted {
					t.Errorf("%s: identity %v, %v; want %v", f.Path, identity, err, wanted)
				}
			}
		})
	}
}

func TestZenWorkedExample(t *testing.T) {
	job := newJob(assettest.New())
	p := open(t, job, assettest.Loose(t, "zen-pairs/UE4.27/Table_SignsJanuary.uasset"))
	want := asset.Export{Name: "Table_SignsJanuary", Flags: 0x0B, Offset: 0x22C, Size: 45, Hash: 0xBD8D297E3E62AE04}
	want.Class, want.Template = p.Exports[0].Class, p.Exports[0].Template
	if len(p.Imports) != 5 || len(p.Exports) != 1 || p.Exports[0] != want {
		t.Errorf("%d imports; exports %+v", len(p.Imports), p.Exports)
	}
	if got := importPaths(job, p); !slices.Contains(got, "/Script/Maine.SignBuildingData") || job.Class(p, 1).Path() != "/Script/Engine.DataTable" {
		t.Errorf("imports %q", got)
	}
}

func TestReleaseIsInferred(t *testing.T) {
	ties := map[bool][][2]asset.Release{
		false: {{416, 427}, {502, 505}},
		true:  {{426, 427}, {506, 507}},
	}
	table := assettest.SeedPackages[0]
	for _, format := range assets.Formats() {
		game := assets.NewGame(format, assettest.SeedPackages...)
		p := open(t, newJob(game), game.File(table.Name))
		oldest, newest := format.Release, format.Release
		for _, tie := range ties[format.Zen] {
			if tie[0] <= format.Release && format.Release <= tie[1] {
				oldest, newest = tie[0], tie[1]
			}
		}
		switch {
		case format.Zen && format.Release == 508: // this global table has nothing of 5.8
			continue
		case oldest == 416 && format.Unversioned:
			oldest = 425
		case oldest == 502 && !format.Zen && !format.Unversioned: // their export entries differ
			oldest = format.Release &^ 1
			newest = oldest + 1
		}
		if likeliest := p.Releases[:p.Likeliest]; likeliest[0] != newest || likeliest[len(likeliest)-1] != oldest || p.Name != table.Name {
			t.Errorf("%v: %s is taken to be of %v", format, p.Name, likeliest)
		}
		if hinted, err := asset.Parse(p.File, format.Release); err != nil || !slices.Equal(hinted.Releases, []asset.Release{format.Release}) {
			t.Errorf("%v: the hint is ignored (%v)", format, err)
		}
		if wrong, err := asset.Parse(p.File, 411); err != nil || slices.Contains(wrong.Releases, 411) {
			t.Errorf("%v: a hint outranks the bytes (%v)", format, err)
		}
	}
}

func TestLegacyWithAndWithoutUexp(t *testing.T) {
	twin := assettest.Twin(t, "UE4.27/TestModUI")
	split := open(t, newJob(assettest.New()), twin)
	whole := assettest.File(twin.Path, append(assettest.Bytes(t, twin.Main), assettest.Bytes(t, twin.Exports)...))
	withStray := whole
	withStray.Exports = assettest.Section(make([]byte, 100_000))
	for _, f := range []asset.File{whole, withStray} {
		p := open(t, newJob(assettest.New()), f)
		for i := range split.Exports {
			if err := p.CheckData(i); err != nil || !bytes.Equal(assettest.Bytes(t, p.ExportData(i)), assettest.Bytes(t, split.ExportData(i))) {
				t.Fatalf("export %d differs: %v", i, err)
			}
		}
	}
	for want, exports := range map[string]*io.SectionReader{".uexp is missing": nil, "cut short": assettest.Section(make([]byte, 9))} {
		twin.Exports = exports
		p := open(t, newJob(assettest.New()), twin)
		if err := p.CheckData(0); !errors.Is(err, asset.ErrMalformed) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLegacyNameFollowsFromPath(t *testing.T) {
	for _, c := range [][3]string{
		{"/Game/A/X", "Project/Content/A/X.uasset", "/Game/A/X"},
		{"/Game/A/X", "X.uasset", "/Game/A/X"},
		{"/Game/A/X", "project/content/a/x.uasset", "/Game/A/X"},
		{"/Paper2D/X", "Engine/Plugins/2D/Renamed/Content/X.uasset", "/Paper2D/X"},
		{"/Game/Other", "Engine/Content/A/X.uasset", "/Engine/A/X"},
		{"/Game/Other", "Project/Plugins/DLC/Content/X_2.umap", "/DLC/X_2"},
	} {
		data := assets.Asset(c[0], "Thing", assets.Fields{{Name: "Self", Value: assets.Name(c[0])}}, nil).Write(assets.Format{Release: 427}).Main
		if p := open(t, newJob(assettest.New()), assettest.File(c[1], data)); p.Name != c[2] {
			t.Errorf("%s at %s is named %s", c[0], c[1], p.Name)
		}
	}
}

func TestBadHeaders(t *testing.T) {
	const zen4, zen56, legacy = "UE4.27/BP_Aphid_Meat_Prop.uasset", "UE5.6/SM_Cube.uzenasset", "UE5.6/SM_Cube.uasset"
	type edit func(data []byte)
	put := func(at int, v uint32) edit { return func(data []byte) { le.PutUint32(data[at:], v) } }
	// in edits a field of the section whose offset the summary has at a place.
	in := func(section, at int, v uint64) edit {
		return func(data []byte) { le.PutUint64(data[int(le.Uint32(data[section:]))+at:], v) }
	}
	for _, c := range []struct {
		file string
		edit edit
		kind error
		says string
	}{
		{zen4, put(24, 65), asset.ErrNotPackage, "may encrypt"},
		{zen4, put(44, 8), asset.ErrMalformed, "out of order"},
		{zen4, put(56, 1<<30), asset.ErrMalformed, "cut short"},
		{zen4, put(0, 9999), asset.ErrMalformed, "own name"},
		{zen4, put(28, 20), asset.ErrMalformed, "in its names"},
		{zen4, in(44, 24, 0), asset.ErrMalformed, "cycle"},
		{zen4, in(44, 24, 9999), asset.ErrMalformed, "outer is not in the package"},
		{zen4, in(44, 32, 1<<40), asset.ErrMalformed, "not in the package"},
		{zen4, in(44, 8, 1<<63), asset.ErrMalformed, "impossible size"},
		{zen4, in(48, 8, 1<<32|9999), asset.ErrMalformed, "load order"},
		{zen4, in(52, 0, 1<<30), asset.ErrMalformed, "imported packages"},
		{zen56, put(60, 1<<30), asset.ErrMalformed, "in its names"},
		{zen56, in(32, 0, 1<<63), asset.ErrMalformed, "impossible offset"},
		{zen56, in(32, 16, 9999), asset.ErrMalformed, "name of export 0"},
		{zen56, in(48, 0, 1<<30), asset.ErrMalformed, "imported packages"},
		{legacy, put(0, 0xC1832A9E), asset.ErrUnsupported, "big-endian"},
		{legacy, put(4, 868), asset.ErrUnsupported, "older than Unreal Engine 4"},
		{legacy, put(4, 1<<32-10), asset.ErrUnsupported, "newer than 5.8"},
		{legacy, put(44, 1<<30), asset.ErrMalformed, "cut short"},
		{legacy, put(48, 1<<30), asset.ErrMalformed, "fits no release"},
	} {
		data := fixture.Read(t, "zen-pairs/"+c.file)
		c.edit(data)
		if _, err := asset.Parse(assettest.File(c.file, data), 0); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.says)
		}
	}
}

func TestCycleOfLegacyImports(t *testing.T) {
	const importsAt, outerAt = 536, 16
	data := fixture.Read(t, "zen-pairs/UE5.6/T_Quinn_01_D.uasset")
	le.PutUint32(data[importsAt+outerAt:], 1<<32-1)
	if _, err := asset.Parse(assettest.File("X", data), 0); !errors.Is(err, asset.ErrMalformed) || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("got %v", err)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for file, headerSize := range map[string]int{"UE4.27/Table_SignsJanuary.uasset": 0x22C, "UE5.6/T_Quinn_01_D.uzenasset": 704, "UE5.6/T_Quinn_01_D.uasset": 1247} {
		data := fixture.Read(t, "zen-pairs/"+file)
		for size := range headerSize + 1 {
			if _, err := asset.Parse(assettest.File(file, data[:size]), 0); errors.Is(err, asset.ErrMalformed) != (size < headerSize) {
				t.Fatalf("%s cut to %d bytes: %v", file, size, err)
			}
		}
	}
}

// endless is a file of any length: some bytes, then zeros.
type endless []byte

func (e endless) ReadAt(p []byte, off int64) (int, error) {
	clear(p)
	copy(p, e[min(off, int64(len(e))):])
	return len(p), nil
}

func TestLimits(t *testing.T) {
	const huge = 1 << 31
	for says, edit := range map[string]func([]byte){
		"header of": func(data []byte) { le.PutUint32(data[56:], huge-4096) },
		"imports and": func(data []byte) {
			for _, at := range []int{44, 48, 52} {
				le.PutUint32(data[at:], le.Uint32(data[at:])+8*asset.MaxObjects)
			}
		},
	} {
		data := fixture.Read(t, "zen-pairs/UE4.27/Table_SignsJanuary.uasset")
		edit(data)
		_, err := asset.Parse(asset.File{Main: io.NewSectionReader(endless(data), 0, huge)}, 0)
		if !errors.Is(err, asset.ErrUnsupported) || !strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), "limit") {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	long := assets.Asset("/Game/X", "Thing", assets.Fields{{Name: strings.Repeat("n", asset.MaxNameLength+1), Value: assets.Int(1)}}, nil)
	for _, zen := range []bool{false, true} {
		_, err := asset.Parse(assettest.File("X", long.Write(assets.Format{Release: 503, Zen: zen}).Main), 0)
		if err == nil || !strings.Contains(err.Error(), "too long") {
			t.Errorf("a long name: %v", err)
		}
	}
}

var errDamaged = errors.New("damaged block")

type unreadable struct{}

func (unreadable) ReadAt([]byte, int64) (int, error) { return 0, errDamaged }

func unreadableFile(f asset.File) asset.File {
	f.Main = io.NewSectionReader(unreadable{}, 0, 1000)
	return f
}

func TestReadErrorsAreToldApart(t *testing.T) {
	f := unreadableFile(assettest.File("X", nil))
	_, parsing := asset.Parse(f, 0)
	_, identifying := asset.Identify(f.Main)
	_, _, sniffing := asset.NewLibrary(assettest.New(), asset.Options{}).Sniff(f)
	for _, err := range []error{parsing, identifying, sniffing} {
		if !asset.IsReadError(err) || !errors.Is(err, errDamaged) || errors.Is(err, asset.ErrMalformed) {
			t.Errorf("got %v", err)
		}
	}
}

func TestParseRelease(t *testing.T) {
	for text, want := range map[string]asset.Release{"": 0, "4.27": 427, "UE5.3": 503, "ue5.3.2": 503, "5.0": 500} {
		if got, err := asset.ParseRelease(text); got != want || err != nil {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"5", "4.2", "4.28", "5.30", "6.0", "new"} {
		if _, err := asset.ParseRelease(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
