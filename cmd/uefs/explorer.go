package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/cli"
	"github.com/uefs/uefs/cmd/uefs/internal/console"
)

// runOnWindows is cli.Run for the ways in which Windows starts a program.
func runOnWindows(args []string) (status int) {
	cobra.MousetrapHelpText = "" // or cobra refuses to run when Explorer starts it
	for i, arg := range args {
		args[i] = withoutStrayQuotes(arg)
	}
	// Explorer gives what was dropped on the program as a whole path.
	isDropped := len(args) == 1 && filepath.IsAbs(args[0])
	if isDropped {
		args = []string{"open", args[0]}
	}
	status = cli.Run(args)
	if status != 0 || len(args) == 0 || isDropped && console.HasWarned() {
		console.HoldWindow()
	}
	return status
}

// withoutStrayQuotes drops the single quotes that cmd.exe leaves round '*.json', and
// the double one that a last backslash keeps in "C:\My Game\".
func withoutStrayQuotes(arg string) string {
	if flag, value, hasValue := strings.Cut(arg, "="); hasValue && strings.HasPrefix(flag, "--") {
		return flag + "=" + withoutStrayQuotes(value)
	}
	if len(arg) >= 2 && arg[0] == '\'' && arg[len(arg)-1] == '\'' && !exists(arg) {
		return arg[1 : len(arg)-1]
	}
	if folder, isCut := strings.CutSuffix(arg, `"`); isCut && exists(folder) {
		return folder
	}
	return arg
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
