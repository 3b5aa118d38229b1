package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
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
func (a *app) reportUnused(filter *tree.Filter, options views.Options) (missing bool) {
	paths, globs := filter.Unused()
	for _, glob := range globs {
		a.console.Warn(fmt.Errorf("nothing matches %s%s", glob, missingSwitch(glob, options)))
	}
	for _, path := range paths {
		a.console.Error(notInTree(path, options))
	}
	return len(paths) > 0
}

// missingSwitch is advice on the flag that gives files with a name's ending.
func missingSwitch(name string, options views.Options) string {
	if flag, found := views.SwitchFor(name); found && !options.IsOn(flag) {
		return "; such files need --" + flag
	}
	return ""
}

func notInTree(path string, options views.Options) error {
	return fmt.Errorf("%s: no such file in the tree%s", path, cmp.Or(missingSwitch(path, options), "; `uefs ls` shows what there is"))
}

// fileError notes why a file is left out. reportFileErrors says it, once the files
// that share its cause can be counted.
func (a *app) fileError(path string, err error) { a.fileErrors.Add(fmt.Errorf("%s: %w", path, err)) }

func (a *app) reportFileErrors() {
	for _, line := range a.fileErrors.Lines() {
		a.console.Error(line)
	}
}

// walk visits the files that a filter selects, and returns how many are left out.
func (a *app) walk(t *tree.Tree, filter *tree.Filter, visit func(tree.File)) (leftOut int) {
	gaps := t.Walk(context.Background(), filter, visit)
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
