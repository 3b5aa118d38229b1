package tolegacy_test

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/asset/tolegacy"
)

func convertWith(library *asset.Library, f asset.File, out asset.Release) (*tolegacy.Pair, error) {
	p, err := library.NewJob().Open(f)
	if err != nil {
		return nil, err
	}
	return tolegacy.Convert(library, p, out)
}

func mustConvert(t testing.TB, r asset.Resolver, f asset.File, engine, out asset.Release) (asset.File, *tolegacy.Pair) {
	t.Helper()
	pair, err := convertWith(asset.NewLibrary(r, asset.Options{Engine: engine}), f, out)
	if err != nil {
		t.Fatalf("%s: %v", f.Path, err)
	}
	converted := assettest.File(f.Path, assettest.Bytes(t, pair.Header))
	converted.Exports = pair.Exports
	return converted, pair
}

// A twin is a zen package whose legacy form is known.
type twin struct {
	game        *assettest.Game
	zen, legacy asset.File
	release     asset.Release
	// byConverter is set if a converter made the legacy form, and not the engine.
	byConverter bool
}

func (w twin) check(t *testing.T) {
	converted, _ := mustConvert(t, w.game, w.zen, w.release, 0)
	if !bytes.Equal(assettest.Bytes(t, converted.Exports), assettest.Bytes(t, w.legacy.Exports)) {
		t.Error("the .uexp differs")
	}
	got, want := readFields(t, converted, w.release), readFields(t, w.legacy, w.release)
	if n := max(want.namesUsedByExports, 1); !w.byConverter && !slices.Equal(got.names[:n], want.names[:n]) {
		t.Errorf("the names that export data uses have moved: %q", got.names[:n])
	}
	if w.release < 500 && !slices.Equal(got.names, want.names) {
		t.Errorf("the names differ:\n%s", cmp.Diff(want.names, got.names))
	}
	w.forgiveGuessedClasses(t, &got, &want)
	w.forgiveLostDependencies(t, &got, &want)
	if w.byConverter {
		got.Source, got.NameHashes, want.Source, want.NameHashes = 0, nil, 0, nil
		got.rebase()
		want.rebase()
		for i := range got.Exports {
			want.Exports[i].HasHash, want.Exports[i].IsAsset = got.Exports[i].HasHash, got.Exports[i].IsAsset
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(fields{}), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-twin +converted):\n%s", diff)
	}
}

// forgiveGuessedClasses allows Object for an import whose package is absent, or
// for a native subobject, along with what that does to the names and the size.
func (w twin) forgiveGuessedClasses(t *testing.T, got, want *fields) {
	if len(got.Imports) != len(want.Imports) {
		t.Fatalf("%d imports, want %d", len(got.Imports), len(want.Imports))
	}
	for slot := range got.Imports {
		g, e := &got.Imports[slot], &want.Imports[slot]
		if g.Class == e.Class && g.ClassPackage == e.ClassPackage {
			continue
		}
		object := want.path(int32(-1 - slot))
		home, _, _ := strings.Cut(object, ".")
		_, present := w.game.PackageByName(home)
		native, subobject := strings.HasPrefix(home, "/Script/"), strings.Contains(object, ".Default__")
		if present || native && !subobject && !w.byConverter {
			continue
		}
		for _, name := range []string{g.Class, e.Class, e.ClassPackage} {
			delete(got.NameHashes, name)
			delete(want.NameHashes, name)
		}
		*g = importFields{ClassPackage: e.ClassPackage, Class: e.Class, Name: g.Name, Again: g.Again, Outer: g.Outer, Optional: g.Optional}
		if got.Size > want.Size && w.release >= 502 {
			got.rebase()
			want.rebase()
		}
	}
}

// forgiveLostDependencies allows those on native objects to be missing. UE4 keeps
// only a load order, so there it is enough that each export waits for its outer.
func (w twin) forgiveLostDependencies(t *testing.T, got, want *fields) {
	for i := range min(len(got.Exports), len(want.Exports)) {
		g, e := &got.Exports[i], &want.Exports[i]
		if g.Outer != 0 && !slices.Contains(g.Waits[asset.CreateBeforeCreate], g.Outer) {
			t.Errorf("%s does not wait for its outer", g.Name)
		}
		for wait := range e.Waits {
			if w.release < 500 || w.byConverter {
				g.Waits[wait], e.Waits[wait] = nil, nil
			}
			e.Waits[wait] = slices.DeleteFunc(e.Waits[wait], func(index int32) bool {
				return index < 0 && strings.HasPrefix(want.path(index), "/Script/") && !slices.Contains(g.Waits[wait], index)
			})
		}
	}
}

func TestLooseTwins(t *testing.T) {
	for stem, release := range map[string]asset.Release{
		"UE4.27/TestModUI": 427, "UE5.4/BP_Table_Lamp": 504, "UE5.4/Randy": 504, "UE5.6/BP_ThirdPersonCharacter": 506,
		"UE5.6/M_Mannequin": 506, "UE5.6/SK_Mannequin": 506, "UE5.6/SM_Cube": 506, "UE5.6/T_Quinn_01_D": 506,
	} {
		t.Run(stem, func(t *testing.T) {
			game := assettest.ZenPairs(t, path.Dir(stem)).WithoutPackages()
			if release == 506 { // script hashes are the same in every release
				game = assettest.Open(t, "ue5.8/IoStore/Tagged/global.utoc")
			}
			zen := assettest.Loose(t, "zen-pairs/"+stem+".uzenasset")
			twin{game, zen, assettest.Twin(t, stem), release, release == 504}.check(t)
		})
	}
}

func TestTwinsOf58(t *testing.T) {
	for _, cook := range []string{"5.8 tagged", "5.8 unversioned"} {
		game, paks := assettest.OpenSet(t, cook), assettest.OpenSet(t, cook+" pak")
		if len(paks.Packages) != 5 {
			t.Fatalf("%d twins", len(paks.Packages))
		}
		for _, legacy := range paks.Packages {
			stem := strings.TrimSuffix(path.Base(legacy.Path), path.Ext(legacy.Path))
			t.Run(cook+"/"+stem, twin{game: game, zen: game.Find(t, stem), legacy: legacy, release: 508}.check)
		}
	}
}
