package registry

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/registries"
)

type document struct {
	Warning string `json:"$warning"`
	Version int
	Assets  []assetJSON

	Dependencies []struct {
		ID       string
		Packages []struct {
			Path, Kind string
			Flags      int
		}
		SearchableNames, Manages []string
	}
	Packages []packageJSON
}

type packageJSON struct {
	Package, MD5           string
	Size                   int64
	UE4Version, UE5Version int
	ImportedClasses        []string
}

type assetJSON struct {
	Path, Package, Class string
	Tags                 map[string]*string
	Bundles              map[string][]string
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// registryFinder notes which file of a container is the registry.
type registryFinder struct{ file int }

func (f *registryFinder) Deleted(string, []byte) {}
func (f *registryFinder) File(_ string, name []byte, file int) {
	if IsRegistry(string(name)) {
		f.file = file
	}
}

func fixtureBytes(t testing.TB, name string) []byte {
	if name != "ue5.8" {
		return fixture.Read(t, "registries/"+name+".bin")
	}
	opened := container.Open([]string{fixture.Path(t, "ue5.8/Pak/Oodle/CUE4ParseFixtures-Minimal-Oodle.pak")}, container.Options{})[0]
	must(t, opened.Err)
	defer opened.Container.Close()
	var finder registryFinder
	must(t, opened.Container.List(&finder))
	var data bytes.Buffer
	_, err := opened.Container.Stream(finder.file, &data)
	must(t, err)
	return data.Bytes()
}

func convert(t testing.TB, data []byte) (*Registry, document) {
	t.Helper()
	registry, err := Parse(data)
	must(t, err)
	var text, indented bytes.Buffer
	must(t, registry.WriteJSON(&text))
	must(t, json.Indent(&indented, text.Bytes(), "", "  "))
	if !bytes.Equal(indented.Bytes(), text.Bytes()) {
		t.Error("the JSON is not evenly indented")
	}
	var d document
	must(t, json.Unmarshal(text.Bytes(), &d))
	return registry, d
}

func (d document) asset(t *testing.T, ending string) assetJSON {
	t.Helper()
	i := slices.IndexFunc(d.Assets, func(a assetJSON) bool { return strings.HasSuffix(a.Path, ending) })
	if i < 0 {
		t.Fatalf("no asset ends with %s", ending)
	}
	return d.Assets[i]
}

func TestRealRegistriesHaveTheCountsOfAnotherReader(t *testing.T) {
	type counts struct{ version, names, assets, tags, nodes, edges, packages int }
	for name, want := range map[string]counts{
		"v04-dev":   {4, 1367, 361, 2847, 420, 431, 387},
		"v05-dev":   {5, 3034, 902, 6984, 960, 1566, 931},
		"v06-dev":   {6, 725, 186, 1675, 116, 116, 211},
		"v06-empty": {6, 0, 0, 0, 0, 0, 0},
		"v07-dev":   {7, 979, 257, 2299, 199, 294, 287},
		"v08":       {8, 1339, 431, 3102, 0, 0, 0},
		"v08-text":  {8, 1486, 440, 3918, 0, 0, 0},
		"v12-dev":   {12, 2464, 624, 4703, 558, 1357, 894},
		"v16":       {16, 992, 395, 4425, 0, 0, 0},
		"v16-dev":   {16, 1587, 401, 4757, 400, 745, 724},
		"v17":       {17, 824, 305, 3691, 0, 0, 0},
		"v21":       {21, 2084, 910, 10940, 0, 0, 0},
		"ue5.8":     {24, 1572, 306, 4134, 275, 436, 605},
	} {
		t.Run(name, func(t *testing.T) {
			registry, d := convert(t, fixtureBytes(t, name))
			got := counts{version: d.Version, names: len(registry.names), assets: len(d.Assets), nodes: len(d.Dependencies), packages: len(d.Packages)}
			for _, a := range d.Assets {
				got.tags += len(a.Tags)
				if !strings.HasPrefix(a.Path, a.Package+".") {
					t.Errorf("%s is in %s", a.Path, a.Package)
				}
			}
			for _, n := range d.Dependencies {
				got.edges += len(n.Packages)
			}
			if got != want || d.Warning != "" || len(slices.Collect(registry.Dependencies())) != want.edges {
				t.Errorf("got %+v, want %+v; warning %q", got, want, d.Warning)
			}
		})
	}
}

func TestTagsOfRealRegistries(t *testing.T) {
	for name, want := range map[string][2]string{
		"v06-dev": {".BP_FirstPersonCharacter", "Class'/Script/Engine.Character'"},
		"v16":     {".BP_Projectile", "/Script/CoreUObject.Class'/Script/ToonTanks.Projectile'"},
	} {
		_, d := convert(t, fixtureBytes(t, name))
		if got := d.asset(t, want[0]).Tags["ParentClass"]; got == nil || *got != want[1] {
			t.Errorf("%s: the parent of %s is wrong", name, want[0])
		}
	}
	for name, ending := range map[string]string{
		"v08":      "WidgetBlueprintGeneratedClass'/Game/Editor/SubWindows/MidiImportingPanel_2.MidiImportingPanel_2_C'",
		"v08-text": `"Toggles the behavior of the random number generator.")`,
	} {
		_, d := convert(t, fixtureBytes(t, name))
		found := false
		for _, a := range d.Assets {
			for key, value := range a.Tags {
				found = found || value != nil && strings.HasSuffix(*value, ending)
				if (value == nil) != (key == "FiBData") {
					t.Errorf("%s: only FiBData is to be null, and %s has %s", name, a.Path, key)
				}
			}
		}
		if !found {
			t.Errorf("%s: no tag ends with %s", name, ending)
		}
	}
}

func dependenciesOf(registry *Registry, ending string) map[string]Dependency {
	found := map[string]Dependency{}
	for d := range registry.Dependencies() {
		if strings.HasSuffix(d.From, ending) {
			found[d.To[strings.LastIndex(d.To, "/")+1:]] = d
		}
	}
	return found
}

func TestDependenciesAndBundlesOfRealRegistries(t *testing.T) {
	registry, d := convert(t, fixtureBytes(t, "ue5.8"))
	uses := dependenciesOf(registry, "/DA_AllProperties")
	if hard, soft := uses["T_BC7"], uses["T_BC6H"]; hard.Kind != Hard || hard.Flags != 3 || soft.Kind != Soft || soft.Flags != 2 {
		t.Errorf("got %+v and %+v", hard, soft)
	}
	want := map[string][]string{"Fixture": {"/Game/Fixtures/Properties/DA_AllProperties.DA_AllProperties"}}
	if got := d.asset(t, ".DA_PrimaryAsset").Bundles; !reflect.DeepEqual(got, want) {
		t.Errorf("bundles %q", got)
	}

	registry, _ = convert(t, fixtureBytes(t, "v16-dev"))
	uses = dependenciesOf(registry, "/BP_Projectile")
	if mesh := uses["SM_Projectile"]; len(uses) != 5 || mesh.To != "/Game/Assets/Meshes/SM_Projectile" || mesh.Flags != 7 {
		t.Errorf("got %+v", uses)
	}
}

func TestPackageRecordsOfARealRegistry(t *testing.T) {
	_, d := convert(t, fixtureBytes(t, "v16-dev"))
	p := d.Packages[slices.IndexFunc(d.Packages, func(p packageJSON) bool { return strings.HasSuffix(p.Package, "/SM_Projectile") })]
	if p.UE4Version != 517 || p.UE5Version != 0 || p.Size != 121867 || len(p.MD5) != 32 || !slices.Contains(p.ImportedClasses, "/Script/Engine.StaticMesh") {
		t.Errorf("got %+v", p)
	}
}

// A referrer is a use stored a second time, so the lists check each other.
func TestEveryReferrerUsesItsNode(t *testing.T) {
	for _, name := range []string{"v04-dev", "v05-dev", "v06-dev", "v07-dev", "v12-dev", "ue5.8"} {
		registry, d := convert(t, fixtureBytes(t, name))
		r := registry.readerAt(0)
		ids := map[string]bool{}
		for number, n := range d.Dependencies {
			if ids[n.ID] || strings.HasSuffix(n.ID, ":") {
				t.Errorf("%s: the id %q is not one node's", name, n.ID)
			}
			ids[n.ID] = true
			for referrer := range r.nodeAt(int32(number)).referrers.all() {
				user := d.Dependencies[referrer]
				uses := slices.Concat(user.SearchableNames, user.Manages)
				for _, p := range user.Packages {
					uses = append(uses, p.Path)
				}
				if !slices.Contains(uses, n.ID) {
					t.Fatalf("%s: %s does not use %s", name, user.ID, n.ID)
				}
			}
		}
	}
}

func TestUnreadableRegistriesSayWhy(t *testing.T) {
	valid := registries.Write(registries.Many(3))
	withByte := func(at int, value byte) []byte {
		data := slices.Clone(valid)
		data[at] = value
		return data
	}
	for words, data := range map[string][]byte{
		"does not start as":            withByte(0, 0),
		"version 25":                   withByte(16, 25),
		"version 1,":                   withByte(16, 1),
		"its names are damaged":        withByte(27, 0x70),
		"its dependencies are damaged": withByte(len(valid)-16, 5),
		"its packages are damaged":     valid[:len(valid)-1],
	} {
		if _, err := Parse(data); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	for size := range valid {
		if _, err := Parse(valid[:size]); err == nil {
			t.Errorf("the first %d bytes pass for a registry", size)
		}
	}
	if _, d := convert(t, append(valid, 1, 2, 3)); len(d.Assets) != 3 || !strings.Contains(d.Warning, "3 bytes") {
		t.Errorf("with a trailer: %+v", d)
	}
}

func TestSharedTagsCannotUnfoldWithoutEnd(t *testing.T) {
	tags := slices.Repeat([]registries.Tag{{Key: "K", Value: strings.Repeat("x", 50_000)}}, 10_000)
	assets := slices.Repeat([]registries.Asset{{Package: "/Game/A", Class: "C", SharesTags: true}}, 1000)
	assets[0] = registries.Asset{Package: "/Game/A", Class: "C", Tags: tags}
	registry, err := Parse(registries.Write(slices.Values(assets)))
	must(t, err)
	if err := registry.WriteJSON(io.Discard); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

type failingWriter struct{ calls int }

func (w *failingWriter) Write([]byte) (int, error) {
	w.calls++
	return 0, io.ErrClosedPipe
}

func TestWritingStopsAtAnError(t *testing.T) {
	registry, err := Parse(registries.Write(registries.Many(1000)))
	must(t, err)
	var to failingWriter
	if err := registry.WriteJSON(&to); !errors.Is(err, io.ErrClosedPipe) || to.calls != 1 {
		t.Errorf("got %v after %d writes", err, to.calls)
	}
}

func TestLocmeta(t *testing.T) {
	v1 := fixture.Read(t, "registries/v1.locmeta")
	v2 := slices.Concat(v1[:16], []byte{2}, v1[17:], []byte{1, 0, 0, 0})
	const game = `"nativeCulture":"en","nativeLocres":"en/Game.locres","cultures":["de","en","es","fr","it","ja","ko","LEET","pt","ru"]`
	for want, data := range map[string][]byte{
		`{"version":0,"nativeCulture":"en","nativeLocres":"en/Engine.locres"}`: fixture.Read(t, "registries/v0.locmeta"),
		`{"version":1,` + game + `}`:                    v1,
		`{"version":2,` + game + `,"userContent":true}`: v2,
	} {
		m, err := ParseLocmeta(data)
		must(t, err)
		var text, compact bytes.Buffer
		must(t, m.WriteJSON(&text))
		must(t, json.Compact(&compact, text.Bytes()))
		if compact.String() != want {
			t.Errorf("got %s, want %s", &compact, want)
		}
	}
	for _, data := range [][]byte{v1[:len(v1)-1], v1[1:], slices.Concat(v1, []byte{0}), slices.Concat(v1[:16], []byte{3}, v1[17:])} {
		if _, err := ParseLocmeta(data); err == nil {
			t.Errorf("%q passes", data)
		}
	}
}

func wantValidJSON(t *testing.T, write func(io.Writer) error) {
	var text bytes.Buffer
	if write(&text) == nil && !json.Valid(text.Bytes()) {
		t.Fatalf("the JSON is not valid: %.500s", &text)
	}
}

func FuzzRegistry(f *testing.F) {
	f.Add(registries.Write(registries.Many(2)))
	for _, name := range []string{"v06-empty", "v06-dev", "v07-dev", "v08", "ue5.8"} {
		f.Add(fixtureBytes(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if registry, err := Parse(data); err == nil {
			wantValidJSON(t, registry.WriteJSON)
		}
	})
}

func FuzzLocmeta(f *testing.F) {
	f.Add([]byte(locmetaMagic + "\x02\x03\x00\x00\x00en\x00\x00\x00\x00\x00\x01\x00\x00\x00\x03\x00\x00\x00de\x00\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := ParseLocmeta(data); err == nil {
			wantValidJSON(t, m.WriteJSON)
		}
	})
}

func BenchmarkRegistry(b *testing.B) {
	data := registries.Write(registries.Many(50_000))
	b.ReportAllocs()
	for b.Loop() {
		registry, err := Parse(data)
		must(b, err)
		must(b, registry.WriteJSON(io.Discard))
	}
}
