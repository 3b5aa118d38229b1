package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/verify"
	"github.com/uefs/uefs/lin"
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
		flags.JSONFor = game.JSONForNone // only stored files are read
		g, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		defer g.Close()
		ctx, release := interruptible()
		defer release()
		bar := a.console.Bar("verifying")
		report, err := verify.Run(ctx, g.Tree, bar)
		bar.Close()
		if err != nil {
			return err
		}
		v := newVerification(g, report)
		if *output == formatJSON {
			_ = printJSON(a.out, v) // Run reports a failed write
		} else {
			a.printVerification(v)
		}
		return outcome(len(v.Damaged) > 0, !v.OK)
	}
	return command
}

func newVerification(g *game.Game, report verify.Report) verification {
	v := verification{Matched: report.Matched, Unhashed: report.Unhashed, Bytes: report.Bytes, Damaged: []finding{}, LeftOut: []finding{}}
	var faults []verify.Fault
	for _, gap := range g.Gaps {
		if !slices.ContainsFunc(report.Faults, func(f verify.Fault) bool { return f.Path == "" && f.Container == gap.Container }) {
			faults = append(faults, verify.Fault{Container: gap.Container, Err: gap.Err})
		}
	}
	for _, fault := range append(faults, report.Faults...) {
		found := finding{fault.Container, fault.Path, fault.Err.Error()}
		if isDamage(fault) {
			v.Damaged = append(v.Damaged, found)
		} else {
			v.LeftOut = append(v.LeftOut, found)
		}
	}
	v.OK = len(v.Damaged)+len(v.LeftOut) == 0
	return v
}

// isDamage tells bytes that are wrong from bytes that uefs has no way to judge.
func isDamage(fault verify.Fault) bool {
	if fault.Path == "" {
		return errors.Is(fault.Err, container.ErrDamaged) || errors.Is(fault.Err, lin.ErrDamaged)
	}
	return !errors.Is(fault.Err, container.ErrNoKey) && !errors.Is(fault.Err, container.ErrWrongKey) && !errors.Is(fault.Err, container.ErrUnsupported)
}

func (a *app) printVerification(v verification) {
	list := func(verdict string, findings []finding) {
		for _, f := range findings {
			subject := f.Path
			if subject == "" {
				subject = f.Container
			}
			fmt.Fprintln(a.out, console.Message(verdict+": "+subject+": "+f.Error))
		}
	}
	list("damaged", v.Damaged)
	list("left out", v.LeftOut)
	fmt.Fprintf(a.out, "%s read (%s): %d match their hash, %d have none; %d damaged, %d left out\n",
		console.Count(v.Matched+v.Unhashed, "file"), console.Size(v.Bytes), v.Matched, v.Unhashed, len(v.Damaged), len(v.LeftOut))
}
