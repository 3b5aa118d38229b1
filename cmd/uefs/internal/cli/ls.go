package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

func (a *app) lsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "ls [flags] SOURCE [PATTERN...]",
		Short: "List files, one path a line",
		Long:  "List every file of the tree, or those that match, sorted by path.\n\n" + patternHelp,
		Example: `  uefs ls Paks/ '*.json'
  uefs ls -l Paks/ 'MK12/Content/Disk/Char/SubZero'
  uefs ls --class Texture Paks/ /Game/UI
  uefs ls Paks/ '.uefs/containers/~mods'`,
		Args: operands("SOURCE", "[PATTERN...]"),
	}
	long := command.Flags().BoolP("long", "l", false, "add each file's size and container")
	selected := addClassFlag(command)
	output, flags := addFormatFlag(command), addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		g, err := a.openSelected(args[0], flags, selected, args[1:])
		if err != nil {
			return err
		}
		defer g.Close()
		l := lister{app: a, tree: g.Tree, long: *long, json: *output == formatJSON}
		l.list(selected.filter)
		return outcome(a.reportUnmatched(selected), l.leftOut || len(g.Gaps) > 0)
	}
	return command
}

// A listedFile is one element of `ls --format json`.
type listedFile struct {
	Path      string `json:"path"`
	Size      int64  `json:"size"`
	Container string `json:"container"`
	Generated bool   `json:"generated"`
	// Class is empty for a file that belongs to no package.
	Class string `json:"class"`
}

type lister struct {
	*app
	tree       *tree.Tree
	long, json bool
	// waiting files get their sizes together, as a size may take a conversion.
	waiting []tree.File
	printed int
	leftOut bool
}

func (l *lister) list(filter *tree.Filter) {
	const batch = 4096
	walk := l.tree.Walk
	if l.long || l.json {
		walk = l.tree.WalkSized
	}
	leftOut := l.walk(walk, filter, func(file tree.File) {
		if !l.long && !l.json {
			_, _ = l.out.WriteString(file.Path)
			_ = l.out.WriteByte('\n')
			return
		}
		l.waiting = append(l.waiting, file)
		if len(l.waiting) == batch {
			l.printWaiting()
		}
	})
	l.printWaiting()
	if l.json && l.printed == 0 {
		fmt.Fprintln(l.out, "[]")
	} else if l.json {
		fmt.Fprintln(l.out, "\n]")
	}
	l.leftOut = l.leftOut || leftOut > 0
}

func (l *lister) leaveOut(path string, err error) {
	l.fileError(path, err)
	l.leftOut = true
}

func (l *lister) printWaiting() {
	attrs, errs := make([]tree.Attr, len(l.waiting)), make([]error, len(l.waiting))
	classes := make([]string, len(l.waiting))
	parallel.For(len(l.waiting), func(i int) {
		attrs[i], errs[i] = l.tree.Stat(context.Background(), l.waiting[i].Node)
		if l.json {
			classes[i] = l.tree.Class(l.waiting[i].Node)
		}
	})
	var element bytes.Buffer
	encoder := json.NewEncoder(&element)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("  ", "  ")
	for i, file := range l.waiting {
		container, _ := l.tree.Container(file.Node)
		switch {
		case errs[i] != nil:
			l.leaveOut(file.Path, errs[i])
		case l.json:
			opening := ","
			l.printed++
			if l.printed == 1 {
				opening = "["
			}
			element.Reset()
			_ = encoder.Encode(listedFile{file.Path, attrs[i].Size, container, file.Node.IsGenerated(), classes[i]}) // plain fields cannot fail
			fmt.Fprintf(l.out, "%s\n  %s", opening, bytes.TrimSpace(element.Bytes()))
		default:
			fmt.Fprintf(l.out, "%d\t%s\t%s\n", attrs[i].Size, console.Printable(container), file.Path)
		}
	}
	l.waiting = l.waiting[:0]
}
