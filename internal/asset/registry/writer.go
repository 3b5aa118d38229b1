package registry

import (
	"fmt"
	"io"
	"iter"

	"github.com/uefs/uefs/internal/asset/jsontext"
)

const flushSize = 64 << 10

// A writer streams indented JSON. After a failure it writes nothing more, and
// its callers stop at the next record.
type writer struct {
	jsontext.Writer
	to io.Writer
	// written and limit count bytes.
	written, limit int64
	err            error
}

func (w *writer) flush() {
	w.written += int64(len(w.Out))
	if w.err == nil && w.written > w.limit {
		w.err = fmt.Errorf("its JSON would pass the limit of %d bytes", w.limit)
	}
	if w.err == nil {
		_, w.err = w.to.Write(w.Out)
	}
	w.Out = w.Out[:0]
}

// end closes the outermost object.
func (w *writer) end() error {
	w.Close('}')
	w.Raw("\n")
	w.flush()
	return w.err
}

// item starts the next value of an array.
func (w *writer) item() {
	if len(w.Out) >= flushSize {
		w.flush()
	}
	w.Separate()
}

// key starts the next value of an object.
func (w *writer) key(name string) {
	w.item()
	w.string(name)
	w.Colon()
}

func (w *writer) string(text string) { w.Out = jsontext.AppendString(w.Out, text) }

func (w *writer) stringMember(name, text string) {
	w.key(name)
	w.string(text)
}

func (w *writer) intMember(name string, n int64) {
	w.key(name)
	w.Int(n)
}

// writeArray writes a member that is an array.
func writeArray[Item any](w *writer, name string, items iter.Seq[Item], write func(Item)) {
	w.key(name)
	w.Open('[')
	for item := range items {
		if w.err != nil {
			break
		}
		w.item()
		write(item)
	}
	w.Close(']')
}

// writeObject writes a member that is an object. Each item writes its own key.
func writeObject[Item any](w *writer, name string, items iter.Seq[Item], write func(Item)) {
	w.key(name)
	w.Open('{')
	for item := range items {
		if w.err != nil {
			break
		}
		write(item)
	}
	w.Close('}')
}
