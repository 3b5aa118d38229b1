package convert

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/synth/assets"
)

// A specimen is a package whose export data the fuzzer overwrites.
type specimen struct {
	file  File
	whole []byte
	start int
	// convert checks what depends on a changed copy.
	convert func(t *testing.T, changed File)
}

func newSpecimen(f *testing.F, file File, convert func(*testing.T, File)) specimen {
	pkg, err := asset.Parse(file, 0)
	must(f, err)
	s := specimen{file, assettest.Bytes(f, file.Main), int(pkg.Exports[0].Offset), convert}
	if file.Exports != nil {
		s.whole = append(s.whole, assettest.Bytes(f, file.Exports)...)
	}
	for _, e := range pkg.Exports {
		s.start = min(s.start, int(e.Offset))
	}
	return s
}

// wantWellFormed converts a file in every way.
func wantWellFormed(t *testing.T, converters []*Converter, f File) {
	t.Helper()
	for _, c := range converters {
		document, err := c.JSON(f)
		if err != nil || !json.Valid(document.Data) || !utf8.Valid(document.Data) {
			t.Fatalf("%v, and no JSON in:\n%.5000s", err, document.Data)
		}
	}
	document, err := converters[0].CSV(f)
	must(t, err)
	if _, err := csv.NewReader(bytes.NewReader(document.Data[len("\uFEFF"):])).ReadAll(); err != nil {
		t.Fatalf("%v in:\n%.5000s", err, document.Data)
	}
}

func everyStyle(t testing.TB, r Resolver, options Options) []*Converter {
	rows := newConverter(t, r, options)
	options.Style = FModel
	fmodel := newConverter(t, r, options)
	options.Style = plain
	return []*Converter{rows, fmodel, newConverter(t, r, options)}
}

// ourSpecimens changes each package of a small game, and converts its first too.
func ourSpecimens(f *testing.F, format assets.Format, packages ...assets.Package) (specimens []specimen) {
	g := assets.NewGame(format, packages...)
	for _, p := range packages {
		specimens = append(specimens, newSpecimen(f, g.File(p.Name), func(t *testing.T, changed File) {
			copied := *g
			copied.Packages = maps.Clone(g.Packages)
			copied.Packages[asset.PackageID(p.Name)] = changed
			converters := everyStyle(t, &copied, Options{Mappings: &g.Mappings})
			if wantWellFormed(t, converters, changed); p.Name != packages[0].Name {
				wantWellFormed(t, converters, g.File(packages[0].Name))
			}
		}))
	}
	return specimens
}

func FuzzProperties(f *testing.F) {
	specimens := ourSpecimens(f, mk1Format, table(row("A", mk1Fields...)))
	for i, format := range []assets.Format{
		mk1Format, {Release: 416}, {Release: 502}, {Release: 505, Zen: true},
		unversionedFormat, {Release: 427, Unversioned: true}, {Release: 501, Zen: true, Unversioned: true},
	} {
		random, _ := randomTable(uint64(i + 1))
		specimens = slices.Concat(specimens, ourSpecimens(f, format, random), ourSpecimens(f, format, table(row("A", mapsOfEveryKind...))),
			ourSpecimens(f, format, blueprintGame()...), ourSpecimens(f, format, textTable, stringTable))
	}
	specimens = append(specimens, ourSpecimens(f, unversionedFormat, table(row("A", append(rareNatives(505), bagOf(6, reward))...)))...)
	for _, seed := range []uint64{1, 2, 3} {
		containers, _, _ := randomContainers(rand.New(rand.NewPCG(seed, 0)), 3)
		g := assets.NewGame(mk1Format, containers)
		converters := everyStyle(f, g, Options{}) // with no mappings, so that they are guessed
		specimens = append(specimens, newSpecimen(f, g.File(containers.Name), func(t *testing.T, changed File) { wantWellFormed(t, converters, changed) }))
	}
	for _, folder := range [][2]string{{"sequences-4.2x", ""}, {"weak-as-soft", mappings50}} {
		g := assettest.Folder(f, "field/"+folder[0])
		converters := everyStyle(f, g, realMappings(f, folder[1]))[:1]
		specimens = append(specimens, newSpecimen(f, g.Packages[0], func(t *testing.T, changed File) { wantWellFormed(t, converters, changed) }))
	}
	for _, cook := range cooks {
		g := open58(f, cook)
		converters := everyStyle(f, g, optionsFor(f, cook))
		for _, name := range []string{"DA_AllProperties", "DT_Composite", "CT_Rich", "CT_Simple", "S_Fixture", "BP_Fixture", "Font_Fixture", "MIDI_Fixture"} {
			specimens = append(specimens, newSpecimen(f, g.Find(f, name), func(t *testing.T, changed File) { wantWellFormed(t, converters, changed) }))
		}
	}
	for i, s := range specimens {
		f.Add(uint8(i), s.whole[s.start:])
	}
	f.Fuzz(func(t *testing.T, pick uint8, data []byte) {
		s := specimens[int(pick)%len(specimens)]
		whole := slices.Clone(s.whole)
		copy(whole[s.start:], data)
		s.convert(t, assets.NewFile(s.file.Path, whole, nil))
	})
}

// FuzzMappings also decodes a table by whatever mappings come of the input.
func FuzzMappings(f *testing.F) {
	p := table(row("A", append(slices.Clone(mapsOfEveryKind), sword...)...))
	for version := range uint8(5) {
		f.Add(assets.MappingsOf(p).Write(version, assets.Stored))
	}
	f.Add(assets.MappingsOf(p).Write(4, assets.Brotli))
	f.Add(assets.MappingsOf(p).Write(4, assets.Zstandard))
	f.Add(append(assets.MappingsOf(p).Write(3, assets.Stored), "CEXT\x00\x01\x00\x00\x00ENVP\x09\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00"...))
	g := assets.NewGame(unversionedFormat, p)
	f.Fuzz(func(t *testing.T, data []byte) {
		wantWellFormed(t, []*Converter{newConverter(t, g, usmapOf(data))}, g.File(p.Name))
	})
}

func FuzzLocres(f *testing.F) {
	for version := range uint8(4) {
		f.Add(assets.Locres(version, german...))
	}
	converters := everyStyle(f, nil, Options{})[:1]
	f.Fuzz(func(t *testing.T, data []byte) { wantWellFormed(t, converters, assets.NewFile("a.locres", data, nil)) })
}
