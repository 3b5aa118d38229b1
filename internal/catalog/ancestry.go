package catalog

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/tree"
)

const (
	blueprintSuffix = "_C"
	// maxAncestors ends a cycle of parents.
	maxAncestors = 64
	// ancestorSeparator cannot be part of an object's name.
	ancestorSeparator = ":"
)

// Ancestries tells the classes that packages derive from. It is safe for concurrent use.
type Ancestries struct {
	catalog *Catalog
	// blueprints has, for each layer, the ancestors of the packages whose class is a
	// Blueprint's, as one name. Other packages define those, so it holds for one game.
	blueprints []func() *facts.Words
	// whole holds the []string that each such name, or each native class, leads to.
	whole sync.Map
}

// NewAncestries reads nothing yet.
func (c *Catalog) NewAncestries() *Ancestries {
	a := &Ancestries{catalog: c}
	stamp := sync.OnceValue(func() string { return c.SharedStamp() + c.Install.Stamp() })
	for layer, in := range c.Install.Layers {
		a.blueprints = append(a.blueprints, sync.OnceValue(func() *facts.Words {
			return c.Facts(layer).Words("ancestors", stamp(), in.Source.Len())
		}))
	}
	return a
}

// Of returns a package's class and then its known ancestors, or nothing if its class
// is unknown. The result is shared.
func (a *Ancestries) Of(s tree.Stored) ([]string, error) {
	start, err := a.catalog.Class(s)
	if err == nil && strings.HasSuffix(start, blueprintSuffix) {
		start, err = a.blueprintAncestors(s, start)
	}
	if err != nil || start == "" {
		return nil, err
	}
	if known, found := a.whole.Load(start); found {
		return known.([]string), nil
	}
	ancestry := a.withNativeAncestors(strings.Split(start, ancestorSeparator))
	a.whole.Store(start, ancestry)
	return ancestry, nil
}

// blueprintAncestors follows a Blueprint class up to a native one, or to an absent package.
func (a *Ancestries) blueprintAncestors(s tree.Stored, class string) (joined string, err error) {
	words := a.blueprints[s.Layer()]()
	if known := words.At(s.Number()); known != 0 {
		return words.Name(known), nil
	}
	defer tree.Recover(&err)
	job := a.catalog.Library.NewJob()
	p, err := job.Open(a.catalog.File(s))
	if err != nil {
		return "", err
	}
	main, found := p.MainExport()
	if !found {
		return class, nil
	}
	joined = strings.Join(append([]string{class}, parentsOf(job, p, p.Exports[main].Class)...), ancestorSeparator)
	if err := job.Err(); err != nil {
		return "", fmt.Errorf("a parent of its class cannot be read: %w", err)
	}
	words.Set(s.Number(), words.Number(joined))
	return joined, nil
}

func parentsOf(job *asset.Job, p *asset.Package, class int32) (parents []string) {
	for range maxAncestors {
		home, export, found := job.Locate(p, class)
		if !found {
			break
		}
		p = home
		class = home.Exports[export].Super
		parent := job.Object(p, class)
		if parent.IsNull() || parent.Unresolved {
			break
		}
		parents = append(parents, parent.Name)
	}
	return parents
}

// withNativeAncestors prefers the mappings, which know the game's own classes.
func (a *Ancestries) withNativeAncestors(ancestry []string) []string {
	if mapped := a.catalog.Mappings().Ancestry(ancestry[len(ancestry)-1]); len(mapped) > 1 {
		ancestry = append(ancestry, mapped[1:]...)
	}
	for {
		parent, known := engineParents()[ancestry[len(ancestry)-1]]
		if !known || slices.Contains(ancestry, parent) {
			return ancestry
		}
		ancestry = append(ancestry, parent)
	}
}
