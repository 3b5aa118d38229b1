package lin_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/synth/linear"
	"github.com/uefs/uefs/lin"
)

func openAll(t *testing.T, trace string, boots ...*boot) (sources []*lin.Source) {
	t.Helper()
	var paths []string
	for _, b := range boots {
		paths = append(paths, filepath.Join(b.dir, "common.lin"), b.path)
	}
	results, err := lin.Open(paths, lin.Options{Trace: trace})
	must(t, err)
	equal(t, "results", len(results), len(boots))
	for _, r := range results {
		must(t, r.Err)
		t.Cleanup(func() { must(t, r.Source.Close()) })
		sources = append(sources, r.Source)
	}
	return sources
}

func TestMapsMergeIntoTheMostCompletePackages(t *testing.T) {
	menu, training := generate(t, linear.Plan{}, linear.Menu), generate(t, linear.Plan{}, linear.Training)
	sources := openAll(t, "", menu, training)
	merged, warnings := lin.Merge(sources)
	equal(t, "warnings", warnings, nil)
	holds(t, merged, linear.Rebuilt(menu.Recording, training.Recording))
	for _, s := range sources {
		if bytes.Equal(contents(t, s)["Textures/HUD.utx"], contents(t, merged)["Textures/HUD.utx"]) {
			t.Error("one map has all of HUD.utx, so nothing was merged")
		}
	}
}

// retouched records a map of a game in which one byte of an export differs.
func retouched(t *testing.T, e linear.Export, level string) *boot {
	t.Helper()
	game := linear.Generate(linear.Plan{})
	file := game.Files[slices.IndexFunc(game.Files, func(f linear.File) bool { return f.Path == e.File })]
	file.Data[e.Offset+2] ^= 0xFF
	return record(t, game.Files, game.Boots[level])
}

func TestWhereMapsDisagreeTheFirstIsShownAndBothAreKept(t *testing.T) {
	menu := generate(t, linear.Plan{}, linear.Menu)
	training := retouched(t, menu.export("Greens"), linear.Training)
	sources := openAll(t, "", menu, training)
	merged, warnings := lin.Merge(sources)
	equal(t, "warnings", len(warnings), 1)
	says(t, warnings[0], menu.path+" and "+training.path+" disagree on Greens in Textures/HUD.utx", ".uefs/containers/")
	holds(t, merged, linear.Rebuilt(menu.Recording, training.Recording))
	holds(t, sources[0], linear.Rebuilt(menu.Recording))
	holds(t, sources[1], linear.Rebuilt(training.Recording))
}

func TestACertainCopyWinsOverAGuess(t *testing.T) {
	training := generate(t, linear.Plan{}, linear.Training)
	hum := training.export("Hum")
	menu := retouched(t, hum, linear.Menu)
	sources := openAll(t, training.trace(linear.Schema{Loads: true}), menu, training)
	equal(t, "methods", []string{sources[0].Coverage().Method, sources[1].Coverage().Method}, []string{"loader", "object_load_order"})
	merged, _ := lin.Merge(sources)
	equal(t, "Hum", contents(t, merged)[hum.File][hum.Offset:][:hum.Size], training.original(hum))
	equal(t, "guessed", guessed(merged), []string{"System/EchelonPattern.u:Vmenu", "System/EchelonPattern.u:Vmenu.PostBeginPlay"})
}

func TestPackagesWithOtherTablesAreNeverMixed(t *testing.T) {
	menu, training := generate(t, linear.Plan{}, linear.Menu), generate(t, linear.Plan{Objects: 1, Assets: 1}, linear.Training)
	merged, warnings := lin.Merge(openAll(t, "", menu, training))
	equal(t, "warnings", len(warnings), 1)
	equal(t, "the fuller Engine.u", contents(t, merged)["System/Engine.u"], linear.Rebuilt(training.Recording)["System/Engine.u"])
}

func TestATraceMustFitOneOfTheMaps(t *testing.T) {
	a, b := generate(t, linear.Plan{}, linear.Menu), generate(t, linear.Plan{}, linear.Menu)
	trace := generate(t, linear.Plan{}, linear.Training).trace(linear.Schema{Records: true})
	_, err := lin.Open([]string{a.path, b.path}, lin.Options{Trace: trace})
	says(t, err, trace, "names none of the maps")
}
