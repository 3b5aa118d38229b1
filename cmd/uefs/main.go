// Command uefs shows Unreal Engine game data as one directory tree.
package main

import (
	"os"
	"runtime"

	"github.com/uefs/uefs/cmd/uefs/internal/cli"
	"github.com/uefs/uefs/cmd/uefs/internal/collector"
	"github.com/uefs/uefs/internal/parallel"
)

func main() {
	args := hideKeys(os.Args[1:])
	parallel.AddSpareThreads()
	collector.Pace()
	if runtime.GOOS == "windows" {
		os.Exit(runOnWindows(args))
	}
	os.Exit(cli.Run(args))
}
