package cli

import (
	"fmt"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
)

const patternHelp = `A PATTERN is a path or a glob, and ignores case. * stays within a folder, **
crosses folders, and {a,b} offers a choice. One with no slash matches a name at
any depth, and a folder brings all that it holds. Quote globs from the shell.`

// openFiltered is open for a command that takes patterns.
func (a *app) openFiltered(source string, t *treeFlags, patterns []string) (*game.Game, *tree.Filter, error) {
	filter, err := tree.NewFilter(patterns)
	if err != nil {
		return nil, nil, wrongUsage(err)
	}
	g, err := a.open(source, t)
	return g, filter, err
}

// reportUnused names the patterns that selected nothing. A glob may well do so,
// but a plain path that is absent is a failure.
func (a *app) reportUnused(filter *tree.Filter) (missing bool) {
	paths, globs := filter.Unused()
	for _, glob := range globs {
		a.console.Warn(fmt.Errorf("nothing matches %s", glob))
	}
	for _, path := range paths {
		a.console.Error(notInTree(path))
	}
	return len(paths) > 0
}

func notInTree(path string) error {
	return fmt.Errorf("%s: no such file in the tree; `uefs ls` shows what there is", path)
}

func (a *app) fileError(path string, err error) { a.console.Error(fmt.Errorf("%s: %w", path, err)) }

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
