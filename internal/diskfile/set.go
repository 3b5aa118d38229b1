package diskfile

import (
	"errors"
	"strings"
	"time"
)

// A Set is the files on disk that one source reads.
type Set []*File

// ModTime returns the time of the newest file.
func (s Set) ModTime() time.Time {
	var newest time.Time
	for _, file := range s {
		if modified := file.ModTime(); modified.After(newest) {
			newest = modified
		}
	}
	return newest
}

// Stamp identifies this version of all the files, in order. It grows with their
// number, and does not cover their names.
func (s Set) Stamp() string {
	stamps := make([]string, len(s))
	for i, file := range s {
		stamps[i] = file.Stamp()
	}
	return strings.Join(stamps, "+")
}

// Changed returns the error of the first file that has changed.
func (s Set) Changed() error {
	for _, file := range s {
		if err := file.Changed(); err != nil {
			return err
		}
	}
	return nil
}

// Close closes every file.
func (s Set) Close() error {
	var err error
	for _, file := range s {
		err = errors.Join(err, file.Close())
	}
	return err
}
