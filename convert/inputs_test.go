package convert

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/synth/assets"
)

func numbered(name string, n int) assets.Package {
	return assets.DataTable(name, "Row", []assets.Row{row("A", field("N", assets.Int(n)), field("T", assets.TableText{Table: name + "_ST.ST", Key: "K"}))})
}

func textsOf(name, text string) assets.Package {
	p := assets.StringTable(name+"_ST", "", []assets.Entry{{Key: "K", Text: text}})
	p.Exports[0].Name = "ST"
	return p
}

func TestFilesWithNoKey(t *testing.T) {
	g := assets.NewGame(mk1Format, numbered("/Game/A", 1), numbered("/Game/B", 2), textsOf("/Game/A", "one"), textsOf("/Game/B", "two"))
	for id, f := range g.Packages {
		f.Key, f.Path = 0, "T.uasset"
		g.Packages[id] = f
	}
	c := newConverter(t, g, Options{})
	var headers [][]byte
	for _, test := range [][2]string{{"A", `1, "T": ["", "K", "one"]`}, {"B", `2, "T": ["", "K", "two"]`}} {
		f := g.File("/Game/" + test[0])
		wantJSON(t, decoded(t, c, f), `{"RowStruct": {"A": {"N": `+test[1]+`}}}`)
		exports, err := c.Exports(f)
		must(t, err)
		wantParts(t, exports[0].Name, test[0])
		pair, err := c.Legacy(f)
		must(t, err)
		header, err := io.ReadAll(io.NewSectionReader(pair.Header, 0, pair.Header.Size()))
		must(t, err)
		headers = append(headers, header)
	}
	if bytes.Equal(headers[0], headers[1]) {
		t.Error("two packages have one legacy header")
	}
}

func TestNoResolver(t *testing.T) {
	for _, f := range []assets.Format{mk1Format, {Release: 505, Zen: true}, {Release: 420}} {
		file := assets.NewGame(f, numbered("/Game/A", 1)).File("/Game/A")
		c := newConverter(t, nil, Options{Lang: "de"})
		wantKind(t, c, file, KindDataTable)
		wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"N": 1, "T": {"$unresolved": "/Game/A_ST.ST", "$key": "K"}}}}`)
	}
}

// A watched file counts the bytes read, and fails while it is broken.
type watched struct {
	io.ReaderAt
	read   int64
	broken bool
}

var errUnplugged = errors.New("the disk is unplugged")

func (w *watched) ReadAt(p []byte, offset int64) (int, error) {
	if w.broken {
		return 0, errUnplugged
	}
	w.read += int64(len(p))
	return w.ReaderAt.ReadAt(p, offset)
}

func watch(f *File) *watched {
	w := &watched{ReaderAt: f.Main}
	f.Main = io.NewSectionReader(w, 0, f.Main.Size())
	return w
}

func watchPackage(g *assets.Game, name string) *watched {
	f := g.File(name)
	w := watch(&f)
	g.Packages[asset.PackageID(name)] = f
	return w
}

func TestAReadErrorThatPassesIsForgotten(t *testing.T) {
	for _, input := range []string{"usmap", "jmap", "StringTable", "locres"} {
		g := assets.NewGame(unversionedFormat, numbered("/Game/A", 1), textsOf("/Game/A", "one"))
		g.Locres["de"] = []File{assets.NewFile("de.locres", assets.Locres(3), nil)}
		if input == "jmap" {
			g.Mappings = assets.NewFile("Game.jmap", []byte(jmapOf(`"/Script/Sample.Row": `+jmapStruct(`"N", "type": "IntProperty"`, `"T", "type": "TextProperty"`))), nil)
		}
		mappings := watch(&g.Mappings)
		w := map[string]*watched{"usmap": mappings, "jmap": mappings, "StringTable": watchPackage(g, "/Game/A_ST"), "locres": watch(&g.Locres["de"][0])}[input]
		c := newConverter(t, g, Options{Mappings: &g.Mappings, Lang: "de"})
		w.broken = true
		if _, err := c.JSON(g.File("/Game/A")); !errors.Is(err, errUnplugged) {
			t.Errorf("with the %s unreadable, the error is %v", input, err)
		}
		w.broken = false
		wantJSON(t, decoded(t, c, g.File("/Game/A")), `{"RowStruct": {"A": {"N": 1, "T": ["", "K", "one"]}}}`)
	}
}

func TestAnUnreadableBlueprintTypeGivesNoDocument(t *testing.T) {
	for _, f := range []assets.Format{{Release: 427}, {Release: 427, Unversioned: true}, unversionedFormat} {
		fields := assets.Fields{field("M", mapOf([]assets.Int{1}, core("Rotator", assets.Vector{1, 2, 3})))}
		g := assets.NewGame(f, assets.DataTable("/Game/DT", "/Game/S.S", []assets.Row{row("A", fields...)}), assets.BlueprintStruct("/Game/S", fields))
		w := watchPackage(g, "/Game/S")
		c := newConverter(t, g, Options{})
		w.broken = true
		if _, err := c.JSON(g.File("/Game/DT")); !errors.Is(err, errUnplugged) {
			t.Errorf("as %v, the error is %v", f, err)
		}
		w.broken = false
		wantJSON(t, decoded(t, c, g.File("/Game/DT")), `{"RowStruct": {"A": {"M": {"1": {"Pitch": 1, "Yaw": 2, "Roll": 3}}}}}`)
	}
}

func TestAListenerMayConvert(t *testing.T) {
	g := assets.NewGame(unversionedFormat, assets.StringTable("/Game/ST", "N", []assets.Entry{{Key: "K", Text: "one"}}), numbered("/Game/A", 1))
	g.Locres["de"] = []File{assets.NewFile("de.locres", []byte("bad"), nil)}
	var c *Converter
	warnings := 0
	options := usmapOf([]byte("bad"))
	options.Lang = "de"
	options.Warn = func(error) {
		warnings++
		decoded(t, c, g.File("/Game/ST"))
		problemOf(t, c, g.File("/Game/A"))
	}
	c = newConverter(t, g, options)
	problemOf(t, c, g.File("/Game/A"))
	if warnings != 2 {
		t.Errorf("there are %d warnings, want one for the mappings and one for the translations", warnings)
	}
}

func TestAStringTableIsDecodedOnce(t *testing.T) {
	const tables = 20
	packages := []assets.Package{textsOf("/Game/All", strings.Repeat("x", 1<<20))}
	for i := range tables {
		packages = append(packages, assets.DataTable(fmt.Sprint("/Game/T", i), "Row",
			[]assets.Row{row("A", field("T", assets.TableText{Table: "/Game/All_ST.ST", Key: "K"}))}))
	}
	g := assets.NewGame(mk1Format, packages...)
	w := watchPackage(g, "/Game/All_ST")
	c := newConverter(t, g, Options{})
	for _, p := range packages[1:] {
		wantParts(t, string(decoded(t, c, g.File(p.Name))), "xxxx")
	}
	if size := g.File("/Game/All_ST").Main.Size(); w.read > size*3/2 {
		t.Errorf("%d bytes were read of a StringTable of %d", w.read, size)
	}
}

func TestAHugeHeaderIsParsedOnce(t *testing.T) {
	p := assets.Package{Name: "/Game/Map"}
	for i := range 5000 {
		p.Exports = append(p.Exports, assets.Export{Name: fmt.Sprint(i, strings.Repeat("x", 4000)), Class: "Actor"})
	}
	g := assets.NewGame(assets.Format{Release: 427}, p)
	w := watchPackage(g, p.Name)
	c := newConverter(t, g, Options{})
	for i := range 5 {
		document, err := c.ExportJSON(g.File(p.Name), i)
		must(t, err)
		wantJSON(t, at(t, document.Data, "$name"), quote(p.Exports[i].Name))
	}
	if size := g.File(p.Name).Main.Size(); w.read > size*3/2 {
		t.Errorf("%d bytes were read of a header of %d", w.read, size)
	}
}
