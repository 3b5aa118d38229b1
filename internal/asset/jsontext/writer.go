package jsontext

import "strconv"

const indentation = "\n                                                                "

// A Writer appends JSON to a buffer, indented by two spaces. Bounding the buffer
// is left to its owner.
type Writer struct {
	Out []byte
	// Compact leaves out all white space.
	Compact bool
	// Opened is set while the innermost object or array is still empty.
	Opened bool
	depth  int
}

// Raw writes text as it is.
func (w *Writer) Raw(text string) { w.Out = append(w.Out, text...) }

// Int writes a number.
func (w *Writer) Int(n int64) { w.Out = strconv.AppendInt(w.Out, n, 10) }

// Open starts an object or an array.
func (w *Writer) Open(bracket byte) {
	w.Out = append(w.Out, bracket)
	w.depth++
	w.Opened = true
}

// Close ends the innermost object or array.
func (w *Writer) Close(bracket byte) {
	w.depth--
	if !w.Opened {
		w.newline()
	}
	w.Opened = false
	w.Out = append(w.Out, bracket)
}

// Separate writes what comes before the next item or key.
func (w *Writer) Separate() {
	if !w.Opened {
		w.Out = append(w.Out, ',')
	}
	w.Opened = false
	w.newline()
}

// Colon writes what comes between a key and its value.
func (w *Writer) Colon() {
	if w.Compact {
		w.Raw(":")
	} else {
		w.Raw(": ")
	}
}

func (w *Writer) newline() {
	if w.Compact {
		return
	}
	spaces := 2 * w.depth
	first := min(spaces, len(indentation)-1)
	w.Raw(indentation[:1+first])
	for range spaces - first {
		w.Raw(" ")
	}
}
