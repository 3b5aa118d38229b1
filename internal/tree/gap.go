package tree

import (
	"fmt"
	"io/fs"
)

// A Gap is something that is missing or unusable: a whole container, a part of
// one, a file or the content of a folder.
type Gap struct {
	// Container is the name of a layer, or of what failed to become one.
	Container string
	// Path is empty if the gap is not about one file or folder.
	Path  string
	IsDir bool
	Err   error
}

// An AbsentError says why a generated file that was looked up is not there. It
// counts as fs.ErrNotExist.
type AbsentError struct{ Cause error }

func (e AbsentError) Error() string { return e.Cause.Error() }

// Unwrap gives both the cause and fs.ErrNotExist.
func (e AbsentError) Unwrap() []error { return []error{e.Cause, fs.ErrNotExist} }

// Recover stores a panic in err, so that one file cannot end a mount. It must be deferred.
func Recover(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("internal error: %v; please report it with this file", fault)
	}
}
