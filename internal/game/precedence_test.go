package game

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

func TestEachContainerBeatsAllBeforeIt(t *testing.T) {
	const paks = "G/Content/Paks/"
	ascending := []string{
		"Elsewhere/z", "G/Saved/Paks/z", "Engine/Content/Paks/z", paks + "a", paks + "Z", paks + "~mods/a", paks + "G-Windows",
		paks + "a_0_P", paks + "LogicMods/deep/er/m_p", paks + "~mods/m_P", paks + "z_2_P", paks + "a_16_P", paks + "a_9999999_p",
	}
	for _, extensions := range [][2]string{{".pak", ".utoc"}, {".utoc", ".pak"}} {
		f := newFolder(t)
		for i, stem := range ascending {
			f.pack(stem+extensions[i%2], text("G/Content/T.txt", stem))
			if got := f.open(".").read("G/Content/T.txt"); got != stem {
				t.Errorf("%s wins over %s", got, stem)
			}
		}
		g := f.open(".")
		for i, stem := range ascending {
			g.has(".uefs/containers/"+stem+extensions[i%2]+"/G/Content/T.txt", stem)
		}
	}
}

func TestLaterSourceBeatsAnyPatch(t *testing.T) {
	f := newFolder(t)
	f.pack("game/a_99999999999999999999999_P.pak", text("G/a", "patch"))
	f.pack("one/mod.pak", text("G/a", "one"))
	f.pack("two/mod.pak", text("G/a", "two"))
	g := f.open("game", "one", "two")
	g.has("G/a", "two")
	g.has(".uefs/containers/mod.pak/G/a", "one")
	g.has(".uefs/containers/source3/mod.pak/G/a", "two")
}

func TestDeleteRecordHidesATableAndItsJSON(t *testing.T) {
	f := newFolder(t)
	f.pack("a.pak", append(cook(priceTable("/Game/T", 200), pair, "G/Content/T"), text("G/kept", ""))...)
	f.pack("a_P.pak", pack.File{Path: "G/Content/T.uasset", Deleted: true}, pack.File{Path: "g/content/t.uexp", Deleted: true})
	f.open(".").lists("G/kept")
}

func TestPatchOfOnlyTheExportsShowsInTheJSON(t *testing.T) {
	f := newFolder(t)
	f.pack("a.pak", cook(priceTable("/Game/T", 200), pair, "G/Content/T")...)
	f.pack("a_P.pak", cook(priceTable("/Game/T", 160), pair, "G/Content/T")[1])
	g := f.open(".")
	g.has("G/Content/T.json", `"Price": 160`)
	g.has(".uefs/containers/a.pak/G/Content/T.json", `"Price": 200`)
}

func TestImportsLeadToThePatchedPackage(t *testing.T) {
	words := func(word string) assets.Package {
		return assets.StringTable("/Game/Words", "Words", []assets.Entry{{Key: "Key", Text: word}})
	}
	// The text is found by name, and the object through the package's id.
	table := assets.DataTable("/Game/T", "Row", []assets.Row{{Name: "A", Fields: assets.Fields{
		{Name: "Title", Value: assets.TableText{Table: "/Game/Words.Words", Key: "Key"}},
		{Name: "Added", Value: assets.Object("/Game/Parts.OnlyInThePatch")},
	}}})
	parts := assets.Asset("/Game/Parts", "Part", nil, nil)
	patchedParts := parts
	patchedParts.Exports = append(slices.Clone(parts.Exports), assets.Export{Name: "OnlyInThePatch", Class: "Part"})
	for extension, format := range map[string]assets.Format{".utoc": zen, ".pak": pair} {
		f := newFolder(t)
		f.pack("a"+extension, slices.Concat(cook(table, format, "G/Content/T"), cook(words("old"), format, "G/Content/Words"), cook(parts, format, "G/Content/Parts"))...)
		f.pack("a_P"+extension, slices.Concat(cook(words("new"), format, "G/Content/Words"), cook(patchedParts, format, "G/Content/Parts"))...)
		g := f.open(".")
		g.has("G/Content/T.json", `"new"`)
		g.has("G/Content/T.json", `"/Game/Parts.OnlyInThePatch"`)
	}
}

func TestModOfAnotherProjectReplacesByID(t *testing.T) {
	f := newFolder(t)
	f.pack("a.utoc", cook(priceTable("/Game/T", 200), zen, "G/Content/T")...)
	f.pack("~mods/m_P.utoc", cook(priceTable("/Game/T", 1), zen, "Other/Content/T")...)
	f.open(".").has("G/Content/T.json", `"Price": 1`+"\n")
}

func TestEnginePatches(t *testing.T) {
	const dir = "CUE4ParseFixtures/Content/PatchFixtures/"
	for _, c := range []struct{ source, file, sum string }{
		{"IoStore/CUE4ParseFixtures-PatchBase.utoc", "DA_PatchTarget.uasset", "1ad4fca46657e010"},
		{"IoStore", "DA_PatchTarget.uasset", "f0ac86e1301672bd"},
		{"IoStore", "DA_PatchReferencer.uasset", "d50dd167026d38b6"},
		{"Pak/CUE4ParseFixtures-PatchBase.pak", "DA_PatchTarget.uexp", "57fa413d06a0869a"},
		{"Pak", "DA_PatchTarget.uasset", "e4f2a7b68bc49558"},
		{"Pak", "DA_PatchTarget.uexp", "756b132a18290362"},
		{"Pak", "DA_PatchReferencer.uexp", "f49916283fac8767"},
	} {
		g := open(t, Options{}, fixture.Path(t, "ue5.8/Patch/"+c.source))
		if sum := fmt.Sprintf("%x", sha256.Sum256([]byte(g.read(dir+c.file)))); !strings.HasPrefix(sum, c.sum) {
			t.Errorf("%s in %s has the hash %s", c.file, c.source, sum)
		}
	}
	g := open(t, Options{}, fixture.Path(t, "wild/ue5.1-patch"))
	for _, path := range g.paths() {
		entry, _ := g.Tree.Find(path)
		if name, _ := g.Tree.Container(entry.Node); !strings.HasSuffix(name, "_P.utoc") {
			t.Errorf("%s is served by %s", path, name)
		}
	}
}
