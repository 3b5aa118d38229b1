// Command sample writes the generated pair in testdata/lin. With a second folder,
// it also writes there the packages that the pair was recorded from.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/uefs/uefs/internal/synth/linear"
)

func main() {
	if len(os.Args) < 2 || len(os.Args) > 3 {
		fmt.Fprintln(os.Stderr, "usage: sample FOLDER [ORIGINALS]")
		os.Exit(2)
	}
	game := linear.Generate(linear.Plan{})
	err := linear.Record(game.Files, game.Boots[linear.Menu]).Write(os.Args[1])
	for _, dir := range os.Args[2:] {
		for _, f := range game.Files {
			path := filepath.Join(dir, filepath.FromSlash(f.Path))
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, f.Data, 0o666))
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "sample:", err)
		os.Exit(1)
	}
}
