package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/diff"
	"github.com/uefs/uefs/internal/views"
)

const (
	formatMarkdown format = "markdown"
	formatHTML     format = "html"
)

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
properties; for a text file or, with --blueprints, a Blueprint, its lines.
--format html gives one page to publish, with old and new pictures too.

Either source may be a folder that "uefs extract" wrote, and the comparison then
covers the kinds of file that the folder holds.

Keys and other flags hold for both sides, but --with is for NEW alone. The exit
status is 0 if all is the same, 1 if not, and 2 if anything was not compared.

` + patternHelp,
		Example: `  uefs diff old/Paks/ Paks/
  uefs diff --format markdown saved-tables/ Paks/ > changes.md
  uefs diff --format html --blueprints old/Paks/ Paks/ > changes.html
  uefs diff --with Mod_P.pak Paks/ Paks/`,
		Args: operands("OLD", "NEW", "[PATTERN...]"),
	}
	output, flags, old := addFormatFlag(command, formatMarkdown, formatHTML), addTreeFlags(command), &oldFlags{}
	selected := addClassFlag(command)
	f := command.Flags()
	f.Lookup("with").Usage = "lay a further `SOURCE` over NEW, such as a mod; repeatable, the last wins"
	f.StringArrayVar(&old.with, "old-with", nil, "lay a further `SOURCE` over OLD; repeatable")
	f.StringVar(&old.mappings, "old-usmap", "", "mappings `FILE` for OLD, if not those of --usmap")
	f.StringVar(&old.engine, "old-engine", "", "`RELEASE` of OLD, if not that of --engine")
	f.StringVar(&old.trace, "old-trace", "", "trace `FILE` for OLD, if not that of --trace")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := selected.parse(args[2:]); err != nil {
			return err
		}
		games, err := a.openSides(args[0], args[1], flags, old)
		if err != nil {
			return err
		}
		defer games[diff.Old].Close()
		defer games[diff.New].Close()
		selected.bind(games[diff.Old].Game, games[diff.New].Game)
		return a.diff(games, [2]string(args), selected, *output)
	}
	return command
}

func (a *app) openSides(before, after string, flags *treeFlags, old *oldFlags) ([2]*diff.Build, error) {
	shared := flags.options()
	if err := shared.ReadKeyFiles(); err != nil { // a pipe can be read only once
		return [2]*diff.Build{}, err
	}
	shared.Batch = true
	forOld := shared
	forOld.Mappings = cmp.Or(old.mappings, shared.Mappings)
	forOld.Trace = cmp.Or(old.trace, shared.Trace)
	forOld.Views = maps.Clone(shared.Views)
	forOld.Views[views.Engine.Name] = cmp.Or(old.engine, shared.Views[views.Engine.Name])
	return diff.Open(context.Background(), [2]diff.Input{
		{Sources: append([]string{before}, old.with...), Options: forOld},
		{Sources: flags.sources(after), Options: shared},
	}, a.console.Warn)
}

func (a *app) diff(games [2]*diff.Build, names [2]string, selected *selection, output format) error {
	ctx, release := interruptible()
	defer release()
	bar := a.console.Bar("comparing")
	options := diff.Options{Filter: selected.filter, Meter: bar}
	if output == formatHTML {
		options.PictureBytes = pagePictures
	}
	report, err := diff.Run(ctx, games, options)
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
	case formatHTML:
		printDiffHTML(a.out, report, counts, names)
	default:
		a.printDiffText(report, console.IsTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "")
	}
	_ = a.out.Flush() // so that remarks come last; Run reports a failed write
	a.remarkOnDiff(report, games, names)
	if counts.Removed > 0 && looksLikeMod(games) {
		a.console.Note(fmt.Sprintf("%s has far fewer files than %s; if it is a mod or a patch, see what it changes with: uefs diff --with %[1]s %[2]s %[2]s",
			names[diff.New], names[diff.Old]))
	}
	missing := a.reportUnmatched(selected)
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

// looksLikeMod reports whether NEW is so much smaller than OLD that it was likely
// meant to be laid over it.
func looksLikeMod(games [2]*diff.Build) bool {
	after := games[diff.New]
	return (after.Extracted == nil || after.Extracted.Packages) && 2*after.Index.Files() <= games[diff.Old].Index.Files()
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

func (a *app) remarkOnDiff(report diff.Report, games [2]*diff.Build, names [2]string) {
	if report.Uncovered > 0 {
		a.console.Note(fmt.Sprintf("%s; %s of other kinds left out", coverage(report), console.Count(report.Uncovered, "file")))
	}
	if report.Elsewhere > 0 && report.Kinds != nil {
		folder := names[slices.IndexFunc(games[:], func(g *diff.Build) bool { return g.Extracted != nil })]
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

func (c fileCounts) of(status diff.Status) int {
	return [...]int{diff.Added: c.Added, diff.Removed: c.Removed, diff.Changed: c.Changed, diff.NotCompared: c.NotCompared}[status]
}

func (c fileCounts) sentence() string {
	if c == (fileCounts{}) {
		return "Nothing changed."
	}
	return fmt.Sprintf("%s changed, %d added, %d removed, %d not compared.", console.Count(c.Changed, "file"), c.Added, c.Removed, c.NotCompared)
}

func countFiles(report diff.Report) fileCounts {
	var byStatus [diff.NotCompared + 1]int
	for _, f := range report.Files {
		byStatus[f.Status]++
	}
	return fileCounts{byStatus[diff.Added], byStatus[diff.Removed], byStatus[diff.Changed], byStatus[diff.NotCompared] + len(report.Gaps)}
}
