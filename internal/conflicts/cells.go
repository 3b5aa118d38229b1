package conflicts

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/diff/values"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// A table is an asset in conflict whose copies are compared by their values.
type table struct {
	*search
	// head is the asset in the merged tree.
	head     tree.Stored
	contests []contest
	winning  func() (values.Document, error)
}

// newTable returns nil for a file that gets no JSON.
func (s *search) newTable(head tree.Stored, contests []contest) *table {
	if !slices.Contains(views.AssetExtensions, tree.ExtensionOf(head.Name())) || s.Views[views.JSONFor.Name] == views.JSONForNone {
		return nil
	}
	kind, _ := s.Catalog.Kind(head) // what does not parse is no table
	if kind == convert.KindOther && s.Views[views.JSONFor.Name] != views.JSONForAll {
		return nil
	}
	winner := head
	for _, c := range contests {
		if c.shown == head {
			winner = c.winner()
		}
	}
	return &table{s, head, contests, sync.OnceValues(func() (values.Document, error) { return s.valuesOf(s.Catalog.File(winner)) })}
}

func (s *search) valuesOf(f asset.File) (values.Document, error) {
	document, err := s.Catalog.Converter.JSON(f)
	if err := cmp.Or(err, document.Problem); err != nil {
		return values.Document{}, fmt.Errorf("the copy in %s does not decode: %w", s.Layers[f.Origin-1].Name, err)
	}
	return values.Parse(document.Data)
}

// findLost fails only if bytes cannot be read. A copy that does not decode gets a note.
func (t *table) findLost(loser *Loser, layer int) error {
	if t == nil {
		return nil
	}
	lost, omitted, err := t.lostBy(layer)
	switch {
	case asset.IsReadError(err):
		return err
	case err != nil:
		loser.Note = fmt.Sprintf("compared by its bytes: %v", err)
	case omitted > 0:
		loser.Note = fmt.Sprintf("%d more values differ", omitted)
	}
	loser.Lost = lost
	loser.Compared = err == nil
	return nil
}

func (t *table) lostBy(layer int) (lost []values.Change, omitted int, err error) {
	winning, err := t.winning()
	if err != nil {
		return nil, 0, err
	}
	losing, err := t.valuesOf(t.copyIn(layer))
	if err != nil {
		return nil, 0, err
	}
	overridden, err := values.Compare(losing, winning)
	if err != nil {
		return nil, 0, err
	}
	base, hasBase := t.baseOf(layer)
	if !hasBase {
		return overridden.Changes, overridden.Omitted, nil
	}
	original, err := t.valuesOf(t.Catalog.File(base))
	if err != nil {
		return nil, 0, err
	}
	edited, err := values.Compare(original, losing)
	return touching(overridden.Changes, edited.Changes), overridden.Omitted + edited.Omitted, err
}

// copyIn returns a loser's asset. A mod may hold a .uexp alone.
func (t *table) copyIn(layer int) asset.File {
	var exports tree.Stored
	for _, c := range t.contests {
		i := slices.IndexFunc(c.copies, func(file tree.Stored) bool { return file.Layer() == layer })
		if i >= 0 && c.shown == t.head {
			return t.Catalog.File(c.copies[i])
		}
		if i >= 0 {
			exports = c.copies[i]
		}
	}
	if own, found := layout.PackageOf(exports); found {
		return t.Catalog.File(own)
	}
	f := t.Catalog.File(t.head)
	f.Key = exports.ID()
	f.Origin = layer + 1
	f.Exports = exports.Reader()
	return f
}

// baseOf finds the latest of the game's own copies that ranks below a layer.
func (t *table) baseOf(layer int) (tree.Stored, bool) {
	path := t.head.Path()
	for below := layer - 1; below >= 0; below-- {
		if t.isMod[below] {
			continue
		}
		own, err := t.Tree.Alone(below)
		if err != nil { // the install has warned of it
			continue
		}
		if file, found := own.Root().Find(path); found && !file.IsDir() {
			return file, true
		}
	}
	return tree.Stored{}, false
}

// touching keeps the changes that lie at, in or around one of some edits.
func touching(changes, edits []values.Change) []values.Change {
	edited := map[string]bool{}
	holdsEdit := map[string]bool{}
	for _, edit := range edits {
		places := placesOn(edit)
		edited[places[len(places)-1]] = true
		for _, place := range places {
			holdsEdit[place] = true
		}
	}
	return slices.DeleteFunc(changes, func(change values.Change) bool {
		places := placesOn(change)
		return !holdsEdit[places[len(places)-1]] && !slices.ContainsFunc(places, func(place string) bool { return edited[place] })
	})
}

// placesOn names each value on the way to a change, from the whole document down. An
// array counts as one cell, since its elements move. That of the exports, with which
// the fmodel style starts, does not.
func placesOn(c values.Change) []string {
	places := []string{""}
	for depth, step := range c.Steps {
		if step.Index >= 0 && depth > 0 {
			break
		}
		places = append(places, places[depth]+strconv.Quote(step.Key)+strconv.Itoa(step.Index))
	}
	return places
}
