package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/nearest"
	"github.com/uefs/uefs/internal/tree"
)

// A classFilter is the flag --class.
type classFilter struct {
	names []string
	// matched is set for each name once a package has had that class.
	matched []atomic.Bool
	// unnamed is some package whose class nothing names.
	unnamed atomic.Pointer[tree.Stored]
	games   []classedGame
}

type classedGame struct {
	*game.Game
	ancestries *catalog.Ancestries
}

// addClassFlag returns the selection of a command that takes patterns and --class.
func addClassFlag(command *cobra.Command) *selection {
	s := &selection{}
	command.Flags().StringArrayVar(&s.classes.names, "class", nil, "only packages of the class `NAME` or a known subclass, such as Texture; repeatable")
	_ = command.RegisterFlagCompletionFunc("class", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) { // the flag exists
		return catalog.EngineClasses(), cobra.ShellCompDirectiveNoFileComp
	})
	return s
}

// isClass also takes a class by its path, such as /Script/Engine.Texture2D.
func isClass(class, given string) bool {
	return strings.EqualFold(class, given[strings.LastIndexByte(given, '.')+1:])
}

func hasClass(classes []string, given string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return isClass(class, given) })
}

func (c *classFilter) restrict(filter *tree.Filter, g *game.Game) *tree.Filter {
	if len(c.names) == 0 {
		return filter
	}
	ancestries := g.Catalog.NewAncestries()
	c.matched = make([]atomic.Bool, len(c.names))
	c.games = append(c.games, classedGame{g, ancestries})
	return filter.Restricted(g.Tree, func(s tree.Stored) (bool, error) {
		owner, found := layout.PackageOf(s)
		if !found {
			return false, nil
		}
		ancestry, err := ancestries.Of(owner)
		if err != nil {
			return false, fmt.Errorf("its class cannot be told: %w", err)
		}
		if ancestry == nil {
			c.unnamed.CompareAndSwap(nil, new(owner))
		}
		return c.matches(ancestry), nil
	})
}

func (c *classFilter) matches(ancestry []string) (matches bool) {
	for i, name := range c.names {
		if hasClass(ancestry, name) {
			c.matched[i].Store(true)
			matches = true
		}
	}
	return matches
}

// report names the classes that selected nothing. Only then are all packages read,
// to tell a mistake from a class that the patterns happen to leave out.
func (c *classFilter) report(to *console.Console) (missing bool) {
	if s := c.unnamed.Load(); s != nil {
		to.Warn(fmt.Errorf("--class passes over the packages whose class nothing names, such as %s; add the game's global.utoc", s.Path()))
	}
	for i, name := range c.names {
		if c.matched[i].Load() {
			continue
		}
		known := catalog.EngineClasses()
		if !hasClass(known, name) {
			known = c.allClasses()
		}
		if hasClass(known, name) {
			to.Warn(fmt.Errorf("no selected package is of the class %s", name))
			continue
		}
		search := nearest.To[string](name)
		for _, class := range known {
			search.Offer(class, class)
		}
		to.Error(fmt.Errorf("--class %s: no such class%s; `uefs info --classes` lists them", name, suggesting(search.Found())))
		missing = true
	}
	return missing
}

// allClasses returns the classes of the games' packages with their ancestors, and the engine's.
func (c *classFilter) allClasses() []string {
	all := map[string]bool{}
	for _, class := range catalog.EngineClasses() {
		all[class] = true
	}
	for _, g := range c.games {
		packages := g.Layout.Packages()
		ancestries := make([][]string, len(packages))
		forEachHeader(g.Game, packages, func(i int) {
			ancestries[i], _ = g.ancestries.Of(packages[i]) // those that were selected have been reported
		})
		for _, ancestry := range ancestries {
			for _, class := range ancestry {
				all[class] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// forEachHeader is tree.ForInDiskOrder for a job that asks for the class of each package.
func forEachHeader(g *game.Game, packages []tree.Stored, job func(i int)) {
	isUnread := func(s tree.Stored) bool { return !g.Catalog.IsSurveyed(s) }
	tree.ForInDiskOrder(context.Background(), packages, isUnread, job)
}

// A classCount is one element of "classes" in `info --format json`.
type classCount struct {
	// Class is empty for the packages whose class nothing names.
	Class    string `json:"class"`
	Packages int    `json:"packages"`
}

// countClasses puts the commonest first, and reports the packages that it cannot read.
func (a *app) countClasses(g *game.Game) (counts []classCount, leftOut bool) {
	packages := g.Layout.Packages()
	classes := make([]string, len(packages))
	errs := make([]error, len(packages))
	forEachHeader(g, packages, func(i int) {
		classes[i], errs[i] = g.Catalog.Class(packages[i])
	})
	byClass := map[string]int{}
	for i, class := range classes {
		if errs[i] != nil {
			a.fileError(packages[i].Path(), errs[i])
			leftOut = true
			continue
		}
		byClass[class]++
	}
	counts = []classCount{}
	for class, count := range byClass {
		counts = append(counts, classCount{class, count})
	}
	slices.SortFunc(counts, func(a, b classCount) int { return cmp.Or(b.Packages-a.Packages, strings.Compare(a.Class, b.Class)) })
	return counts, leftOut
}
