package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/diff"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
)

const formatMarkdown format = "markdown"

var (
	errDifferent = failure{status: exitFailed}
	errTrouble   = failure{status: exitUsage}
)

// oldFlags are what OLD may need in place of NEW's.
type oldFlags struct {
	with                    []string
	mappings, engine, trace string
}

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [flags] OLD NEW [PATTERN...]",
		Short: "Show what a patch changed, down to table cells",
		Long: `List the files that were added, removed or changed between two sources, by their
content. For a table, list its rows and cells; with --json-for all, any package's
properties. Either source may be a folder that "uefs extract" wrote, and the
comparison then covers the kinds of file that the folder holds.

Keys and other flags hold for both sides, but --with is for NEW alone. The exit
status is 0 if all is the same, 1 if not, and 2 if anything was not compared.

` + patternHelp,
		Example: `  uefs diff old/Paks/ Paks/
  uefs diff --format markdown saved-tables/ Paks/ > changes.md
  uefs diff --with Mod_P.pak Paks/ Paks/`,
		Args: operands("OLD", "NEW", "[PATTERN...]"),
	}
	output, flags, old := addFormatFlag(command, formatMarkdown), addTreeFlags(command), &oldFlags{}
	f := command.Flags()
	f.Lookup("with").Usage = "lay a further `SOURCE` over NEW, such as a mod; repeatable, the last wins"
	f.StringArrayVar(&old.with, "old-with", nil, "lay a further `SOURCE` over OLD; repeatable")
	f.StringVar(&old.mappings, "old-usmap", "", "mappings `FILE` for OLD, if not those of --usmap")
	f.StringVar(&old.engine, "old-engine", "", "`RELEASE` of OLD, if not that of --engine")
	f.StringVar(&old.trace, "old-trace", "", "trace `FILE` for OLD, if not that of --trace")
	command.RunE = func(_ *cobra.Command, args []string) error {
		filter, err := tree.NewFilter(args[2:])
		if err != nil {
			return wrongUsage(err)
		}
		games, err := a.openSides(args[0], args[1], flags, old)
		for _, g := range games {
			if g != nil {
				defer g.Close()
			}
		}
		if err != nil {
			return err
		}
		return a.diff(games, [2]string(args), filter, *output)
	}
	return command
}

// openSides opens both games at once, and gives their warnings in a fixed order.
func (a *app) openSides(before, after string, flags *treeFlags, old *oldFlags) (games [2]*game.Game, err error) {
	shared := flags.options()
	if err := shared.ReadKeyFiles(); err != nil { // a pipe can be read only once
		return games, err
	}
	shared.Compared = true
	options := [2]game.Options{shared, shared}
	sources := [2][]string{append([]string{before}, old.with...), flags.sources(after)}
	o := &options[diff.Old]
	o.Mappings, o.Engine, o.Trace = cmp.Or(old.mappings, o.Mappings), cmp.Or(old.engine, o.Engine), cmp.Or(old.trace, o.Trace)

	warnings := sideWarnings{console: a.console}
	var errs [2]error
	var opening sync.WaitGroup
	for side := range games {
		options[side].Warn = func(err error) { warnings.add(side, err) }
		opening.Go(func() { games[side], errs[side] = game.Open(sources[side], options[side]) })
	}
	opening.Wait()
	warnings.release()
	if err := cmp.Or(errs[:]...); err != nil {
		return games, err
	}
	if err := a.checkRelated(games, [2]string{before, after}); err != nil {
		return games, err
	}
	return games, game.MatchShapes(games[diff.Old], games[diff.New])
}

// sideWarnings says once what holds for both sides, and holds back what is said
// while they open.
type sideWarnings struct {
	console  *console.Console
	mu       sync.Mutex
	held     [2][]error
	released bool
	said     map[string]bool
}

func (w *sideWarnings) add(side int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.released {
		w.say(err)
	} else {
		w.held[side] = append(w.held[side], err)
	}
}

func (w *sideWarnings) release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.released, w.said = true, map[string]bool{}
	for _, err := range slices.Concat(w.held[:]...) {
		w.say(err)
	}
}

func (w *sideWarnings) say(err error) {
	if !w.said[err.Error()] {
		w.said[err.Error()] = true
		w.console.Warn(err)
	}
}

// checkRelated catches a wrong folder, or the wrong level of the right one,
// which would otherwise be listed as removed file by file.
func (a *app) checkRelated(games [2]*game.Game, names [2]string) error {
	roots := [2]tree.Stored{games[diff.Old].Tree.Merged().Root(), games[diff.New].Tree.Merged().Root()}
	if roots[diff.Old].ChildCount() == 0 || roots[diff.New].ChildCount() == 0 {
		return nil
	}
	for s := range roots[diff.Old].Children() {
		if _, found := roots[diff.New].Child(s.Name()); found {
			return nil
		}
	}
	for side, g := range games {
		if other := 1 - side; g.Extracted != nil && !g.Extracted.Packages && games[other].Extracted == nil {
			return fmt.Errorf("%s: has no .utoc, .pak or .lin, and no path in common with %s, which starts at %s; "+
				"name a game, or the very folder that `uefs extract` wrote into", names[side], names[other], roots[other].ChildAt(0).Name())
		}
	}
	a.console.Warn(fmt.Errorf("the two have no path in common: %s starts at %s, and %s at %s",
		names[diff.Old], roots[diff.Old].ChildAt(0).Name(), names[diff.New], roots[diff.New].ChildAt(0).Name()))
	return nil
}

func (a *app) diff(games [2]*game.Game, names [2]string, filter *tree.Filter, output format) error {
	ctx, release := interruptible()
	defer release()
	bar := a.console.Bar("comparing")
	report, err := diff.Run(ctx, games[diff.Old], games[diff.New], filter, bar)
	bar.Close()
	if err != nil {
		return err
	}
	counts := countFiles(report)
	switch output {
	case formatJSON:
		err = a.printDiffJSON(report, counts)
	case formatMarkdown:
		a.printDiffMarkdown(report, counts)
	default:
		a.printDiffText(report, console.IsTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "")
	}
	_ = a.out.Flush() // so that remarks come last; Run reports a failed write
	a.remarkOnDiff(report, games, names)
	missing := a.reportUnused(filter)
	switch {
	case err != nil:
		return err
	case counts.NotCompared > 0:
		return fmt.Errorf("%s could not be compared", notCompared(counts.NotCompared-len(report.Gaps), len(report.Gaps)))
	case missing:
		return errTrouble
	case len(report.Files) > 0:
		return errDifferent
	}
	return nil
}

func notCompared(files, containers int) string {
	switch {
	case containers == 0:
		return console.Count(files, "file")
	case files == 0:
		return console.Count(containers, "container")
	}
	return console.Count(containers, "container") + " and " + console.Count(files, "file")
}

func (a *app) remarkOnDiff(report diff.Report, games [2]*game.Game, names [2]string) {
	if report.Uncovered > 0 {
		a.console.Note(fmt.Sprintf("%s; %s of other kinds left out", coverage(report), console.Count(report.Uncovered, "file")))
	}
	if report.Elsewhere > 0 && report.Kinds != nil {
		folder := names[slices.IndexFunc(games[:], func(g *game.Game) bool { return g.Extracted != nil })]
		a.console.Note(fmt.Sprintf("%s lacks the folders of %s; if it was extracted with patterns, give diff the same ones",
			folder, console.Count(report.Elsewhere, "file")))
	}
	if n := len(report.Undecoded); n > 0 {
		a.console.Warn(errors.New(console.Count(n, "table") + " did not decode, such as " + report.Undecoded[0] +
			"; compared by their bytes, they are unchanged"))
	}
}

func coverage(report diff.Report) string {
	kinds := slices.Clone(report.Kinds)
	if i := slices.Index(kinds, ""); i >= 0 {
		kinds[i] = "no extension"
	}
	return "only the kinds of file in the extracted folder are compared (" + strings.Join(kinds, ", ") + ")"
}

// fileCounts counts a container that did not open as one file.
type fileCounts struct {
	Added       int `json:"added"`
	Removed     int `json:"removed"`
	Changed     int `json:"changed"`
	NotCompared int `json:"not_compared"`
}

func countFiles(report diff.Report) fileCounts {
	var byStatus [diff.NotCompared + 1]int
	for _, f := range report.Files {
		byStatus[f.Status]++
	}
	return fileCounts{byStatus[diff.Added], byStatus[diff.Removed], byStatus[diff.Changed], byStatus[diff.NotCompared] + len(report.Gaps)}
}
