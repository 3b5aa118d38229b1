// Command manual writes the manual pages and shell completions of uefs into a
// folder, laid out as under /usr/share.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/uefs/uefs/cmd/uefs/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manual FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func write(share string) error {
	root := cli.Commands()
	in := func(dir, name string) string {
		_ = os.MkdirAll(filepath.Join(share, dir), 0o777) // writing the file reports it
		return filepath.Join(share, dir, name)
	}
	err := errors.Join(
		root.GenBashCompletionFileV2(in("bash-completion/completions", "uefs"), true),
		root.GenZshCompletionFile(in("zsh/site-functions", "_uefs")),
		root.GenFishCompletionFile(in("fish/vendor_completions.d", "uefs.fish"), true),
	)
	for _, command := range append(root.Commands(), root) {
		asMarkdown(command)
	}
	return errors.Join(err, doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "uefs", Manual: "uefs manual"}, in("man/man1", "")))
}

var escapeMarkdown = strings.NewReplacer("*", `\*`, "_", `\_`, "`", "", "~", `\~`, "[", `\[`, "<", `\<`).Replace

// asMarkdown keeps globs and indented lines intact, as cobra reads help text as
// Markdown here.
func asMarkdown(command *cobra.Command) {
	var long strings.Builder
	for line := range strings.Lines(command.Long) {
		if strings.HasPrefix(line, "  ") {
			long.WriteString("  " + line)
		} else {
			long.WriteString(escapeMarkdown(line))
		}
	}
	command.Long = long.String()
	command.Example = strings.ReplaceAll(strings.TrimSpace(command.Example), "\n  ", "\n")
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		// The page shows a flag's default where a reader expects its placeholder.
		if placeholder, _ := pflag.UnquoteUsage(flag); placeholder != "" {
			if flag.DefValue != "" && flag.DefValue != "[]" {
				flag.Usage += "; the default is " + flag.DefValue
			}
			flag.DefValue = escapeMarkdown(placeholder)
		}
		flag.Usage = escapeMarkdown(flag.Usage)
	})
}
