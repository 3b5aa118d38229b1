package convert

import (
	"errors"
	"io"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

var (
	textTable = table(row("A",
		field("Own", assets.Text{Namespace: "UI [0123ABCD]", Key: "Buy", Source: "Buy"}),
		field("Shared", assets.TableText{Table: "/Game/ST.ST", Key: "Sword"}),
		field("Untranslated", assets.Text{Namespace: "UI", Key: "New", Source: "New"}),
		field("NoKey", assets.TableText{Table: "/Game/ST.ST", Key: "Gone"}),
		field("NoTable", assets.TableText{Table: "Code", Key: "K"})))
	stringTable = assets.StringTable("/Game/ST", "Items", []assets.Entry{{Key: "Sword", Text: "Sword"}})
	german      = []assets.Namespace{
		{Name: "UI", Entries: []assets.Entry{{Key: "Buy", Text: "Kaufen"}, {Key: "Sell", Text: "Veräußern"}, {Key: "Sell", Text: "Kaufen"}}},
		{Name: "Items", Entries: []assets.Entry{{Key: "Sword", Text: "Schwert"}}},
	}
)

func TestTextIsResolvedAndTranslated(t *testing.T) {
	eachFormat(t, anyFormat, func(t *testing.T, f assets.Format) {
		g := assets.NewGame(f, textTable, stringTable)
		later := assets.Namespace{Name: "UI", Entries: []assets.Entry{{Key: "Buy", Text: "from a later file"}}}
		g.Locres["de"] = []File{assets.NewFile("a.locres", assets.Locres(3, german...), nil), assets.NewFile("b.locres", assets.Locres(2, later), nil)}
		for lang, want := range map[string][2]string{"": {"Buy", "Sword"}, "de": {"Kaufen", "Schwert"}} {
			c := newConverter(t, g, Options{Lang: lang, Mappings: &g.Mappings})
			wantJSON(t, at(t, decoded(t, c, g.File("/Game/DT")), "RowStruct", "A"), `{"Own": ["UI [0123ABCD]", "Buy", "`+want[0]+`"],
				"Shared": ["Items", "Sword", "`+want[1]+`"], "Untranslated": ["UI", "New", "New"],
				"NoKey": {"$unresolved": "/Game/ST.ST", "$key": "Gone"}, "NoTable": {"$unresolved": "Code", "$key": "K"}}`)
			wantJSON(t, decoded(t, c, g.File("/Game/ST")), `{"$namespace": "Items", "$strings": {"Sword": "`+want[1]+`"}}`)
		}
	})
}

func TestEveryVersionOfLocres(t *testing.T) {
	c := newConverter(t, nil, Options{})
	for version := range uint8(4) {
		data := assets.Locres(version, german...)
		f := assets.NewFile("de/Game.LOCRES", data, nil)
		wantKind(t, c, f, KindTranslations)
		wantJSON(t, decoded(t, c, f), `{"UI": {"Buy": "Kaufen", "Sell": "Veräußern", "Sell#2": "Kaufen"}, "Items": {"Sword": "Schwert"}}`)
		wantParts(t, problemOf(t, c, assets.NewFile("a.locres", data[:len(data)-1], nil)), "damaged")
	}
	wantParts(t, problemOf(t, c, assets.NewFile("a.locres", assets.Locres(4), nil)), "version 4")
}

func TestADamagedTranslationIsNamed(t *testing.T) {
	g := assets.NewGame(mk1Format, textTable, stringTable)
	g.Locres["de"] = []File{assets.NewFile("bad.locres", []byte{1}, nil), assets.NewFile("good.locres", assets.Locres(3, german...), nil)}
	var warned string
	c := newConverter(t, g, Options{Lang: "de", Warn: func(err error) { warned += err.Error() }})
	wantParts(t, string(decoded(t, c, g.File("/Game/DT"))), "Kaufen")
	wantParts(t, warned, "bad.locres")
}

var errBlock = errors.New("a block is damaged")

type failing struct{}

func (failing) ReadAt([]byte, int64) (int, error) { return 0, errBlock }

func TestAnUnreadableInputIsAnErrorAndNoDocument(t *testing.T) {
	for _, broken := range []string{"/Game/DT", "/Game/ST", "mappings", "locres"} {
		g := assets.NewGame(assets.Format{Release: 505, Unversioned: true}, textTable, stringTable)
		g.Locres["de"] = []File{assets.NewFile("de.locres", assets.Locres(3), nil)}
		section := map[string]*io.SectionReader{"mappings": g.Mappings.Main, "locres": g.Locres["de"][0].Main}[broken]
		if section == nil {
			section = g.File(broken).Exports
		}
		*section = *io.NewSectionReader(failing{}, 0, section.Size())
		c := newConverter(t, g, Options{Mappings: &g.Mappings, Lang: "de"})
		if document, err := c.JSON(g.File("/Game/DT")); !errors.Is(err, errBlock) {
			t.Errorf("with %s unreadable: %v, and\n%s", broken, err, document.Data)
		}
	}
}
