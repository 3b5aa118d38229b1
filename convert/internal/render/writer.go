// Package render writes decoded values as JSON, in each style, and as CSV.
package render

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/uefs/uefs/internal/asset/jsontext"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/value"
)

// ErrTooLarge means that the output would pass its limit.
var ErrTooLarge = errors.New("the output would be too large")

// A writer appends JSON to a buffer. Past its limit it keeps nothing more.
type writer struct {
	out     []byte
	limit   int
	full    bool
	compact bool
	depth   int
	// opened is set while the innermost object or array is still empty.
	opened bool
	// number is the current item of a packed array, kept here to spare the heap.
	number value.Node
}

const (
	indentation = "\n                                                                "
	hexDigits   = "0123456789abcdef"
	errorKey    = "$error"
	warningKey  = "$warning"
)

func (w *writer) raw(text string) { w.out = append(w.out, text...) }

func (w *writer) open(bracket byte) {
	w.out = append(w.out, bracket)
	w.depth++
	w.opened = true
}

func (w *writer) close(bracket byte) {
	w.depth--
	if !w.opened {
		w.newline()
	}
	w.opened = false
	w.out = append(w.out, bracket)
}

// item starts the next value of an array.
func (w *writer) item() {
	if w.full = w.full || len(w.out) > w.limit; w.full {
		w.out = w.out[:0]
	}
	if !w.opened {
		w.out = append(w.out, ',')
	}
	w.opened = false
	w.newline()
}

// key starts the next value of an object.
func (w *writer) key(name string) {
	w.item()
	w.string(name)
	if w.compact {
		w.raw(":")
	} else {
		w.raw(": ")
	}
}

func (w *writer) member(name, text string) {
	w.key(name)
	w.string(text)
}

func (w *writer) newline() {
	if w.compact {
		return
	}
	spaces := 2 * w.depth
	first := min(spaces, len(indentation)-1)
	w.raw(indentation[:1+first])
	for range spaces - first {
		w.raw(" ")
	}
}

func (w *writer) string(text string) {
	if !w.full {
		w.out = jsontext.AppendString(w.out, text)
	}
}

func (w *writer) int(n int64) { w.out = strconv.AppendInt(w.out, n, 10) }

// float writes the shortest text that reads back to f at its stored width.
func (w *writer) float(f float64, bits int) {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		w.raw(`"NaN"`)
	case math.IsInf(f, 1):
		w.raw(`"Infinity"`)
	case math.IsInf(f, -1):
		w.raw(`"-Infinity"`)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		w.out = strconv.AppendFloat(w.out, f, 'e', -1, bits)
	default:
		w.out = strconv.AppendFloat(w.out, f, 'f', -1, bits)
	}
}

// reserve makes room for the whole output, given the share of it that is
// written. Growing step by step would hold a large table several times over.
func (w *writer) reserve(progress float64) {
	const sample, margin, largestStep = 64 << 10, 1.04, 256
	if len(w.out) < sample || cap(w.out)-len(w.out) > sample/4 {
		return
	}
	total := min(float64(len(w.out))*margin/progress, float64(w.limit))
	if total > float64(len(w.out))*largestStep {
		total /= largestStep / 4 // judge again from more rows, while the copy is still small
	}
	// Unlike append, make need not clear memory that is new to the process.
	w.out = append(make([]byte, 0, max(int(total), len(w.out)+sample)), w.out...)
}

// eachRow writes a table's rows as an object.
func (w *writer) eachRow(rows *property.Rows, write func(value.Value)) {
	names := rowNames(rows)
	w.open('{')
	for i, row := range rows.All() {
		if w.key(names[i]); w.full {
			break
		}
		write(row)
		w.reserve(rows.Progress())
	}
	w.close('}')
}

// end closes the outermost value and returns the document.
func (w *writer) end(bracket byte) ([]byte, error) {
	w.close(bracket)
	w.raw("\n")
	return w.finish()
}

// finish returns the output, with little spare room, since callers cache it.
func (w *writer) finish() ([]byte, error) {
	if w.full || len(w.out) > w.limit {
		return nil, ErrTooLarge
	}
	if cap(w.out)-len(w.out) > len(w.out)/3 {
		return bytes.Clone(w.out), nil
	}
	return w.out, nil
}

// Error returns the document that stands in for one that cannot be made.
func Error(problem error) []byte {
	w := writer{limit: math.MaxInt}
	w.open('{')
	w.member(errorKey, problem.Error())
	w.close('}')
	return append(w.out, '\n')
}
