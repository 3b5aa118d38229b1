// Package cli is the command line: flags, messages and exit statuses.
package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/version"
	"github.com/uefs/uefs/internal/warning"
)

// An app is what every command shares.
type app struct {
	// out is standard output. Its first error sticks, and Run reports it.
	out        *bufio.Writer
	console    *console.Console
	fileErrors warning.Tally
}

// Run carries out a command line, and returns its exit status.
func Run(args []string) int {
	a := &app{out: bufio.NewWriterSize(os.Stdout, 64<<10), console: console.New(os.Stderr)}
	root := a.rootCommand()
	root.SetArgs(fromFstab(root, fromVersionFlag(root, args)))
	command, err := root.ExecuteC()
	if flushErr := a.out.Flush(); flushErr != nil {
		err = failure{fmt.Errorf("cannot write the output: %w", flushErr), failureStatus(command)}
	}
	a.reportFileErrors()
	return a.conclude(command, err)
}

// fromVersionFlag turns --version into the command. Cobra words its own answer
// otherwise, and a template for it would stop the linker from dropping 2 MB.
func fromVersionFlag(root *cobra.Command, args []string) []string {
	if command, _, err := root.Find(args); command != root || err != nil {
		return args
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	isAsked := flags.BoolP("version", "v", false, "")
	if flags.Parse(args) != nil || !*isAsked {
		return args
	}
	return []string{"version"}
}

// Commands returns the tree of commands, for making manual pages.
func Commands() *cobra.Command { return (&app{}).rootCommand() }

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "uefs",
		Short: "Read Unreal Engine game data as ordinary files",
		Long: `uefs shows a game's IoStore containers and paks as one directory tree, with a
.json file beside each table. --media adds pictures, sounds and models, and
--blueprints their logic as text. Files are decrypted, decompressed and converted
as they are read, so nothing has to be extracted first.

A SOURCE is a game's install folder, a Paks folder, one .utoc, .ucas or .pak, a
loose .uasset or a folder of them, or a .lin or a folder of them.

Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but for containers or files
that were named as left out.`,
		Example: `  uefs info Paks/
  uefs mount --key 0x1234... Paks/ /mnt/game
  uefs extract Paks/ tables/ '*.json'`,
		Version:           version.String(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	for _, command := range []*cobra.Command{
		a.mountCommand(), a.openCommand(), a.unmountCommand(), a.lsCommand(), a.catCommand(), a.extractCommand(),
		a.infoCommand(), a.verifyCommand(), a.diffCommand(), a.refsCommand(), a.depsCommand(), a.conflictsCommand(),
		a.versionCommand(), daemonCommand(),
	} {
		command.DisableFlagsInUseLine = true
		command.Flags().SortFlags = false
		command.RunE = classifying(command.RunE)
		root.AddCommand(command)
	}
	return root
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of uefs",
		Example: "  uefs version",
		Args:    operands(),
		RunE: func(*cobra.Command, []string) error {
			fmt.Fprintln(a.out, "uefs", version.String())
			return nil
		},
	}
}

// printJSON writes a document in the style of the tables' JSON.
func printJSON[Document any](w io.Writer, document Document) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}
