package asset_test

import (
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/synth/assets"
)

func packageWithUses(release asset.Release, zen bool) assets.Cooked {
	return assets.Asset("/Game/User_1", "Thing", assets.Fields{
		{Name: "Hard", Value: assets.Object("/Game/Hard_2.Hard_2")},
		{Name: "Soft", Value: assets.SoftPath("/Game/Soft_3.Soft_3")},
	}, nil).Write(assets.Format{Release: release, Zen: zen})
}

func FuzzImportLists(f *testing.F) {
	for _, release := range []asset.Release{427, 500, 502, 506} {
		f.Add(assets.ContainerHeader(release, 1, packageWithUses(release, true)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		lists, err := asset.ReadImportLists(assets.NewFile("c.utoc", data, nil))
		if err != nil {
			return
		}
		if imports, _ := lists.Of(asset.PackageID("/Game/User_1")); len(imports) > len(data) || len(imports)%8 != 0 {
			t.Errorf("a list of %d bytes from a header of %d", len(imports), len(data))
		}
	})
}

func FuzzUses(f *testing.F) {
	for _, release := range []asset.Release{416, 427, 502, 506} {
		for _, zen := range []bool{false, release > 416} {
			cooked := packageWithUses(release, zen)
			f.Add(cooked.Main, cooked.Exports)
		}
	}
	f.Fuzz(func(t *testing.T, main, exports []byte) {
		p, err := asset.Parse(assets.NewFile("Sample/Content/User_1.uasset", main, exports), 0)
		if err != nil {
			return
		}
		hard, _ := p.HardUses()
		soft, _ := p.SoftUses()
		for _, use := range append(hard, soft...) {
			if use.Name != "" && use.ID != asset.PackageID(use.Name) {
				t.Errorf("%q has the id %X", use.Name, use.ID)
			}
		}
	})
}
