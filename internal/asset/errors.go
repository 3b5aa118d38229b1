package asset

import (
	"errors"
	"fmt"
	"io"
)

// Every error of this package wraps one of these, or is a *ReadError.
var (
	// ErrMalformed means that the bytes were read but break the format.
	ErrMalformed = errors.New("malformed package")
	// ErrUnsupported means a sound package in a form that is not implemented.
	ErrUnsupported = errors.New("unsupported package")
	// ErrAbsent means that no source holds a package.
	ErrAbsent = errors.New("its package is in none of the sources")
	// ErrNotPackage means neither a zen nor a legacy header.
	ErrNotPackage = fmt.Errorf("%w: no known header; the game may encrypt or change its packages", ErrMalformed)
)

// A ReadError is a failure to get bytes at all, which says nothing of the package.
type ReadError struct{ Err error }

func (e *ReadError) Error() string { return e.Err.Error() }
func (e *ReadError) Unwrap() error { return e.Err }

// IsReadError tells a failed read from a malformed or unsupported package.
func IsReadError(err error) bool {
	_, ok := errors.AsType[*ReadError](err)
	return ok
}

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

// ReadFull fills p from a range that the caller knows to lie inside r. It fails
// with a ReadError.
func ReadFull(r io.ReaderAt, p []byte, off int64) error {
	if len(p) == 0 {
		return nil
	}
	n, err := r.ReadAt(p, off)
	if n == len(p) {
		return nil
	}
	if IsReadError(err) {
		return err
	}
	if err == nil || errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return &ReadError{err}
}

// ReadAll returns a whole file, unless it is longer than a limit.
func ReadAll(file *io.SectionReader, limit int64) ([]byte, error) {
	if file.Size() > limit {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", file.Size(), limit)
	}
	data := make([]byte, file.Size())
	if err := ReadFull(file, data, 0); err != nil {
		return nil, err
	}
	return data, nil
}
