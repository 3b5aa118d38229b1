// Command uefs shows Unreal Engine game data as one directory tree.
package main

import (
	"os"

	"github.com/uefs/uefs/cmd/uefs/internal/cli"
	"github.com/uefs/uefs/cmd/uefs/internal/collector"
	"github.com/uefs/uefs/internal/parallel"
)

func main() {
	args := hideKeys(os.Args[1:])
	parallel.AddSpareThreads()
	collector.Pace()
	os.Exit(cli.Run(args))
}
