package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/lin"
)

// printCoverage describes each replay of a .lin, and the packages of the last,
// which is the one in the tree.
func (a *app) printCoverage(containers []install.Description) {
	replays := slices.DeleteFunc(slices.Clone(containers), func(c install.Description) bool { return c.Coverage == nil })
	for _, c := range replays {
		line := func(format string, args ...any) {
			text := console.Message(fmt.Sprintf(format, args...))
			words := strings.TrimLeft(text, " ")
			a.printWrapped(text[:len(text)-len(words)], words)
		}
		fmt.Fprintln(a.out)
		line("%s (method: %s)", c.Name, c.Coverage.Method)
		for _, s := range c.Coverage.Streams {
			line("  %s: %d of %d bytes consumed (%d%%)", s.File, s.Consumed, s.Size, 100*int64(s.Consumed)/int64(max(s.Size, 1)))
		}
		var exports, complete, guessed int
		for _, p := range c.Coverage.Packages {
			exports, complete, guessed = exports+p.Exports, complete+p.Complete, guessed+len(p.Guessed)
		}
		line("  %d of %d exports complete in %s, %d of them guessed", complete, exports, console.Count(len(c.Coverage.Packages), "package"), guessed)
		switch f := c.Coverage.Failure; {
		case f != nil && f.Guessing:
			line("  guesswork ends: %s, %s", f.File, f)
		case f != nil:
			line("  first failure: %s, %s", f.File, f)
		}
		for _, note := range c.Coverage.Notes {
			line("  note: %s", note)
		}
	}
	if len(replays) > 0 {
		a.printPackages(replays[len(replays)-1].Coverage.Packages)
	}
}

func (a *app) printPackages(packages []lin.PackageCoverage) {
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nPACKAGE\tEXPORTS\tCOMPLETE\tGUESSED")
	for _, p := range packages {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", console.Printable(p.Path), p.Exports, p.Complete, len(p.Guessed))
	}
	_ = table.Flush()
}
