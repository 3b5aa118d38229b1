package assettest

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/fixture"
)

// A Set is a fixture game: the containers that go together.
type Set struct {
	Name     string
	Patterns []string
	Packages int
	Layout   asset.Layout
}

// Sets has every distinct package that the fixture containers hold.
var Sets = []Set{
	{"5.8 tagged", []string{"ue5.8/IoStore/Tagged/global.utoc", "ue5.8/IoStore/Tagged/Uncompressed/*.utoc"}, 97, asset.Zen56},
	{"5.8 unversioned", []string{"ue5.8/IoStore/Unversioned/global.utoc", "ue5.8/IoStore/Unversioned/Uncompressed/*.utoc"}, 97, asset.Zen56},
	{"5.8 patch", []string{"ue5.8/IoStore/Tagged/global.utoc", "ue5.8/Patch/IoStore/*.utoc"}, 3, asset.Zen56},
	{"4.27 tables", []string{"wild/ue4.27-iostore-tables/*.utoc"}, 20, asset.Zen4},
	{"mk1-shaped", []string{"mk1-shaped/MK1/MK12/Content/Paks/*.utoc"}, 5, asset.Zen4},
	{"5.1 patch", []string{"wild/ue5.1-patch/*.utoc"}, 11, asset.Zen50},
	{"5.1 no header", []string{"wild/ue5.1-empty-toc/*.utoc"}, 1, asset.Zen50},
	{"toc5 mod", []string{"wild/toc5-mod/*.utoc"}, 5, asset.Zen50},
	{"toc6", []string{"wild/toc6-chunk/*.utoc"}, 3, asset.Zen53},
	{"toc8", []string{"wild/toc8-chunk/*.utoc"}, 4, asset.Zen56},
	{"5.8 tagged pak", []string{"ue5.8/LegacyPak/Tagged/Uncompressed/*.pak"}, 5, asset.Legacy},
	{"5.8 unversioned pak", []string{"ue5.8/LegacyPak/Unversioned/Uncompressed/*.pak"}, 5, asset.Legacy},
	{"5.8 patch pak", []string{"ue5.8/Patch/Pak/*.pak"}, 3, asset.Legacy},
	{"5.8 android", []string{"ue5.8/AndroidPak/*.pak"}, 10, asset.Legacy},
	{"4.27 pak", []string{"wild/ue4.27-pak-zlib-table/*.pak"}, 131, asset.Legacy},
	{"4.27 android", []string{"wild/ue4.27-pak-oodle/*/*.pak"}, 20, asset.Legacy},
	{"ue5 pak", []string{"wild/ue5-pak-oodle/*.pak"}, 5, asset.Legacy},
}

// OpenSet opens one of Sets.
func OpenSet(t testing.TB, name string) *Game {
	t.Helper()
	for _, set := range Sets {
		if set.Name == name {
			return Open(t, set.Patterns...)
		}
	}
	t.Fatalf("no set %q", name)
	return nil
}

// ZenPairs returns the loose zen packages of a folder of zen-pairs, with a
// global table of their engine.
func ZenPairs(t testing.TB, folder string) *Game {
	t.Helper()
	g := New()
	if folder == "UE4.27" {
		g.SetGlobal(7, Loose(t, "zen-pairs/UE4.27/LoaderInitialLoadMeta_1.bin"))
		g.SetGlobal(8, Loose(t, "zen-pairs/UE4.27/LoaderGlobalNames_1.bin"))
	} else {
		g.SetGlobal(5, Loose(t, "zen-pairs/UE5.3/ScriptObjects.bin"))
	}
	entries, err := os.ReadDir(fixture.Path(t, "zen-pairs/"+folder))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if strings.HasSuffix(filepath.Ext(entry.Name()), "asset") {
			if f := Loose(t, "zen-pairs/"+folder+"/"+entry.Name()); !asset.IsLegacy(f.Main) {
				g.Add(f)
			}
		}
	}
	return g
}

// Folder returns the loose packages below a fixture folder, with their .uexp
// and side files. Their paths start at the fixtures.
func Folder(t testing.TB, folder string) *Game {
	t.Helper()
	g := New()
	fixtures := os.DirFS(fixture.Path(t, "."))
	err := fs.WalkDir(fixtures, folder, func(name string, _ fs.DirEntry, err error) error {
		switch extension := path.Ext(name); {
		case extension == ".uasset" || extension == ".umap":
			f := Loose(t, name)
			if exports, err := fs.ReadFile(fixtures, strings.TrimSuffix(name, extension)+".uexp"); err == nil {
				f.Exports = Section(exports)
			}
			g.Add(f)
		case isSideFile(name):
			g.AddSideFile(Loose(t, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// Twin returns the legacy form of one of the zen-pairs, such as "UE5.6/SM_Cube".
func Twin(t testing.TB, stem string) asset.File {
	t.Helper()
	f := Loose(t, "zen-pairs/"+stem+".uasset")
	f.Exports = Loose(t, "zen-pairs/"+stem+".uexp").Main
	return f
}
