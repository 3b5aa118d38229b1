package property

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/uefs/uefs/internal/asset/value"
)

// Every failure to decode wraps one of these, unless the bytes are not there.
var (
	// ErrNoMappings means that unversioned properties need mappings, and have none.
	ErrNoMappings = errors.New("its properties are unversioned")
	// ErrMismatch means that unversioned properties do not fit the mappings.
	ErrMismatch = errors.New("the mappings do not fit it")
	// ErrBadTags means that tagged properties, or a table's content, break the format.
	ErrBadTags = errors.New("its data does not decode")
	// ErrOwnFormat means that data is in a layout that only the engine's code describes.
	ErrOwnFormat = errors.New("it holds a struct in a format that is not implemented")
	// ErrUnresolvedType means that the struct or class of unversioned properties
	// cannot be found, so that mappings are of no use.
	ErrUnresolvedType = errors.New("a type that it uses cannot be found")
	// ErrNoRowStruct means that unversioned rows are of a type that only the game's
	// code knows.
	ErrNoRowStruct = errors.New("it does not store the type of its rows, which only the game's code knows")
	// ErrTooLarge means that the values would pass a limit.
	ErrTooLarge = errors.New("it expands to too many values")
)

var errUnnamedType = fmt.Errorf("%w (only its hash is known)", ErrUnresolvedType)

// An ownFormatClass is a class whose objects store no property list.
type ownFormatClass string

func (c ownFormatClass) Error() string {
	return "its class, " + string(c) + ", has a format of its own, which is not implemented"
}

func (ownFormatClass) Unwrap() error { return ErrOwnFormat }

// A missingType is one that the mappings lack.
type missingType string

func (m missingType) Error() string { return "they lack the type " + string(m) }

// A misfit is a failure that more of the export's bytes might cure.
type misfit struct{ error }

func (m *misfit) Unwrap() error { return m.error }

// A place is where decoding failed, as far as that is known.
type place struct {
	row, owner, field string
	// serialiser names the innermost struct there that has a format of its own.
	serialiser string
}

func (p place) String() (text string) {
	if p.field != "" {
		text = " in " + p.owner + "." + p.field
	}
	if p.row != "" {
		text += fmt.Sprintf(" at row %q", p.row)
	}
	return text
}

// likeliest chooses the trial that met a limit, or else the first to get furthest.
func likeliest(tried []*decoder) *decoder {
	if last := tried[len(tried)-1]; last.fatal != nil {
		return last
	}
	tried = slices.DeleteFunc(tried, func(d *decoder) bool { return d.dialect&bent != 0 })
	return slices.MaxFunc(tried, func(a, b *decoder) int { return cmp.Compare(a.spent, b.spent) })
}

// failure names the likeliest cause of a failed decode. With partial set, it keeps
// the properties before one whose layout is known to be its own.
func (d *decoder) failure(partial bool) (*Export, error) {
	cause := d.Err()
	missing, isMissing := errors.AsType[missingType](cause)
	switch {
	case d.fatal != nil:
		return nil, d.fatal
	case errors.Is(cause, ErrOwnFormat):
		return d.ownFormatFailure(d.ownFormatError(d.failedAt.serialiser), partial)
	case errors.Is(cause, errUnnamedType) && d.Mappings() == nil:
		return nil, ErrNoMappings
	case errors.Is(cause, ErrUnresolvedType), errors.Is(cause, ErrNoRowStruct):
		return nil, fmt.Errorf("%w%v", cause, d.failedAt)
	case !d.unversioned || !d.usedTypes:
		return nil, &misfit{fmt.Errorf("%w (%w%v)", ErrBadTags, cause, d.failedAt)}
	case d.Mappings() == nil && isMissing:
		return nil, fmt.Errorf("%w (of the type %s)", ErrNoMappings, string(missing))
	case d.Mappings() == nil:
		return nil, ErrNoMappings
	case isMissing:
		return nil, fmt.Errorf("%w (%w)", ErrMismatch, cause)
	case d.failedAt.serialiser != "" || d.unproven != "":
		return d.ownFormatFailure(&misfit{d.ownFormatError(cmp.Or(d.failedAt.serialiser, d.unproven))}, partial && d.unproven == "")
	}
	return nil, &misfit{fmt.Errorf("%w (%w%v)", ErrMismatch, cause, d.failedAt)}
}

func (d *decoder) ownFormatError(typeName string) error {
	return fmt.Errorf("%w%v (%s has a format of its own)", ErrOwnFormat, d.failedAt, cmp.Or(typeName, "its type"))
}

func (d *decoder) ownFormatFailure(cause error, partial bool) (*Export, error) {
	if partial && d.unversioned {
		return d.allButLast(fmt.Errorf("%w, so the properties from there on are left out", cause)), nil
	}
	return nil, cause
}

func (d *decoder) allButLast(why error) *Export {
	var last value.Value
	for last = range d.properties.Children() { //nolint:revive // the loop only finds the last
	}
	kept := d.properties[:len(d.properties)-len(last)]
	kept[0].Span -= int32(len(last))
	return &Export{Properties: kept, Stopped: why}
}
