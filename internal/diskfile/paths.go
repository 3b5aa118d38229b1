package diskfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// StampOf identifies the present version of the file at a path, which may be
// empty or lead nowhere.
func StampOf(path string) string {
	file, err := Open(path)
	if err != nil {
		return fmt.Sprintf("%q absent", path)
	}
	defer file.Close()
	return fmt.Sprintf("%q %s", path, file.Stamp())
}

// BareCause drops the operation and the paths that the os package adds to an error.
func BareCause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return BareCause(pathErr.Err)
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return BareCause(linkErr.Err)
	}
	return err
}

// Abs is filepath.Abs, but ".." leads where it does for the system: to the parent of
// the folder that a symbolic link has led to.
func Abs(path string) (string, error) {
	parts := strings.Split(path, "/")
	last := len(parts) - 1
	for last >= 0 && parts[last] != ".." {
		last--
	}
	if last < 0 || runtime.GOOS == "windows" { // which takes ".." as text itself
		return filepath.Abs(path)
	}
	start := strings.Join(parts[:last+1], "/")
	if !filepath.IsAbs(start) {
		working, err := os.Getwd()
		if err != nil {
			return "", err
		}
		start = working + "/" + start
	}
	resolved, err := filepath.EvalSymlinks(start)
	if err != nil {
		return "", err
	}
	return filepath.Join(resolved, filepath.Join(parts[last+1:]...)), nil
}
