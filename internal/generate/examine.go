package generate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// failuresBudget bounds the causes that are kept, so that a file which cannot be
// converted is not examined at each step of a listing. It holds some 100,000, as a
// game may lack the bulk data of all its textures.
const (
	failuresBudget  = 32 << 20
	failureOverhead = 256
)

// suffixSet has a bit for each of a view's suffixes.
type suffixSet uint8

const allSuffixes = ^suffixSet(0)

func (s suffixSet) has(suffix int) bool { return s>>suffix&1 != 0 }

// Examine implements tree.Generator.
func (g *Generator) Examine(origin tree.Stored) {
	if origin.IsDir() {
		return
	}
	for _, v := range g.views {
		_, _ = g.suffixesOf(v, origin) // Makes gives the cause
	}
}

// IsExamined implements tree.Generator.
func (g *Generator) IsExamined(origin tree.Stored) bool {
	for _, v := range g.views {
		if !v.HasExtension(origin.Name()) {
			continue
		}
		if v.Takes != nil && layout.IsPackage(origin) && !g.game.Catalog.IsSurveyed(origin) {
			return false
		}
		if v.HasExamine() && v.layers[origin.Layer()].siblings().At(origin.Number()) == 0 {
			return false
		}
	}
	return true
}

// Makes implements tree.Generator.
func (g *Generator) Makes(origin tree.Stored, output int) (bool, error) {
	c, err := g.findClaim(origin, output)
	if err == nil {
		return c.view != nil, nil
	}
	g.leftOut(fmt.Errorf("%s: gets no generated file: %w", origin.Path(), err))
	if !strings.HasPrefix(err.Error(), origin.Name()) {
		err = fmt.Errorf("%s: %w", origin.Name(), err)
	}
	return false, err
}

// findClaim returns the first view that gives an origin an output, or the zero claim.
func (g *Generator) findClaim(origin tree.Stored, output int) (claim, error) {
	var cause error
	for _, c := range g.claims[output] {
		suffixes, err := g.suffixesOf(c.view, origin)
		if suffixes.has(c.suffix) {
			return c, nil
		}
		cause = cmp.Or(cause, err)
	}
	return claim{}, cause
}

// claimOf is findClaim for a file that has been listed.
func (g *Generator) claimOf(file tree.Generated) (claim, error) {
	if claims := g.claims[file.Output]; len(claims) == 1 {
		return claims[0], nil
	}
	c, err := g.findClaim(file.Origin, file.Output)
	if c.view == nil {
		return c, cmp.Or(err, fs.ErrNotExist)
	}
	return c, nil
}

func (g *Generator) suffixesOf(v *view, origin tree.Stored) (suffixSet, error) {
	if !v.HasExtension(origin.Name()) {
		return 0, nil
	}
	if v.Takes != nil {
		if takes, err := v.Takes(g.game, origin); !takes || err != nil {
			return 0, err
		}
	}
	if !v.HasExamine() {
		return allSuffixes, nil
	}
	own := g.game.Catalog.Fingerprint(origin)
	word := v.layers[origin.Layer()].siblings().At(origin.Number())
	if suffixes, known := g.untag(own, word); known {
		return suffixes, nil
	}
	failureKey := uint64(v.number)<<40 | origin.ID()
	if err, failed := g.failures.Get(failureKey); failed {
		return 0, err
	}
	suffixes, err := g.examine(v, origin, own)
	if err != nil && !asset.IsReadError(err) { // a read may work the next time
		g.failures.Put(failureKey, err, failureOverhead+len(err.Error()))
	}
	return suffixes, err
}

// untag accepts a word that holds for the origin's own files, for this set of
// containers, or for this run.
func (g *Generator) untag(own facts.Hash, word uint32) (suffixSet, bool) {
	if word == 0 {
		return 0, false
	}
	value, known := own.Untag(word)
	if !known {
		_, known = (own ^ g.runHash).Untag(word)
	}
	if !known {
		_, known = (own ^ g.gameHash()).Untag(word)
	}
	return suffixSet(value), known
}

func (g *Generator) examine(v *view, origin tree.Stored, own facts.Hash) (suffixes suffixSet, err error) {
	defer tree.Recover(&err)
	f := g.newFile(origin)
	siblings, err := v.ExamineFile(f)
	if errors.Is(err, views.ErrNoSibling) {
		siblings, err = nil, nil
	}
	if err := cmp.Or(f.Err(), err); err != nil {
		return 0, err
	}
	for _, sibling := range siblings {
		suffixes |= 1 << slices.Index(v.Suffixes, sibling.Suffix)
		if sibling.Size == 0 {
			continue
		}
		size := facts.Size{Bytes: sibling.Size, UnixNano: newest(f.ModTime(), g.inputs(v, origin, v.ReadsBulk)).UnixNano()}
		if _, err := g.recordSize(v, f, sibling.Suffix, size); err != nil {
			return 0, err
		}
	}
	words := v.layers[origin.Layer()].siblings()
	switch {
	case f.Warned():
		words.SetUnsaved(origin.Number(), (own ^ g.runHash).Tag(uint8(suffixes)))
	case f.ReadGame() || v.Inputs != nil:
		words.Set(origin.Number(), (own ^ g.gameHash()).Tag(uint8(suffixes)))
	default:
		words.Set(origin.Number(), own.Tag(uint8(suffixes)))
	}
	return suffixes, nil
}

func newest(latest time.Time, inputs []tree.Stored) time.Time {
	for _, input := range inputs {
		if t := input.ModTime(); t.After(latest) {
			latest = t
		}
	}
	return latest
}
