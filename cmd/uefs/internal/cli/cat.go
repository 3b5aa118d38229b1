package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/internal/tree"
)

func (a *app) catCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "cat [flags] SOURCE PATH...",
		Short: "Write files to standard output",
		Long: `Write files to standard output, checking their stored hashes. A table that cannot
be decoded is printed as {"$error": ...}, and the exit status is 1.

A PATH that names no file is tried as a pattern, as in uefs ls.`,
		Example: `  uefs cat Paks/ MK12/Content/Disk/Char/SubZero/Inventory/SubZero_Skins.json
  uefs cat Paks/ SubZero_Skins.json | jq '.RowStruct | keys'`,
		Args: operands("SOURCE", "PATH..."),
	}
	flags := addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		g, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		defer g.Close()
		failed := false
		for _, path := range args[1:] {
			files, err := filesNamed(g.Tree, path)
			if err != nil {
				a.console.Error(err)
				failed = true
			}
			for _, file := range files {
				problem, err := g.Tree.Copy(file.Node, a.out)
				if a.out.Flush() != nil {
					return errFailed
				}
				if err = cmp.Or(err, problem); err != nil {
					a.fileError(file.Path, err)
					failed = true
				}
			}
		}
		return outcome(failed, false)
	}
	return command
}

// filesNamed returns the file at a path, or else those that match it.
func filesNamed(t *tree.Tree, path string) (files []tree.File, err error) {
	entry, err := t.Find(strings.ReplaceAll(path, `\`, "/"))
	switch {
	case err == nil && entry.IsDir:
		return nil, fmt.Errorf("%s: is a folder; `uefs ls` shows its files", path)
	case err == nil:
		return []tree.File{{Path: path, Node: entry.Node}}, nil
	case !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	filter, err := tree.NewFilter([]string{path})
	if err != nil {
		return nil, notInTree(path)
	}
	unknown := t.Walk(filter, func(file tree.File) { files = append(files, file) })
	switch {
	case len(unknown) > 0:
		return files, fmt.Errorf("%s: %w", unknown[0].Path, unknown[0].Err)
	case len(files) == 0:
		return nil, notInTree(path)
	}
	return files, nil
}
