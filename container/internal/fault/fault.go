// Package fault holds the kinds of error that containers report, and the limits
// that they enforce.
package fault

import (
	"errors"
	"fmt"
)

// The kinds of error. Package container documents them.
var (
	ErrNoKey         = errors.New("no key given")
	ErrWrongKey      = errors.New("wrong key")
	ErrUnknownFormat = errors.New("unknown format")
	ErrUnsupported   = errors.New("unsupported")
	ErrDamaged       = errors.New("damaged")
)

// A Problem is a cause of failure that does not yet know its file.
type Problem struct {
	kind error
	text string
}

func (p *Problem) Error() string { return p.text }
func (p *Problem) Unwrap() error { return p.kind }

// New returns an error of the given kind whose text is only the formatted one.
func New(kind error, format string, args ...any) error {
	return &Problem{kind, fmt.Sprintf(format, args...)}
}

// Damaged reports bytes that contradict the format.
func Damaged(format string, args ...any) error {
	return New(ErrDamaged, "damaged: %s; verify the game's files or download it again", fmt.Sprintf(format, args...))
}

// Unsupported reports a version or feature that is not implemented.
func Unsupported(format string, args ...any) error {
	return New(ErrUnsupported, "%s is not supported; a newer uefs may read it", fmt.Sprintf(format, args...))
}

// Exceeds reports a count or size past one of the limits.
func Exceeds(what string, value, limit int64) error {
	return New(ErrDamaged, "%s is %d, past the limit of %d; the file is damaged or hostile, so replace or remove it", what, value, limit)
}

// In names the file of a bare Problem. Other errors, such as those of reading
// from disk, already name theirs and pass unchanged.
func In(path string, err error) error {
	if problem, bare := err.(*Problem); bare { //nolint:errorlint // a wrapped Problem has its name
		return fmt.Errorf("%s: %w", path, problem)
	}
	return err
}
