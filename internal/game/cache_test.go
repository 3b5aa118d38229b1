package game

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

const cachedTable = "G/Content/T.json"

// A cachedGame is an unversioned table whose JSON depends on a string table,
// a translation and mappings, each in a file of its own.
type cachedGame struct {
	folder
	options Options
	home    string
}

func newCachedGame(t *testing.T) *cachedGame {
	c := &cachedGame{folder: newFolder(t), home: t.TempDir()}
	t.Setenv("XDG_CACHE_HOME", c.home)
	t.Setenv("HOME", c.home)
	c.options.Views = views.Options{}
	c.options.Mappings = c.path("m.usmap")
	c.writeTable("a.pak", 200)
	c.writeWords("words")
	c.writeMappings("Price")
	c.writeTranslation("die Worte")
	return c
}

func cachedPackage(field string, price int32) assets.Package {
	return assets.DataTable("/Game/T", "Row", []assets.Row{{Name: "A", Fields: assets.Fields{
		{Name: field, Value: assets.Int(price)},
		{Name: "Title", Value: assets.TableText{Table: "/Game/W.W", Key: "K"}},
	}}})
}

func cachedWords(word string) assets.Package {
	return assets.StringTable("/Game/W", "W", []assets.Entry{{Key: "K", Text: word}})
}

var unversioned = assets.Format{Release: 503, Unversioned: true}

func (c *cachedGame) writeTable(container string, price int32) {
	c.pack("Paks/"+container, cook(cachedPackage("Price", price), unversioned, "G/Content/T")...)
}

func (c *cachedGame) writeWords(word string) {
	c.pack("Paks/words.pak", cook(cachedWords(word), unversioned, "G/Content/W")...)
}

func (c *cachedGame) writeMappings(field string) {
	c.loose(text("m.usmap", string(assets.MappingsOf(cachedPackage(field, 0), cachedWords("")).Write(4, assets.Stored))))
}

func (c *cachedGame) writeTranslation(word string) {
	locres := assets.Locres(3, assets.Namespace{Name: "W", Entries: []assets.Entry{{Key: "K", Text: word}}})
	c.pack("Paks/text.pak", text("G/Content/Localization/Game/de/Game.locres", string(locres)))
}

// run opens the game, checks the table's size against its content, and reports
// whether the size was known beforehand.
func (c *cachedGame) run() (content string, remembered bool) {
	c.t.Helper()
	g, err := Open(c.t.Context(), []string{c.path("Paks")}, c.options)
	c.must(err)
	defer g.Close()
	entry, err := g.Tree.Find(cachedTable)
	c.must(err)
	_, remembered = g.Tree.KnownStat(entry.Node)
	attr, err := g.Tree.Stat(c.t.Context(), entry.Node)
	c.must(err)
	if content = (opened{g, c.t}).read(cachedTable); attr.Size != int64(len(content)) {
		c.t.Errorf("the size is given as %d, but is %d", attr.Size, len(content))
	}
	return content, remembered
}

func TestCacheNeverOutlivesAnInput(t *testing.T) {
	for name, change := range map[string]func(*cachedGame){
		"the container, keeping its size and time": func(c *cachedGame) {
			before, err := os.Stat(c.path("Paks/a.pak"))
			c.must(err)
			time.Sleep(20 * time.Millisecond) // the kernel's clock for files is coarse
			c.writeTable("a.pak", 123456789)
			c.must(os.Chtimes(c.path("Paks/a.pak"), before.ModTime(), before.ModTime()))
		},
		"a new patch":       func(c *cachedGame) { c.writeTable("a_P.pak", 123456789) },
		"an imported table": func(c *cachedGame) { c.writeWords("other and longer words") },
		"the mappings":      func(c *cachedGame) { c.writeMappings("MuchLongerName") },
		"no mappings":       func(c *cachedGame) { c.options.Mappings = "" },
		"the style":         func(c *cachedGame) { c.options.Views["json-style"] = "fmodel" },
		"the language":      func(c *cachedGame) { c.options.Views["lang"] = "" },
		"the translation":   func(c *cachedGame) { c.writeTranslation("viel mehr Worte") },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCachedGame(t)
			c.options.Views["lang"] = "de"
			if name == "an imported table" {
				c.options.Views["lang"] = ""
			}
			before, _ := c.run()
			if _, remembered := c.run(); !remembered {
				t.Fatal("nothing was cached")
			}
			change(c)
			if after, remembered := c.run(); remembered || len(after) == len(before) {
				t.Errorf("remembered: %v; before:\n%s\nafter:\n%s", remembered, before, after)
			}
		})
	}
}

func TestCacheIsOptional(t *testing.T) {
	c := newCachedGame(t)
	c.options.NoCache = true
	want, _ := c.run()
	if kept, _ := os.ReadDir(c.home); len(kept) > 0 {
		t.Errorf("--no-cache wrote %v", kept)
	}
	c.options.NoCache = false
	c.run()
	place, _ := os.UserCacheDir()
	entries, _ := filepath.Glob(filepath.Join(place, "uefs", "index", "*"))
	if len(entries) == 0 {
		t.Fatal("nothing was cached")
	}
	for _, entry := range entries {
		if data, _ := os.ReadFile(entry); strings.Contains(string(data), "Content") || len(data) > 200 {
			t.Errorf("%s holds more than classes and sizes: %q", entry, data)
		}
	}
	c.options.NoCache = true
	if _, remembered := c.run(); remembered {
		t.Error("--no-cache read the cache")
	}
	c.options.NoCache = false
	c.must(os.RemoveAll(c.home))
	c.must(os.WriteFile(c.home, nil, 0o666)) // unwritable even for root
	if got, _ := c.run(); got != want {
		t.Errorf("with no place for the cache: %s", got)
	}
}

func TestSideFileFromAModIsNoticed(t *testing.T) {
	c := newCachedGame(t)
	examined := 0
	defer func(table []func() *views.View) { views.Table = table }(views.Table)
	views.Table = append(slices.Clone(views.Table), func() *views.View {
		return &views.View{
			Name: "bulk", Flags: []views.Flag{{Name: "bulk"}}, Extensions: []string{".uasset"}, Suffixes: []string{".size"}, ReadsBulk: true,
			Examine: func(f *views.File) ([]views.Sibling, error) {
				bulk, found := f.Catalog.SideFile(f.Asset(), ".ubulk")
				if !found {
					return nil, nil
				}
				examined++
				return []views.Sibling{{Suffix: ".size", Size: bulk.Main.Size()}}, nil
			},
		}
	})
	c.options.Views["bulk"] = views.On
	check := func(wantSize int64, wantExamined int) {
		t.Helper()
		g, err := Open(t.Context(), []string{c.path("Paks")}, c.options)
		c.must(err)
		defer g.Close()
		var attr tree.Attr
		if entry, err := g.Tree.Find("G/Content/T.size"); err == nil {
			attr, _ = g.Tree.KnownStat(entry.Node)
		}
		if attr.Size != wantSize || examined != wantExamined {
			t.Errorf("size %d after %d looks, want %d after %d", attr.Size, examined, wantSize, wantExamined)
		}
	}
	c.pack("Paks/bulk.pak", text("G/Content/T.ubulk", "four"))
	check(4, 1)
	c.pack("Paks/other_P.pak", text("G/Content/Other.ubulk", "no matter"))
	check(4, 1)
	c.pack("Paks/bulk_P.pak", text("G/Content/T.ubulk", "sixsix"))
	check(6, 2)
	c.must(errors.Join(os.Remove(c.path("Paks/bulk.pak")), os.Remove(c.path("Paks/bulk_P.pak"))))
	check(0, 2)
}
