package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/conflicts"
	"github.com/uefs/uefs/internal/diff"
	"github.com/uefs/uefs/internal/game"
)

func (a *app) conflictsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "conflicts [flags] SOURCE [PATTERN...]",
		Short: "Show where mods override each other",
		Long: `List each path that two mods supply with different bytes, with the container that
wins and those that lose. For a table, list the cells that a loser had changed
and that are lost; with --json-for all, any package's properties.

A mod is what --with gives, what lies in a folder such as ~mods, a _P patch of no
container of the game, or a container that is not named as the game's are. The
exit status is 0 if there is no conflict, 1 if there is one, and 2 if anything
was not compared.

` + patternHelp,
		Example: `  uefs conflicts Paks/
  uefs conflicts --with NewMod_P.pak Paks/ /Game/Data`,
		Args: operands("SOURCE", "[PATTERN...]"),
	}
	all := command.Flags().Bool("all", false, "count the game's own containers too")
	output := addFormatFlag(command)
	flags := addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		var selected selection
		g, err := a.openSelected(args[0], flags, &selected, args[1:])
		if err != nil {
			return err
		}
		defer g.Close()
		return a.conflicts(g, &selected, *all, *output)
	}
	return command
}

func (a *app) conflicts(g *game.Game, selected *selection, all bool, output format) error {
	ctx, release := interruptible()
	defer release()
	report, err := conflicts.Find(ctx, g, selected.filter, all)
	if err != nil {
		return err
	}
	if output == formatJSON {
		a.printConflictsJSON(report.Conflicts)
	} else {
		a.printConflicts(report.Conflicts)
	}
	_ = a.out.Flush() // so that remarks come last; Run reports a failed write
	a.reportGaps(report.Gaps)
	mods := slices.DeleteFunc(conflicts.FindMods(g.Install), func(isMod bool) bool { return !isMod })
	if len(mods) < 2 && !all {
		a.console.Note(fmt.Sprintf("found %s among %s; --all counts the game's own too", console.Count(len(mods), "mod"), console.Count(len(g.Layers), "container")))
	}
	selected.markUsed(ctx)
	missing := a.reportUnmatched(selected)
	switch {
	case len(g.Changed()) > 0:
		return errors.New("a source changed during the comparison; run it again")
	case missing || len(report.Gaps)+len(g.Gaps) > 0:
		return errTrouble
	case len(report.Conflicts) > 0:
		return errDifferent
	}
	return nil
}

func (a *app) printConflicts(found []conflicts.Conflict) {
	for _, c := range found {
		fmt.Fprintln(a.out, console.Printable(c.Path))
		fmt.Fprintln(a.out, "  wins: ", console.Printable(c.Winner))
		for _, loser := range c.Losers {
			fmt.Fprintln(a.out, "  loses:", console.Printable(loser.Name))
			for _, change := range loser.Lost {
				fmt.Fprintf(a.out, "    %s: %s -> %s\n", console.Printable(change.Path), valueOrAbsent(change.Old), valueOrAbsent(change.New))
			}
			if loser.Compared && len(loser.Lost) == 0 {
				fmt.Fprintln(a.out, "    (none of its changes is lost)")
			}
			if loser.Note != "" {
				fmt.Fprintf(a.out, "    (%s)\n", console.Message(loser.Note))
			}
		}
	}
}

func valueOrAbsent(json string) string { return cmp.Or(printableJSON(json), "(absent)") }

// A listedConflict is one element of `conflicts --format json`.
type listedConflict struct {
	Path    string      `json:"path"`
	Winner  string      `json:"winner"`
	Losers  []string    `json:"losers"`
	Changes []lostValue `json:"changes"`
}

// A lostValue is a change as diff gives it, from a loser's copy to the winner's.
type lostValue struct {
	Loser string `json:"loser"`
	valueChange
}

func (a *app) printConflictsJSON(found []conflicts.Conflict) {
	listed := []listedConflict{}
	for _, c := range found {
		element := listedConflict{Path: c.Path, Winner: c.Winner, Changes: []lostValue{}}
		for _, loser := range c.Losers {
			element.Losers = append(element.Losers, loser.Name)
			for _, change := range newComparedFile(diff.File{Changes: loser.Lost}).Changes {
				element.Changes = append(element.Changes, lostValue{loser.Name, change})
			}
			if loser.Note != "" {
				a.console.Warn(fmt.Errorf("%s: %s", c.Path, loser.Note))
			}
		}
		listed = append(listed, element)
	}
	_ = printJSON(printableWriter{a}, listed) // Run reports a failed write
}
