// Package progress lets an operation over many files say how far it has come.
package progress

import (
	"context"
	"io"
)

// A Meter follows the progress of an operation over many files. Advance is
// called from many goroutines.
type Meter interface {
	Start(total int64)
	Advance(bytes int64)
}

// A Writer passes on one file's bytes until its context ends, and moves
// a meter by exactly the file's Share, however long the file turns out to be.
type Writer struct {
	Context context.Context
	To      io.Writer
	Meter   Meter
	Share   int64
	Written int64
}

func (w *Writer) Write(p []byte) (int, error) {
	if err := w.Context.Err(); err != nil {
		return 0, err
	}
	n, err := w.To.Write(p)
	step := min(int64(n), w.Share)
	w.Share -= step
	w.Written += int64(n)
	w.Meter.Advance(step)
	return n, err
}

// Finish accounts for what is left of the share.
func (w *Writer) Finish() {
	w.Meter.Advance(w.Share)
	w.Share = 0
}
