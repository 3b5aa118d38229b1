// Package oodlelib calls an Oodle library that the user supplies, without cgo.
package oodlelib

import (
	"errors"
	"fmt"
	"os"

	"github.com/uefs/uefs/internal/diskfile"
)

var errNotFile = errors.New("not a file: name the library itself")

// Load opens the library at path for the life of the process. The function it
// returns works like oodle.Decompress and is safe for concurrent use.
func Load(path string) (func(dst, src []byte) error, error) {
	decompress, err := loadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--oodle-lib %s: %w", path, err)
	}
	return decompress, nil
}

func loadFile(path string) (func(dst, src []byte) error, error) {
	// Given a bare name, the system would search for some other library of that name.
	path, err := diskfile.Abs(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotFile
	}
	return load(path)
}
