package tolegacy_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/asset/tolegacy"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

var le = binary.LittleEndian

// legacySizeAt is where every zen summary has the length of its legacy header.
const legacySizeAt = 20

func edited(t testing.TB, f asset.File, edit func(data []byte) []byte) asset.File {
	t.Helper()
	return assettest.File(f.Path, edit(assettest.Bytes(t, f.Main)))
}

func withLegacySize(t testing.TB, f asset.File, size uint32) asset.File {
	t.Helper()
	return edited(t, f, func(data []byte) []byte {
		le.PutUint32(data[legacySizeAt:], size)
		return data
	})
}

// checkSameContent compares a pair with the zen package that it was made from.
func checkSameContent(t testing.TB, r asset.Resolver, zen, converted asset.File) {
	t.Helper()
	job := asset.NewLibrary(r, asset.Options{}).NewJob()
	before, err := job.Open(zen)
	if err != nil {
		t.Fatal(err)
	}
	after, err := job.Open(converted)
	if err != nil {
		t.Fatalf("%s does not open once converted: %v", zen.Path, err)
	}
	if len(after.Exports) != len(before.Exports) || len(after.Imports) < len(before.Imports) {
		t.Fatalf("%s: the maps have changed in length", zen.Path)
	}
	for index := -int32(len(before.Imports)); index <= int32(len(before.Exports)); index++ {
		was, is := job.Object(before, index), job.Object(after, index)
		switch {
		case was.Unresolved && is.Name != fmt.Sprintf("UnknownExport_%d", -1-index):
			t.Errorf("%s: unresolved import %d became %s", zen.Path, index, is.Path())
		case index > 0 && was.Name != is.Name, index < 0 && !was.IsNull() && !was.Unresolved && !strings.EqualFold(was.Path(), is.Path()):
			t.Errorf("%s: %s became %s", zen.Path, was.Path(), is.Path())
		}
	}
	for i := range before.Exports {
		if !bytes.Equal(assettest.Bytes(t, before.ExportData(i)), assettest.Bytes(t, after.ExportData(i))) {
			t.Errorf("%s: the data of export %d differs", zen.Path, i)
		}
	}
}

func TestEveryFixtureConverts(t *testing.T) {
	games := map[string]*assettest.Game{}
	for _, set := range assettest.Sets {
		if set.Layout != asset.Legacy {
			games[set.Name] = assettest.Open(t, set.Patterns...)
		}
	}
	for _, folder := range []string{"UE4.27", "UE5.4", "UE5.6"} {
		games[folder] = assettest.ZenPairs(t, folder)
	}
	for name, game := range games {
		for with, r := range map[string]asset.Resolver{"its game": game, "no other package": game.WithoutPackages(), "nothing": assettest.New()} {
			t.Run(name+" with "+with, func(t *testing.T) {
				library := asset.NewLibrary(r, asset.Options{})
				for _, f := range game.Packages {
					p, err := library.NewJob().Open(f)
					if err != nil {
						t.Fatal(err)
					}
					pair, err := tolegacy.Convert(library, p, 0)
					if err != nil {
						t.Fatalf("%s: %v", f.Path, err)
					}
					converted := assettest.File(f.Path, assettest.Bytes(t, pair.Header))
					converted.Exports = pair.Exports
					h := readFields(t, converted, tolegacy.Assume(p))
					if h.DataEnd+4 != h.Size+pair.Exports.Size() {
						t.Errorf("%s: the tag is said to be at %d", f.Path, h.DataEnd)
					}
					// The writer of mk1-shaped records no true size.
					if p.Layout <= asset.Zen50 && name != "mk1-shaped" && h.Size != p.Zen.LegacySize() {
						t.Errorf("%s: the header has %d bytes, and its data counts on %d", f.Path, h.Size, p.Zen.LegacySize())
					}
					if with == "its game" {
						checkSameContent(t, r, f, converted)
					}
				}
			})
		}
	}
}

func TestEveryRelease(t *testing.T) {
	table := assets.DataTable("/Game/DT_Geschäft", "Row", []assets.Row{{Name: "Привет", Fields: assets.Fields{
		{Name: "Icon", Value: assets.Object("/Game/アイコン_7.アイコン_7")},
	}}})
	icon := assets.Asset("/Game/アイコン_7", "/Script/Engine.Texture2D", nil, []byte("pixels"))
	for _, format := range assets.Formats() {
		if !format.Zen {
			continue
		}
		game := assets.NewGame(format, table, icon)
		zen := game.File(table.Name)
		converted, pair := mustConvert(t, game, zen, format.Release, 0)
		converted.Key = 1 << 60
		checkSameContent(t, game, zen, converted)
		h := readFields(t, converted, format.Release)
		i := slices.IndexFunc(h.Imports, func(i importFields) bool { return i.Name == "アイコン_7" })
		if pair.Placeholders != 0 || i < 0 || h.Imports[i].Class != "Texture2D" || h.Imports[i].ClassPackage != "/Script/Engine" {
			t.Errorf("%v: imports %v", format, h.Imports)
		}
		if p, err := asset.Parse(converted, 0); err != nil || !slices.Contains(p.Releases, format.Release) {
			t.Errorf("%v: the pair is not taken to be of its release: %v", format, err)
		}
	}
}

func TestWorkedExample(t *testing.T) {
	converted, _ := mustConvert(t, assettest.New(), assettest.Loose(t, "zen-pairs/UE5.6/T_Quinn_01_D.uzenasset"), 0, 0)
	h := readFields(t, converted, 506)
	got := []int64{h.Size, converted.Exports.Size(), h.DataEnd, int64(len(h.names)), int64(len(h.Resources))}
	if want := []int64{1247, 3045, 4288, 10, 11}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOtherLayout(t *testing.T) {
	game := assettest.OpenSet(t, "5.8 tagged")
	zen := game.Find(t, "DT_Composite")
	own, _ := mustConvert(t, game, zen, 0, 0)
	for out, number := range map[asset.Release]int32{507: 1018, 506: 1017} {
		converted, _ := mustConvert(t, game, zen, 0, out)
		h := readFields(t, converted, out)
		if h.Versions[4] != number || out == 507 && h.Size != own.Main.Size()-8*int64(len(h.Imports)) {
			t.Errorf("%v: versions %v, %d bytes", out, h.Versions, h.Size)
		}
		checkSameContent(t, game, zen, converted)
	}
	if _, err := convertWith(asset.NewLibrary(game, asset.Options{}), zen, 427); err == nil || !strings.Contains(err.Error(), "--legacy-version") {
		t.Errorf("5.8 as 4.27: %v", err)
	}
}

// counting counts the reads of a package.
type counting struct {
	io.ReaderAt
	reads *int
}

func (c counting) ReadAt(p []byte, off int64) (int, error) {
	*c.reads++
	return c.ReaderAt.ReadAt(p, off)
}

func TestSizeNeedsNoOtherPackage(t *testing.T) {
	game := assettest.OpenSet(t, "5.8 tagged")
	reads, parent := 0, game.Find(t, "DT_AllProperties")
	parent.Main, parent.ModTime = io.NewSectionReader(counting{parent.Main, &reads}, 0, parent.Main.Size()), time.Unix(99, 0)
	game.Put("/Game/Fixtures/DataTables/DT_AllProperties", parent)

	pair, err := convertWith(asset.NewLibrary(game, asset.Options{}), game.Find(t, "DT_Composite"), 0)
	if err != nil || reads != 0 || !pair.ModTime.Equal(parent.ModTime) {
		t.Fatalf("%d reads of an imported package, time %v, error %v", reads, pair.ModTime, err)
	}
	h := readFields(t, asset.File{Main: pair.Header}, 508)
	if !slices.ContainsFunc(h.Imports, func(i importFields) bool { return i.Name == "DT_AllProperties" && i.Class == "DataTable" }) {
		t.Errorf("the class was not read from the imported package: %v", h.Imports)
	}
}

func TestPlaceholders(t *testing.T) {
	game := assettest.OpenSet(t, "5.8 tagged")
	converted, pair := mustConvert(t, game.WithoutPackages(), game.Find(t, "PA_Fixture"), 0, 0)
	whole, _ := mustConvert(t, game, game.Find(t, "PA_Fixture"), 0, 0)
	checkSameContent(t, game.WithoutPackages(), game.Find(t, "PA_Fixture"), converted)
	got, want := readFields(t, converted, 508), readFields(t, whole, 508)
	if pair.Placeholders != 0 {
		t.Errorf("%d placeholders where the names can be guessed", pair.Placeholders)
	}
	for slot := range int32(len(want.Imports)) {
		if got.path(-1-slot) != want.path(-1-slot) {
			t.Errorf("slot %d has %s, want %s", slot, got.path(-1-slot), want.path(-1-slot))
		}
	}

	mod := assettest.OpenSet(t, "5.1 no header")
	converted, pair = mustConvert(t, mod, mod.Packages[0], 0, 0)
	h, seen := readFields(t, converted, 501), map[string]bool{}
	for slot, i := range h.Imports {
		if strings.HasPrefix(i.Name, "UnknownExport") {
			seen[h.path(int32(-1-slot))] = true
		}
	}
	if len(seen) == 0 || len(seen) != pair.Placeholders || !seen["/Engine/UnknownPackage.UnknownExport_0"] {
		t.Errorf("%d placeholders are reported, and the header has %v", pair.Placeholders, seen)
	}
}

func TestLocalisedPackage(t *testing.T) {
	zen := assettest.Loose(t, "zen-pairs/UE4.27/SPR_UI_Battle.uasset")
	converted, pair := mustConvert(t, assettest.New(), zen, 0, 0)
	p, err := asset.Parse(zen, 0)
	if err != nil {
		t.Fatal(err)
	}
	h := readFields(t, converted, 427)
	if diff := cmp.Diff(append(slices.Clone(p.Names[:len(p.Names)-1]), "Object"), h.names); diff != "" || pair.Placeholders != 0 {
		t.Errorf("%d placeholders; names:\n%s", pair.Placeholders, diff)
	}
}

func TestStaleLegacySize(t *testing.T) {
	library := func() *asset.Library { return asset.NewLibrary(assettest.New(), asset.Options{}) }
	for _, name := range []string{"UE4.27/Table_SignsJanuary.uasset", "UE5.6/SM_Cube.uzenasset"} {
		for _, size := range []uint32{0, 100, 1<<32 - 1} {
			zen := withLegacySize(t, assettest.Loose(t, "zen-pairs/"+name), size)
			converted, _ := mustConvert(t, assettest.New(), zen, 0, 0)
			if checkSameContent(t, assettest.New(), zen, converted); converted.Main.Size() > 2000 {
				t.Errorf("%s with size %d: the header has %d bytes", name, size, converted.Main.Size())
			}
		}
	}

	// A tool that lengthens a texture's name leaves its mips' offsets as they were.
	texture := edited(t, assettest.Loose(t, "zen-pairs/UE4.27/T_Emissive.uasset"), func(data []byte) []byte {
		const grownBy, firstMipAt = 100, 925
		at := bytes.Index(data, le.AppendUint64(nil, firstMipAt))
		le.PutUint64(data[at:], firstMipAt-grownBy)
		le.PutUint32(data[legacySizeAt:], le.Uint32(data[legacySizeAt:])-grownBy)
		return data
	})
	if _, err := convertWith(library(), texture, 0); err == nil || !strings.Contains(err.Error(), "offsets that count on a header of 611 bytes") {
		t.Errorf("a texture whose header cannot fit: %v", err)
	}
}

func TestDetailIsGivenUpToFit(t *testing.T) {
	zen := assettest.Loose(t, "zen-pairs/UE4.27/BP_Aphid_Meat_Prop.uasset")
	dependencies := func(f asset.File) (count int) {
		converted, _ := mustConvert(t, assettest.New(), f, 0, 0)
		checkSameContent(t, assettest.New(), f, converted)
		for _, e := range readFields(t, converted, 427).Exports {
			count += len(slices.Concat(e.Waits[:]...))
		}
		return count
	}
	least, _ := mustConvert(t, assettest.New(), withLegacySize(t, zen, 0), 0, 0)
	size := uint32(least.Main.Size())
	tight := withLegacySize(t, zen, size-4)
	if converted, _ := mustConvert(t, assettest.New(), tight, 0, 0); converted.Main.Size() != int64(size-4) {
		t.Errorf("the header has %d bytes, want %d", converted.Main.Size(), size-4)
	}
	if a, b, c := dependencies(zen), dependencies(withLegacySize(t, zen, size)), dependencies(tight); a <= b || b <= c {
		t.Errorf("%d, %d and %d dependencies as the room shrinks", a, b, c)
	}
}

func TestBytesAfterTheExports(t *testing.T) {
	zen := assettest.Loose(t, "zen-pairs/UE4.27/Table_SignsJanuary.uasset")
	data, tag := fixture.Read(t, zen.Path)[0x22C:], string(le.AppendUint32(nil, asset.Tag))
	for extra, want := range map[string]string{"": tag, tag: tag, "more data": "more data" + tag} {
		converted, _ := mustConvert(t, assettest.New(), edited(t, zen, func(b []byte) []byte { return append(b, extra...) }), 0, 0)
		if got := string(assettest.Bytes(t, converted.Exports)); got != string(data)+want {
			t.Errorf("with %q after the exports: %q", extra, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	cube := assettest.Loose(t, "zen-pairs/UE5.6/SM_Cube.uzenasset")
	optional := cube
	optional.Path = "Game/Content/SM_Cube.o.uasset"
	const exportMapAt, cellImportsAt, dependenciesAt = 32, 52, 44
	for reason, f := range map[string]asset.File{
		"optional segment": optional,
		"cut short":        edited(t, cube, func(data []byte) []byte { return data[:len(data)-10] }),
		"Verse cells": edited(t, cube, func(data []byte) []byte {
			le.PutUint32(data[cellImportsAt:], le.Uint32(data[exportMapAt:]))
			return data
		}),
		"depends on an object that is not in the package": edited(t, cube, func(data []byte) []byte {
			le.PutUint32(data[le.Uint32(data[dependenciesAt:]):], 9999)
			return data
		}),
		"overlap": edited(t, cube, func(data []byte) []byte {
			for i := range uint32(3) {
				entry := data[le.Uint32(data[exportMapAt:])+72*i:]
				le.PutUint64(entry, 0)
				le.PutUint64(entry[8:], 6000)
			}
			return data
		}),
	} {
		p, err := asset.Parse(f, 0)
		if err != nil {
			t.Fatalf("%s: %v", reason, err)
		}
		if err := tolegacy.Check(p, 0); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
}

func TestAnyRangeOfThePair(t *testing.T) {
	_, pair := mustConvert(t, assettest.New(), assettest.Loose(t, "zen-pairs/UE4.27/TestModUI.uzenasset"), 0, 0)
	for _, half := range []*io.SectionReader{pair.Header, pair.Exports} {
		whole := assettest.Bytes(t, half)
		for off := 0; off <= len(whole); off += 97 {
			part := bytes.Repeat([]byte{0xAA}, 1000)
			n, err := half.ReadAt(part, int64(off))
			if want := whole[off:min(off+len(part), len(whole))]; !bytes.Equal(part[:n], want) || n < len(part) && !errors.Is(err, io.EOF) {
				t.Fatalf("at %d: %d bytes, %v", off, n, err)
			}
		}
	}
}

func FuzzConvert(f *testing.F) {
	for _, seed := range assettest.Seeds(true) {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, out uint8) {
		zen, game := assettest.File("Sample/Content/X.uasset", data), assettest.SeedGame()
		library := asset.NewLibrary(game, asset.Options{})
		p, err := library.NewJob().Open(zen)
		if err != nil || p.Zen == nil {
			return
		}
		game.Put(p.Name, zen) // so that it may import itself
		release := []asset.Release{0, 426, 500, 501, 502, 504, 505, 506, 507, 508}[out%10]
		refusal := tolegacy.Check(p, release)
		pair, err := tolegacy.Convert(library, p, release)
		if (refusal == nil) != (err == nil) && (refusal != nil || !tolegacy.MayNotFit(p)) {
			t.Fatalf("Check gives %v, and Convert %v", refusal, err)
		}
		if err != nil || pair.Header.Size() > 1<<20 {
			return
		}
		converted := assettest.File(zen.Path, assettest.Bytes(t, pair.Header))
		converted.Exports = assettest.Section(assettest.Bytes(t, pair.Exports))
		if p.Stamp != nil { // its numbers need not be those of any release
			return
		}
		q, err := asset.Parse(converted, 0)
		if err != nil {
			if strings.Contains(err.Error(), "pass the limits") { // a package's name now counts towards them
				return
			}
			t.Fatalf("the pair does not open: %v", err)
		}
		for i := range p.Exports {
			if !bytes.Equal(assettest.Bytes(t, p.ExportData(i)), assettest.Bytes(t, q.ExportData(i))) {
				t.Fatalf("the data of export %d differs", i)
			}
		}
	})
}
