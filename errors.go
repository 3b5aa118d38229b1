package uefs

import (
	"errors"
	"io/fs"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/lin"
)

// Errors, and the Problem of a [FileDetails], match these with [errors.Is] where one applies.
var (
	// ErrNoKey means that something is encrypted and no key was given.
	ErrNoKey = container.ErrNoKey
	// ErrWrongKey means that none of the keys given is known to fit.
	ErrWrongKey = container.ErrWrongKey
	// ErrUnknownFormat means that a file is not an Unreal container at all.
	ErrUnknownFormat = container.ErrUnknownFormat
	// ErrUnsupported means a version, cipher or method that is not implemented.
	ErrUnsupported = container.ErrUnsupported
	// ErrDamaged means data that is missing, inconsistent or past a limit.
	ErrDamaged = container.ErrDamaged
	// ErrChanged means that a source has changed on disk since it was opened.
	ErrChanged = tree.ErrChanged
	// ErrNoMappings means that properties cannot be decoded without Options.Mappings.
	ErrNoMappings = property.ErrNoMappings
)

// A classifiedError adds one of the sentinels to an error of another layer.
type classifiedError struct{ cause, sentinel error }

func (e classifiedError) Error() string   { return e.cause.Error() }
func (e classifiedError) Unwrap() []error { return []error{e.cause, e.sentinel} }

func withSentinel(err error) error {
	switch {
	case errors.Is(err, lin.ErrDamaged), errors.Is(err, asset.ErrMalformed):
		return classifiedError{err, ErrDamaged}
	case errors.Is(err, asset.ErrUnsupported):
		return classifiedError{err, ErrUnsupported}
	}
	return err
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: withSentinel(err)}
}
