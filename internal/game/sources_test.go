package game

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/views"
)

func TestAnyFileOfAContainerOpensAllOfIt(t *testing.T) {
	f := newFolder(t)
	f.must(pack.IoStore{PartitionSize: 1 << 17}.Write(f.path("a.utoc"), text("G/big", strings.Repeat("x", 3<<16))))
	f.pack("a.pak", text("G/config.ini", ""))
	f.pack("b.pak", text("G/other", ""))
	for _, name := range []string{"a.utoc", "a.ucas", "a_s1.ucas", "a.pak"} {
		f.open(name).lists("G/big", "G/config.ini")
	}
}

func TestInstallFolderPassesOverWhatIsNotTheGames(t *testing.T) {
	f := newFolder(t)
	f.pack("Install/G/Content/Paks/a.pak", text("G/a", ""))
	f.pack("Linked/m_P.pak", text("G/mod", ""))
	f.loose(text("Install/Engine/Binaries/ThirdParty/CEF3/cef.pak", strings.Repeat("x", 999)), text("Install/Launcher/locales/de.pak", strings.Repeat("x", 999)))
	f.must(os.Symlink(f.path("Linked"), f.path("Install/G/Content/Paks/~mods")))
	f.must(os.Symlink("..", f.path("Install/G/Content/Paks/loop")))
	g := f.open("Install")
	if g.lists("G/a", "G/mod"); len(g.Warnings()) > 0 {
		t.Error(g.Warnings())
	}
}

func TestDataFileWithNoTableIsAGap(t *testing.T) {
	f := newFolder(t)
	f.pack("a.utoc", text("G/a", "a"))
	f.pack("b.utoc", text("G/b", "b"))
	f.must(os.Remove(f.path("b.utoc")))
	g := f.open(".")
	g.lists("G/a")
	g.warns("b.ucas: the .utoc that describes it is missing")
}

func TestMountPointsStayInsideTheTree(t *testing.T) {
	for mountPoint, want := range map[string]string{"D:/build/Data/": "D/build/Data/a", "/": "a", "": "a", "../mount/": "mount/a"} {
		f := newFolder(t)
		f.must(pack.Pak{MountPoint: mountPoint, NoMountPoint: mountPoint == ""}.Write(f.path("p.pak"), text("a", "")))
		f.must(pack.IoStore{MountPoint: mountPoint, NoMountPoint: mountPoint == ""}.Write(f.path("i.utoc"), text("a", "")))
		f.open("p.pak").lists(want)
		f.open("i.utoc").lists(want)
	}
}

func TestModUsesItsGamesGlobalContainer(t *testing.T) {
	g := open(t, Options{}, fixture.Path(t, "ue5.8/IoStore/Tagged/Zlib"))
	if want := filepath.Clean(fixture.Path(t, "ue5.8/IoStore/Tagged/global.utoc")); g.GlobalPath() != want {
		t.Errorf("the global container is %q", g.GlobalPath())
	}
}

func TestContainerWithNoIndexIsNamedByItsPackages(t *testing.T) {
	for _, format := range []assets.Format{zen, {Release: 427, Zen: true}} {
		f, settings := newFolder(t), pack.IoStore{NoIndex: true}
		if format.Release < 500 {
			settings.Version = 3
		}
		files := slices.Concat(cook(priceTable("/Game/Data/T", 7), format, "G/Content/Data/T"), cook(priceTable("/Pets/P", 8), format, "G/Plugins/Pets/Content/P"))
		f.must(settings.Write(f.path("G/Content/Paks/a.utoc"), append(files, text("G/Content/Data/T.ubulk", "bulk"))...))
		g := f.open(".")
		g.lists("G/Content/Data/T.json", "G/Content/Data/T.uasset", "G/Content/Data/T.ubulk", "G/Plugins/Pets/Content/P.json", "G/Plugins/Pets/Content/P.uasset")
		g.has("G/Content/Data/T.json", `"Price": 7`)
	}
}

func TestLoosePackages(t *testing.T) {
	f := newFolder(t)
	f.loose(slices.Concat(cook(priceTable("/Game/Z", 1), zen, "Z"), cook(priceTable("/Game/Sub/L", 2), pair, "Sub/L"))...)
	f.loose(text("Z.json", "from an earlier extract"), text("Sub/L.ubulk", "bulk"))
	g := f.open(".")
	g.lists("Sub/L.json", "Sub/L.uasset", "Sub/L.ubulk", "Sub/L.uexp", "Z.json", "Z.uasset")
	g.has("Z.json", `"Price": 1`)
	g = f.open("Sub/L.uasset")
	g.lists("L.json", "L.uasset", "L.ubulk", "L.uexp")
	g.has("L.json", `"Price": 2`)
}

func TestWorkshopItemsAppearUnderTheirPlugin(t *testing.T) {
	f := newFolder(t)
	f.pack("G/Content/Paks/a.utoc", cook(priceTable("/Game/T", 200), zen, "G/Content/T")...)
	f.must(pack.IoStore{MountPoint: "../../../G/Mods/Packed/"}.Write(f.path("workshop/1/Packed.utoc"), text("Content/Map.umap", "")))
	f.loose(append(cook(priceTable("/Arena/Rules", 3), pair, "workshop/2/Content/Rules"), text("workshop/2/Arena.uplugin", "{}"))...)
	f.must(pack.IoStore{NoIndex: true}.Write(f.path("workshop/3/x.utoc"), cook(priceTable("/Bare/B", 4), zen, "G/Plugins/Bare/Content/B")...))
	f.loose(cook(priceTable("/Game/T", 5), zen, "edit/T")...)
	g := f.open("G", "workshop/1", "workshop/2", "workshop/3", "edit")
	g.read("G/Mods/Packed/Content/Map.umap")
	g.has("G/Plugins/Arena/Content/Rules.json", `"Price": 3`)
	g.has("G/Plugins/Bare/Content/B.json", `"Price": 4`)
	g.has("G/Content/T.json", `"Price": 5`)
}

func TestLoneMappingsAreUsedUnasked(t *testing.T) {
	f, table := newFolder(t), priceTable("/Game/T", 200)
	f.pack("a.pak", cook(table, assets.Format{Release: 503, Unversioned: true}, "G/Content/T")...)
	mappings := string(assets.MappingsOf(table).Write(4, assets.Stored))
	f.loose(text("One.usmap", mappings))
	g := f.open(".")
	g.has("G/Content/T.json", `"Price": 200`)
	g.warns("using the mappings in " + f.path("One.usmap"))
	f.loose(text("Two.usmap", mappings))
	g = f.open(".")
	g.has("G/Content/T.json", `"$error"`)
	g.warns("choose one with --usmap")
}

func TestAbsentLanguageWarns(t *testing.T) {
	sample := filepath.Join(fixture.Root(), "testdata", "sample")
	o := Options{Options: install.Options{KeyFiles: []string{filepath.Join(sample, "keys.txt")}}, Views: views.Options{"lang": "de_AT"}}
	open(t, o, sample).has("Lantern/Content/Data/Items.json", "Sturmlaterne")
	o.Views["lang"] = "fr"
	open(t, o, sample).warns("choose from de")
}
