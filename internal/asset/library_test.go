package asset_test

import (
	"fmt"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/synth/assets"
)

func TestAPassOverAGameKeepsOnlyWhatIsReferredTo(t *testing.T) {
	packages := make([]assets.Package, 3000)
	for i := range packages {
		packages[i] = assets.Asset(fmt.Sprint("/Game/X", i), "/Script/Far.Thing", nil, nil)
	}
	game := assets.NewGame(assets.Format{Release: 503, Zen: true}, packages...)
	library := asset.NewLibrary(game, asset.Options{})
	open := func(i int) *asset.Package {
		p, err := library.NewJob().Open(game.File(packages[i].Name))
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	passing, referred := open(0), open(1)
	if again, _ := library.NewJob().OpenByName(packages[1].Name); again != referred || open(0) != passing {
		t.Error("a package was parsed twice in a row")
	}
	for i := range packages[2:] {
		open(2 + i)
	}
	if open(1) != referred {
		t.Error("a package that another refers to was dropped")
	}
	if open(0) == passing {
		t.Error("a package that nothing refers to was kept")
	}
}
