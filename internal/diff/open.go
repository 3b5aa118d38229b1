package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/warning"
)

// A Build is one side's game.
type Build struct {
	*game.Game
	// Extracted is nil unless the source is a folder that `uefs extract` wrote.
	Extracted *Extracted
}

// An Input says how to open one side.
type Input struct {
	Sources []string
	Options game.Options
}

// Open opens both sides at once. warn gets their warnings in a fixed order, and
// once where they hold for both. The caller closes both games.
func Open(ctx context.Context, inputs [2]Input, warn func(error)) (builds [2]*Build, err error) {
	warnings := &sideWarnings{log: warning.NewLog(warn, false)}
	var sources [2]*game.Sources
	var errs [2]error
	var opening sync.WaitGroup
	for side, input := range inputs {
		input.Options.Warn = func(err error) { warnings.add(side, err) }
		input.Options.PlainFolder = isExtractedFile
		opening.Go(func() { sources[side], errs[side] = game.OpenSources(ctx, input.Sources, input.Options) })
	}
	opening.Wait()
	warnings.release()
	err = cmp.Or(errs[:]...)
	if err == nil {
		builds, err = build(sources)
	}
	if err == nil {
		err = checkRelated(builds, inputs, warnings.log.Warn)
	}
	for _, s := range sources {
		if s != nil && err != nil {
			s.Close()
		}
	}
	return builds, err
}

func build(sources [2]*game.Sources) (builds [2]*Build, err error) {
	options := implied{switches: map[string]bool{}}
	for _, side := range sides {
		extracted := describeExtracted(sources[side])
		builds[side] = &Build{Extracted: extracted}
		if extracted != nil {
			options.bare = options.bare || !extracted.Packages
			options.gather(sources[side], sources[side.other()])
		}
	}
	order := sides
	if builds[Old].Extracted != nil { // it may fall back on the other
		order = [...]Side{New, Old}
	}
	for _, side := range order {
		var extend func(*catalog.Catalog) asset.Resolver
		if other := builds[side.other()]; builds[side].Extracted != nil && other.Extracted == nil {
			extend = func(own *catalog.Catalog) asset.Resolver { return fallback{own, other.Catalog} }
		}
		options.applyTo(sources[side].Views)
		builds[side].Game, err = sources[side].Build(extend)
		if err != nil {
			return builds, err
		}
	}
	return builds, nil
}

// checkRelated catches a wrong folder, or the wrong level of the right one,
// which would otherwise be listed as removed file by file.
func checkRelated(builds [2]*Build, inputs [2]Input, warn func(error)) error {
	roots := [2]tree.Stored{builds[Old].Index.Root(), builds[New].Index.Root()}
	if roots[Old].ChildCount() == 0 || roots[New].ChildCount() == 0 {
		return nil
	}
	for s := range roots[Old].Children() {
		if _, found := roots[New].Child(s.Name()); found {
			return nil
		}
	}
	names := [2]string{inputs[Old].Sources[0], inputs[New].Sources[0]}
	for _, side := range sides {
		if own, other := builds[side], side.other(); own.Extracted != nil && !own.Extracted.Packages && builds[other].Extracted == nil {
			return fmt.Errorf("%s: has no .utoc, .pak or .lin, and no path in common with %s, which starts at %s; "+
				"name a game, or the very folder that `uefs extract` wrote into", names[side], names[other], roots[other].ChildAt(0).Name())
		}
	}
	warn(fmt.Errorf("the two have no path in common: %s starts at %s, and %s at %s",
		names[Old], roots[Old].ChildAt(0).Name(), names[New], roots[New].ChildAt(0).Name()))
	return nil
}

// sideWarnings holds back what the two sides say while they open.
type sideWarnings struct {
	log      *warning.Log
	mu       sync.Mutex
	held     [2][]error
	released bool
}

func (w *sideWarnings) add(side int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.released {
		w.log.Warn(err)
	} else {
		w.held[side] = append(w.held[side], err)
	}
}

func (w *sideWarnings) release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.released = true
	for _, err := range slices.Concat(w.held[:]...) {
		w.log.Warn(err)
	}
}
