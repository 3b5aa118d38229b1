package references_test

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/registry"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/references"
	"github.com/uefs/uefs/internal/synth/assets"
)

// allDeps gives the sorted dependencies of each package.
func (g openGame) allDeps(search references.Search) map[string][]string {
	all := map[string][]string{}
	for _, s := range g.Layout.Packages() {
		all[g.nameOf(s)] = slices.Sorted(slices.Values(g.deps(s, search)))
	}
	return all
}

func TestTheEnginesZenAndLegacyCooksAgree(t *testing.T) {
	for _, properties := range []string{"Tagged", "Unversioned"} {
		zen := open(t, fixture.Path(t, "ue5.8/IoStore/"+properties+"/Zlib"))
		legacy := open(t, fixture.Path(t, "ue5.8/LegacyPak/"+properties+"/Zlib"))
		for _, search := range []references.Search{direct, directHard} {
			ofZen := zen.allDeps(search)
			count := 0
			for name, want := range legacy.allDeps(search) {
				equal(t, name, ofZen[name], want)
				count += len(want)
			}
			if count < 3 {
				t.Errorf("only %d references were compared", count)
			}
		}
	}
}

func TestUsersMirrorDependencies(t *testing.T) {
	for _, source := range []string{"ue5.8/IoStore/Unversioned/Zlib", "ue5.8/LegacyPak/Tagged/Zlib", "wild/ue5.1-patch"} {
		g := open(t, fixture.Path(t, source))
		want := map[string][]string{}
		for user, deps := range g.allDeps(direct) {
			for _, line := range deps {
				used, _, _ := strings.Cut(line, " ")
				want[used] = append(want[used], user+line[len(used):])
			}
		}
		for _, s := range g.Layout.Packages() {
			name := g.nameOf(s)
			equal(t, name, slices.Sorted(slices.Values(g.users(s, direct))), slices.Sorted(slices.Values(want[name])))
		}
	}
}

func TestLoosePairsAgree(t *testing.T) {
	count := 0
	for _, pair := range []string{
		"UE4.27/TestModUI", "UE5.4/BP_Table_Lamp", "UE5.4/Randy", "UE5.6/BP_ThirdPersonCharacter", "UE5.6/M_Mannequin",
		"UE5.6/SK_Mannequin", "UE5.6/SM_Cube", "UE5.6/T_Quinn_01_D",
	} {
		zen := open(t, fixture.Path(t, "zen-pairs/"+pair+".uzenasset"))
		legacy := open(t, fixture.Path(t, "zen-pairs/"+pair+".uasset"))
		want := legacy.deps(legacy.Layout.Packages()[0], direct)
		equal(t, pair, zen.deps(zen.Layout.Packages()[0], direct), want)
		count += len(want)
	}
	if count < 16 {
		t.Errorf("only %d references were compared", count)
	}
}

// Its graph data also lists 84 translations, which its container's header did not.
func TestTranslationsAreNoImports(t *testing.T) {
	const stem = "zen-pairs/UE4.27/SPR_UI_Battle"
	var metadata struct {
		Entry struct {
			Imported []uint64 `json:"imported_packages"`
		} `json:"store_entry"`
	}
	must(t, json.Unmarshal(fixture.Read(t, stem+".metadata.json"), &metadata))
	g := open(t, fixture.Path(t, stem+".uasset"))
	var ids []uint64
	for _, name := range g.deps(g.Layout.Packages()[0], directHard) {
		ids = append(ids, asset.PackageID(name))
	}
	equal(t, "count", len(ids), 7)
	equal(t, "ids", slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(metadata.Entry.Imported)))
}

func TestTheRegistryAgrees(t *testing.T) {
	paks := open(t, fixture.Path(t, "ue5.8/Pak/Uncompressed"))
	file, _ := paks.Index.Root().Find("CUE4ParseFixtures/AssetRegistry.bin")
	data, err := io.ReadAll(file.Reader())
	must(t, err)
	parsed, err := registry.Parse(data)
	must(t, err)
	all := open(t, fixture.Path(t, "ue5.8/IoStore/Unversioned/Zlib")).allDeps(direct)
	const usedInGame = 2
	var missed []string
	compared := 0
	listed := map[string]bool{}
	for d := range parsed.Dependencies() {
		listed[d.From+" "+d.To] = true
		deps, isCooked := all[d.From]
		if !isCooked || d.Kind == "" || d.Flags&usedInGame == 0 || strings.HasPrefix(d.To, "/Script/") || d.From == d.To {
			continue
		}
		want := d.To
		if d.Kind == registry.Soft {
			want += " soft"
		}
		compared++
		if !slices.Contains(deps, want) {
			missed = append(missed, d.From+" "+want)
		}
	}
	equal(t, "references compared", compared, 67)
	// The cook dropped these two: the package holds neither name.
	equal(t, "what the registry has and the packages lack", missed, []string{
		"/Game/Fixtures/Landscape/M_Landscape /Engine/EngineMaterials/WeightMapArrayPlaceholderTexture",
		"/Game/Fixtures/Landscape/M_Landscape /Engine/EngineMaterials/WeightMapPlaceholderTexture",
	})
	var extra []string
	for from, deps := range all {
		for _, line := range deps {
			if to, isSoft := strings.CutSuffix(line, " soft"); isSoft && !listed[from+" "+to] {
				extra = append(extra, from+" "+to)
			}
		}
	}
	// The first is a soft path to an asset that was not cooked, and the cook made the second.
	equal(t, "soft references that the registry lacks", slices.Sorted(slices.Values(extra)), []string{
		"/Game/Fixtures/ControlRig/CR_Fixture /Game/Fixtures/Meshes/SK_Fixture_CtrlRig",
		"/Game/Fixtures/Maps/WorldPartition/_Generated_/1WD4NAK7SVY0JF8AXYPOSA7U8 /Game/Fixtures/Maps/WorldPartition",
	})
}

func TestRealContainerHeaders(t *testing.T) {
	for _, name := range []string{"UE4.27/ContainerHeader_1.bin", "UE5.0/ContainerHeader_1.bin", "UE5.3/ContainerHeader_1.bin", "issues/issue7/header.bin", "issues/issue18/header.bin"} {
		if _, err := asset.ReadImportLists(assets.NewFile(name, fixture.Read(t, "zen-pairs/"+name), nil)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
