package registry

import (
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/uefs/uefs/internal/asset/jsontext"
)

const (
	flushSize   = 64 << 10
	indentation = "\n            "
)

// A writer streams indented JSON. After a failure it writes nothing more, and
// its callers stop at the next record.
type writer struct {
	to      io.Writer
	pending []byte
	// written and limit count bytes.
	written, limit int64
	depth          int
	// isEmpty is set while the innermost object or array has nothing in it.
	isEmpty bool
	err     error
}

func (w *writer) flush() {
	w.written += int64(len(w.pending))
	if w.err == nil && w.written > w.limit {
		w.err = fmt.Errorf("its JSON would pass the limit of %d bytes", w.limit)
	}
	if w.err == nil {
		_, w.err = w.to.Write(w.pending)
	}
	w.pending = w.pending[:0]
}

func (w *writer) open(bracket byte) {
	w.pending = append(w.pending, bracket)
	w.depth++
	w.isEmpty = true
}

func (w *writer) close(bracket byte) {
	w.depth--
	if !w.isEmpty {
		w.newline()
	}
	w.isEmpty = false
	w.pending = append(w.pending, bracket)
}

// end closes the outermost object.
func (w *writer) end() error {
	w.close('}')
	w.newline()
	w.flush()
	return w.err
}

func (w *writer) newline() { w.pending = append(w.pending, indentation[:1+2*w.depth]...) }

// item starts the next value of an array.
func (w *writer) item() {
	if len(w.pending) >= flushSize {
		w.flush()
	}
	if !w.isEmpty {
		w.pending = append(w.pending, ',')
	}
	w.isEmpty = false
	w.newline()
}

// key starts the next value of an object.
func (w *writer) key(name string) {
	w.item()
	w.string(name)
	w.raw(": ")
}

func (w *writer) raw(text string)    { w.pending = append(w.pending, text...) }
func (w *writer) string(text string) { w.pending = jsontext.AppendString(w.pending, text) }
func (w *writer) int(n int64)        { w.pending = strconv.AppendInt(w.pending, n, 10) }

func (w *writer) stringMember(name, text string) {
	w.key(name)
	w.string(text)
}

func (w *writer) intMember(name string, n int64) {
	w.key(name)
	w.int(n)
}

// writeArray writes a member that is an array.
func writeArray[Item any](w *writer, name string, items iter.Seq[Item], write func(Item)) {
	w.key(name)
	w.open('[')
	for item := range items {
		if w.err != nil {
			break
		}
		w.item()
		write(item)
	}
	w.close(']')
}

// writeObject writes a member that is an object. Each item writes its own key.
func writeObject[Item any](w *writer, name string, items iter.Seq[Item], write func(Item)) {
	w.key(name)
	w.open('{')
	for item := range items {
		if w.err != nil {
			break
		}
		write(item)
	}
	w.close('}')
}
