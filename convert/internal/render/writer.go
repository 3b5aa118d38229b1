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
	jsontext.Writer
	limit int
	full  bool
	// number is the current item of a packed array, kept here to spare the heap.
	number value.Node
}

const (
	hexDigits  = "0123456789abcdef"
	errorKey   = "$error"
	warningKey = "$warning"
)

// item starts the next value of an array.
func (w *writer) item() {
	if w.full = w.full || len(w.Out) > w.limit; w.full {
		w.Out = w.Out[:0]
	}
	w.Separate()
}

// key starts the next value of an object.
func (w *writer) key(name string) {
	w.item()
	w.string(name)
	w.Colon()
}

func (w *writer) member(name, text string) {
	w.key(name)
	w.string(text)
}

func (w *writer) string(text string) {
	if !w.full {
		w.Out = jsontext.AppendString(w.Out, text)
	}
}

// float writes the shortest text that reads back to f at its stored width.
func (w *writer) float(f float64, bits int) {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		w.Raw(`"NaN"`)
	case math.IsInf(f, 1):
		w.Raw(`"Infinity"`)
	case math.IsInf(f, -1):
		w.Raw(`"-Infinity"`)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		w.Out = strconv.AppendFloat(w.Out, f, 'e', -1, bits)
	default:
		w.Out = strconv.AppendFloat(w.Out, f, 'f', -1, bits)
	}
}

// reserve makes room for the whole output, given the share of it that is
// written. Growing step by step would hold a large table several times over.
func (w *writer) reserve(progress float64) {
	const sample, margin, largestStep = 64 << 10, 1.04, 256
	if len(w.Out) < sample || cap(w.Out)-len(w.Out) > sample/4 {
		return
	}
	total := min(float64(len(w.Out))*margin/progress, float64(w.limit))
	if total > float64(len(w.Out))*largestStep {
		total /= largestStep / 4 // judge again from more rows, while the copy is still small
	}
	// Unlike append, make need not clear memory that is new to the process.
	w.Out = append(make([]byte, 0, max(int(total), len(w.Out)+sample)), w.Out...)
}

// eachRow writes a table's rows as an object.
func (w *writer) eachRow(rows *property.Rows, write func(value.Value)) {
	names := rowNames(rows)
	w.Open('{')
	for i, row := range rows.All() {
		if w.key(names[i]); w.full {
			break
		}
		write(row)
		w.reserve(rows.Progress())
	}
	w.Close('}')
}

// end closes the outermost value and returns the document.
func (w *writer) end(bracket byte) ([]byte, error) {
	w.Close(bracket)
	w.Raw("\n")
	return w.finish()
}

// finish returns the output, with little spare room, since callers cache it.
func (w *writer) finish() ([]byte, error) {
	if w.full || len(w.Out) > w.limit {
		return nil, ErrTooLarge
	}
	if cap(w.Out)-len(w.Out) > len(w.Out)/3 {
		return bytes.Clone(w.Out), nil
	}
	return w.Out, nil
}

// Error returns the document that stands in for one that cannot be made.
func Error(problem error) []byte {
	w := writer{limit: math.MaxInt}
	w.Open('{')
	w.member(errorKey, problem.Error())
	w.Close('}')
	return append(w.Out, '\n')
}
