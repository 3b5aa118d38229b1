package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/verify"
)

// A verification is the document of `verify --format json`.
type verification struct {
	OK       bool      `json:"ok"`
	Matched  int       `json:"matched"`
	Unhashed int       `json:"unhashed"`
	Bytes    int64     `json:"bytes"`
	Damaged  []finding `json:"damaged"`
	LeftOut  []finding `json:"left_out"`
}

// A finding's Path is empty if it is about a whole container.
type finding struct {
	Container string `json:"container"`
	Path      string `json:"path"`
	Error     string `json:"error"`
}

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify [flags] SOURCE",
		Short: "Check every file against its stored hash",
		Long: `Read every file of every container, those that a patch hides too, and name each
one that does not decode or match its stored hash. The exit status is 1 for
damage, and 3 if something could not be checked, as for want of a key.`,
		Example: "  uefs verify --keys keys.txt Paks/",
		Args:    operands("SOURCE"),
	}
	output, flags := addFormatFlag(command), addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		g, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		defer g.Close()
		ctx, release := interruptible()
		defer release()
		bar := a.console.Bar("verifying")
		report, err := verify.Run(ctx, g.Tree, g.Gaps, bar)
		bar.Close()
		if err != nil {
			return err
		}
		v := newVerification(report)
		if *output == formatJSON {
			_ = printJSON(a.out, v) // Run reports a failed write
		} else {
			a.printVerification(v)
		}
		return outcome(len(v.Damaged) > 0, !v.OK)
	}
	return command
}

func newVerification(report verify.Report) verification {
	return verification{
		OK: len(report.Damaged)+len(report.LeftOut) == 0, Matched: report.Matched, Unhashed: report.Unhashed, Bytes: report.Bytes,
		Damaged: findings(report.Damaged), LeftOut: findings(report.LeftOut),
	}
}

func findings(gaps []tree.Gap) []finding {
	found := make([]finding, len(gaps))
	for i, gap := range gaps {
		found[i] = finding{gap.Container, gap.Path, gap.Err.Error()}
	}
	return found
}

func (a *app) printVerification(v verification) {
	list := func(label string, findings []finding) {
		for _, f := range findings {
			subject := f.Path
			if subject == "" {
				subject = f.Container
			}
			fmt.Fprintln(a.out, console.Message(label+": "+subject+": "+f.Error))
		}
	}
	list("damaged", v.Damaged)
	list("left out", v.LeftOut)
	fmt.Fprintf(a.out, "%s read (%s): %d match their hash, %d have none; %d damaged, %d left out\n",
		console.Count(v.Matched+v.Unhashed, "file"), console.Size(v.Bytes), v.Matched, v.Unhashed, len(v.Damaged), len(v.LeftOut))
}
