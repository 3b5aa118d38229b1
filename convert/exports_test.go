package convert

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/synth/assets"
)

var level = assets.Package{Name: "/Game/Level", Exports: []assets.Export{
	{Name: "Chair", Class: "Prop", Properties: assets.Fields{field("Legs", assets.Int(4))}, Native: []byte("native")},
	{Name: "Desk", Class: "Part"},
	{Name: "Mesh", Class: "Part", Outer: "Chair"},
	{Name: "mesh", Class: "Part", Outer: "Desk"},
	{Name: "MESH", Class: "Part", Outer: "Desk"},
}}

func TestExportsAsFiles(t *testing.T) {
	for _, f := range []assets.Format{mk1Format, unversionedFormat, {Release: 422}} {
		c, file := cook(t, f, Options{}, level)
		exports, err := c.Exports(file)
		must(t, err)
		var names []string
		for _, e := range exports {
			names = append(names, e.Name)
		}
		if want := []string{"Chair", "Desk", "Chair.Mesh", "Desk.mesh", "Desk.MESH#2"}; !slices.Equal(names, want) {
			t.Errorf("the names are %q, want %q", names, want)
		}
		if data := assettest.Bytes(t, exports[0].Data); !bytes.HasSuffix(data, []byte("\x00\x00\x00\x00native")) {
			t.Errorf("the bytes are %q", data)
		}
		document, err := c.ExportJSON(file, 0)
		must(t, err)
		wantJSON(t, document.Data, `{"$name": "Chair", "$class": "/Script/Sample.Prop", "$properties": {"Legs": 4}, "$nativeBytes": 6}`)
		if document, err = c.ExportJSON(file, 5); err != nil || document.Problem == nil {
			t.Errorf("an export past the last gives %s, %v", document.Data, err)
		}
	}
}

func TestExportsWithNoUexpAreNotEmptyFiles(t *testing.T) {
	c := newConverter(t, assets.NewGame(mk1Format), Options{})
	exports, err := c.Exports(assets.NewFile("Level.uasset", level.Write(assets.Format{Release: 427}).Main, nil))
	must(t, err)
	if _, err := io.ReadAll(exports[0].Data); err == nil {
		t.Error("the missing bytes were read")
	}
}

func TestWithNoMappingsAPackageStillListsItsExports(t *testing.T) {
	g := assets.NewGame(unversionedFormat, level)
	c := newConverter(t, g, Options{})
	wantParts(t, problemOf(t, c, g.File(level.Name)), "no mappings", "Prop")
	document, _ := c.JSON(g.File(level.Name))
	wantJSON(t, at(t, document.Data, "$exports", "Chair.Mesh"), `{"$class": "/Script/Sample.Part", "$outer": "/Game/Level.Chair"}`)
}

func TestAStructWithAnUnknownLayoutEndsUnversionedProperties(t *testing.T) {
	fields := assets.Fields{field("Kept", assets.Int(1)), field("Bag", assets.Raw{Struct: "PCGPoint", Data: []byte{0, 1}}), field("Lost", assets.Int(2))}
	c, file := cook(t, unversionedFormat, Options{}, assets.Asset("/Game/A", "Tree", fields, nil))
	export := at(t, decoded(t, c, file), "$exports", "A")
	wantJSON(t, at(t, export, "$properties"), `{"Kept": 1}`)
	wantParts(t, string(at(t, export, "$error")), "not implemented in Tree.Bag")

	c, file = cook(t, unversionedFormat, Options{}, table(row("A", fields...)))
	wantParts(t, problemOf(t, c, file), "not implemented in Row.Bag")
}

type counting struct {
	io.ReaderAt
	read *int
}

func (c counting) ReadAt(p []byte, off int64) (int, error) {
	*c.read += len(p)
	return c.ReaderAt.ReadAt(p, off)
}

func TestNativeDataIsNotRead(t *testing.T) {
	texture := assets.Asset("/Game/T", "Texture", assets.Fields{field("Width", assets.Int(1))}, make([]byte, 4<<20))
	for _, f := range []assets.Format{mk1Format, unversionedFormat} {
		g, read := assets.NewGame(f, texture), 0
		file := g.File(texture.Name)
		file.Main = io.NewSectionReader(counting{file.Main, &read}, 0, file.Main.Size())
		if _, err := newConverter(t, g, Options{}).JSON(file); err != nil || read > 256<<10 {
			t.Errorf("%v: read %d bytes: %v", f, read, err)
		}
	}
}

func TestLongProperties(t *testing.T) {
	for _, f := range []assets.Format{mk1Format, unversionedFormat} {
		fields := assets.Fields{field("Script", assets.Str(bytes.Repeat([]byte("x"), 100<<10))), field("Last", assets.Int(7))}
		c, file := cook(t, f, Options{}, assets.Asset("/Game/A", "Story", fields, nil))
		wantJSON(t, at(t, decoded(t, c, file), "$exports", "A", "$properties", "Last"), "7")
	}
}

func TestWhatIsNoPackage(t *testing.T) {
	c, f := newConverter(t, assets.NewGame(mk1Format), Options{}), assets.NewFile("A.uasset", bytes.Repeat([]byte("text"), 100), nil)
	wantKind(t, c, f, KindOther)
	wantParts(t, problemOf(t, c, f), "no known header")
}
