package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

func (a *app) catCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "cat [flags] SOURCE PATH...",
		Short: "Write files to standard output",
		Long: `Write files to standard output, checking their stored hashes. A table that cannot
be decoded is printed as {"$error": ...}, and the exit status is 1.

A PATH that names no file is tried as a pattern, as in uefs ls. A generated file
that is named in full needs no flag.`,
		Example: `  uefs cat Paks/ MK12/Content/Disk/Char/SubZero/Inventory/SubZero_Skins.json
  uefs cat Paks/ SubZero_Skins.json | jq '.RowStruct | keys'`,
		Args: operands("SOURCE", "PATH..."),
	}
	flags := addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		for _, path := range args[1:] {
			if flag, found := views.SwitchFor(path); found && !tree.HasWildcards(path) {
				_ = flags.views[flag].Set(views.On) // a switch takes that
			}
		}
		g, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		defer g.Close()
		failed := false
		for _, path := range args[1:] {
			files, gaps := g.Tree.FindFiles(context.Background(), path)
			for _, gap := range gaps {
				a.fileError(gap.Path, gap.Err)
			}
			if len(files)+len(gaps) == 0 {
				a.console.Error(notInTree(path, g.Views))
			}
			failed = failed || len(gaps) > 0 || len(files) == 0
			for _, file := range files {
				problem, err := g.Tree.Copy(context.Background(), file.Node, a.out)
				if a.out.Flush() != nil {
					return errFailed
				}
				if err := cmp.Or(err, problem); err != nil {
					a.fileError(file.Path, err)
					failed = true
				}
			}
		}
		return outcome(failed, false)
	}
	return command
}
