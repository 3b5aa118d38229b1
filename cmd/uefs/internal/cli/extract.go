package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/extract"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

func (a *app) extractCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "extract [flags] SOURCE DEST [PATTERN...]",
		Short: "Copy files into a folder",
		Long: `Copy every file of the tree, or those that match, into the folder DEST. Stored
hashes are checked, and files that are already current are skipped, so a second
run resumes. A file gets its name only once it is whole.

` + patternHelp,
		Example: `  uefs extract Paks/ tables/ '*.json'
  uefs extract --with-deps Paks/ out/ /Game/Characters/Keeper
  uefs extract --legacy Paks/ out/ 'MK12/Content/Disk/Char/SubZero'`,
		Args: operands("SOURCE", "DEST", "[PATTERN...]"),
	}
	selected := addClassFlag(command)
	withDeps := command.Flags().Bool("with-deps", false, "also copy all that the selected packages import, at any depth")
	flags := addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if info, err := os.Stat(args[1]); looksLikePattern(args[1]) && (err != nil || !info.IsDir()) {
			return wrongUsage(fmt.Errorf("DEST is missing, or %s is a new folder that looks like a pattern; name a folder before the patterns, or make that one first", args[1]))
		}
		g, err := a.openSelected(args[0], flags, selected, args[2:])
		if err != nil {
			return err
		}
		defer g.Close()
		return a.extract(g, selected, *withDeps, args[1])
	}
	return command
}

func (a *app) extract(g *game.Game, selected *selection, withDeps bool, dest string) error {
	var files []tree.File
	leftOut := a.walk(g.Tree.Walk, selected.filter, func(file tree.File) { files = append(files, file) })
	missing := a.reportUnmatched(selected)
	if len(files) == 0 && (selected.filter != nil || leftOut > 0) {
		return errors.New("nothing was extracted")
	}
	ctx, release := interruptible()
	defer release()
	if withDeps {
		all, unread, err := a.addDependencies(ctx, g, files)
		if err != nil {
			return err
		}
		files = all
		leftOut += unread
	}
	if err := extract.CheckSparesSources(g.DiskPaths(), files, dest); err != nil {
		return err
	}
	bar := a.console.Bar("extracting")
	summary, err := extract.Run(ctx, g.Tree, files, dest, extract.Events{Meter: bar, Failed: a.fileError})
	bar.Close()
	if errors.Is(err, errInterrupted) {
		return fmt.Errorf("%w after %s; run the command again to resume", err, console.Count(summary.Written, "file"))
	} else if err != nil {
		return err
	}
	failed := summary.Failed + int64(leftOut)
	fmt.Fprintf(a.out, "%s written (%s), %d already current, %d failed\n",
		console.Count(summary.Written, "file"), console.Size(summary.Bytes), summary.Current, failed)
	return outcome(missing || failed > 0 && summary.Written+summary.Current == 0, failed > 0 || len(g.Gaps) > 0)
}

// looksLikePattern catches a DEST that was forgotten. Brackets are common in the
// names of folders, and \\?\ starts a long path on Windows.
func looksLikePattern(dest string) bool {
	dest = strings.TrimPrefix(dest, `\\?\`)
	hasChoice, _ := path.Match("*{*,*}*", path.Base(dest))
	_, isSibling := views.SwitchFor(dest)
	isAsset := slices.Contains(views.AssetExtensions, tree.ExtensionOf(dest)) || tree.HasSuffix(dest, views.JSONSuffix)
	isObjectPath := strings.HasPrefix(dest, "/Game/") || strings.Contains(dest, "'/") && strings.HasSuffix(dest, "'")
	return strings.ContainsAny(dest, "*?") || isObjectPath || hasChoice || isSibling || isAsset
}
