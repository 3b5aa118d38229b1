package cli

import (
	"context"
	"fmt"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
)

const patternHelp = `A PATTERN is a path or a glob, and ignores case. * stays within a folder, **
crosses folders, and {a,b} offers a choice. One with no slash matches a name at
any depth, and a folder brings all that it holds. Quote globs from the shell.
The engine's paths work too, such as /Game/UI/Icons or '/Game/UI/**/*.png'.`

// A selection is the files that a command's patterns and --class ask for.
type selection struct {
	classes classFilter
	// filter is set by parse, and completed by bind.
	filter *tree.Filter
	games  []*game.Game
}

// parse checks the patterns, before any source is opened.
func (s *selection) parse(patterns []string) (err error) {
	s.filter, err = tree.NewFilter(patterns)
	if err != nil {
		return wrongUsage(err)
	}
	return nil
}

// bind gives object paths and classes their meaning in some games.
func (s *selection) bind(games ...*game.Game) {
	s.games = games
	for _, g := range games {
		s.filter.AddMeanings(g.Catalog.Meanings)
		s.filter = s.classes.restrict(s.filter, g)
	}
}

// markUsed finds what the patterns select, for a command that has looked at only a few files.
func (s *selection) markUsed(ctx context.Context) {
	for _, g := range s.games {
		if rest := s.filter.Rest(); rest != nil {
			g.Tree.WalkStored(ctx, rest, func(tree.Stored) {})
		}
		if rest := s.filter.Rest(); rest != nil {
			g.Tree.Walk(ctx, rest, func(tree.File) {})
		}
	}
}

// openSelected is open for a command that takes patterns.
func (a *app) openSelected(source string, t *treeFlags, s *selection, patterns []string) (*game.Game, error) {
	if err := s.parse(patterns); err != nil {
		return nil, err
	}
	g, err := a.open(source, t)
	if err == nil {
		s.bind(g)
	}
	return g, err
}

// reportUnmatched names the patterns and classes that selected nothing. A glob may
// well do so, but a plain path or a class that is absent is a failure.
func (a *app) reportUnmatched(s *selection) (missing bool) {
	g := s.games[len(s.games)-1]
	paths, globs := s.filter.Unused()
	for _, glob := range globs {
		a.console.Warn(fmt.Errorf("nothing matches %s%s", glob, missingFlags(g, glob)))
	}
	for _, path := range paths {
		a.console.Error(notInTree(g, path))
	}
	return s.classes.report(a.console) || len(paths) > 0
}

// fileError notes why a file is left out. reportFileErrors says it, once the files
// that share its cause can be counted.
func (a *app) fileError(path string, err error) { a.fileErrors.Add(fmt.Errorf("%s: %w", path, err)) }

func (a *app) reportGaps(gaps []tree.Gap) {
	for _, gap := range gaps {
		a.fileError(gap.Path, gap.Err)
	}
}

func (a *app) reportFileErrors() {
	for _, line := range a.fileErrors.Lines() {
		a.console.Error(line)
	}
}

// A walkFunc is a tree's Walk or WalkSized.
type walkFunc func(context.Context, *tree.Filter, func(tree.File)) []tree.Gap

// walk visits the files that a filter selects, and returns how many are left out.
func (a *app) walk(walk walkFunc, filter *tree.Filter, visit func(tree.File)) (leftOut int) {
	gaps := walk(context.Background(), filter, visit)
	for _, gap := range gaps {
		a.fileError(gap.Path, gap.Err)
		filter.Selects(gap.Path) // its pattern is no mistake
	}
	return len(gaps)
}

// outcome picks the exit status of a command that went on past trouble.
func outcome(failed, leftOut bool) error {
	switch {
	case failed:
		return errFailed
	case leftOut:
		return errLeftOut
	}
	return nil
}
