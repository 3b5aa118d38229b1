package diskfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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
