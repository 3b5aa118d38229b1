package asset_test

import (
	"errors"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/synth/assets"
)

// exercise uses a package in every way that a conversion does.
func exercise(t *testing.T, game *assettest.Game, f asset.File) {
	library := asset.NewLibrary(game, asset.Options{})
	_, identifying := asset.Identify(f.Main)
	_, _, sniffing := library.Sniff(f)
	job := library.NewJob()
	p, parsing := job.Open(f)
	for _, err := range []error{identifying, sniffing, parsing} {
		if err != nil && (parsing == nil || !errors.Is(err, asset.ErrMalformed) && !errors.Is(err, asset.ErrUnsupported)) {
			t.Fatalf("%v, where parsing gives %v", err, parsing)
		}
	}
	if parsing != nil {
		return
	}
	game.Put(p.Name, f) // so that it may import itself
	for index := -int32(len(p.Imports)); index <= int32(len(p.Exports)); index++ {
		if o := job.Object(p, index); o.Depth() > asset.MaxOuterDepth || index > 0 && o.Name != p.Exports[index-1].Name {
			t.Fatalf("object %d is %s", index, o.Path())
		}
		job.Class(p, index).Path()
		if home, export, found := job.Locate(p, index); found && export >= len(home.Exports) {
			t.Fatalf("object %d is export %d of %d", index, export, len(home.Exports))
		}
	}
	for i := range p.Exports {
		job.TableKind(p, i)
		if data, err := assettest.Bytes(t, p.ExportData(i)), p.CheckData(i); err == nil && int64(len(data)) != p.Exports[i].Size {
			t.Fatalf("export %d gives %d bytes: %v", i, len(data), err)
		}
	}
	job.ImportedPackages(p)
	job.TouchImports(p)
}

func fuzzHeaders(f *testing.F, zen bool) {
	for _, seed := range assettest.Seeds(zen) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if file := assettest.File("Sample/Content/X.uasset", data); asset.IsLegacy(file.Main) != zen {
			exercise(t, assettest.SeedGame(), file)
		}
	})
}

func FuzzZenHeader(f *testing.F)    { fuzzHeaders(f, true) }
func FuzzLegacyHeader(f *testing.F) { fuzzHeaders(f, false) }

func cookSeeds(release asset.Release) (cooked []assets.Cooked) {
	for _, p := range assettest.SeedPackages {
		cooked = append(cooked, p.Write(assets.Format{Release: release, Zen: true}))
	}
	return cooked
}

func FuzzContainerHeader(f *testing.F) {
	for _, release := range []asset.Release{427, 500, 501, 503, 505, 506} {
		f.Add(assets.ContainerHeader(release, 1, cookSeeds(release)...))
	}
	table := cookSeeds(501)[0].Main
	f.Fuzz(func(t *testing.T, data []byte) {
		game := assettest.SeedGame()
		game.AddHeader(assettest.File("header", data))
		exercise(t, game, assettest.File("DT_Seed.uasset", table))
	})
}

func FuzzScriptObjects(f *testing.F) {
	ue4, ue5 := cookSeeds(427), cookSeeds(506)
	f.Add(assets.Global(427, ue4...)[0].Data, assets.Global(427, ue4...)[1].Data)
	f.Add(assets.Global(506, ue5...)[0].Data, []byte{})
	f.Fuzz(func(t *testing.T, objects, names []byte) {
		game, table := assettest.New(), ue4[0].Main
		if len(names) == 0 {
			game.SetGlobal(5, assettest.File("global", objects))
			table = ue5[0].Main
		} else {
			game.SetGlobal(7, assettest.File("global", objects))
			game.SetGlobal(8, assettest.File("global", names))
		}
		exercise(t, game, assettest.File("DT_Seed.uasset", table))
	})
}
