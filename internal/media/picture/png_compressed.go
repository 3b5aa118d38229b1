package picture

import (
	"bytes"
	"context"
	"image"
	"io"
	"sync"

	"github.com/uefs/uefs/internal/parallel"
)

// stripSize is about how many bytes of rows are compressed as one. Strips share
// no history, so they can be made on any core and in any order.
const stripSize = 1 << 20

// A strip is some rows of a compressed PNG, and the memory to make them in.
type strip struct {
	rows  []byte
	chunk bytes.Buffer
	sum   adler
	err   error
	done  sync.WaitGroup
}

var strips = sync.Pool{New: func() any { return new(strip) }}

// aheadSlots bounds the strips that all files together make ahead of writing them.
var aheadSlots = sync.OnceValue(func() chan struct{} { return make(chan struct{}, 2*parallel.Cores()) })

// WriteCompressed writes a picture that is not of floats as a compressed PNG, using
// all cores. The bytes do not depend on how many there are.
func (p *Picture) WriteCompressed(ctx context.Context, w io.Writer) error {
	chosen, err := chooseMethod(p)
	if err != nil {
		return err
	}
	if _, err := w.Write(pngStart(p)); err != nil {
		return err
	}
	queue := stripQueue{picture: p, method: chosen, rows: p.rowsWithin(stripSize, 1+p.rowSize())}
	defer queue.drain()
	sum := emptyAdler
	for queue.top < p.Height || len(queue.ahead) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		s := queue.next()
		if s.err != nil {
			return s.err
		}
		if _, err := s.chunk.WriteTo(w); err != nil {
			return err
		}
		sum = sum.join(s.sum, len(s.rows))
		strips.Put(s)
	}
	_, err = w.Write(appendPNGEnd(nil, sum))
	return err
}

// A stripQueue gives the strips of a picture in order.
type stripQueue struct {
	picture *Picture
	method  method
	rows    int
	// top is the first row that is in no strip yet.
	top   int
	ahead []*strip
}

// next starts as many strips as there are slots for. With none it makes the
// strip itself, so that a file never waits for another.
func (q *stripQueue) next() *strip {
	for q.top < q.picture.Height && q.rows < q.picture.Height && takeSlot() {
		s, fill := q.claim()
		s.done.Go(fill)
		q.ahead = append(q.ahead, s)
	}
	if len(q.ahead) > 0 {
		return q.pop()
	}
	s, fill := q.claim()
	fill()
	return s
}

func takeSlot() bool {
	select {
	case aheadSlots() <- struct{}{}:
		return true
	default:
		return false
	}
}

// claim returns the strip of the next rows, and the function that makes it.
func (q *stripQueue) claim() (s *strip, fill func()) {
	s = strips.Get().(*strip)
	top := q.top
	q.top = min(top+q.rows, q.picture.Height)
	area := image.Rect(0, top, q.picture.Width, q.top)
	return s, func() { s.err = s.fill(q.picture, area, q.method) }
}

func (q *stripQueue) pop() *strip {
	s := q.ahead[0]
	q.ahead = q.ahead[1:]
	s.done.Wait()
	<-aheadSlots()
	return s
}

func (q *stripQueue) drain() {
	for len(q.ahead) > 0 {
		strips.Put(q.pop())
	}
}
