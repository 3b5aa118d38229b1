package picture

import (
	"bytes"
	"context"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/uefs/uefs/internal/parallel"
)

// The filters of PNG that are used.
const (
	filterNone = 0
	filterSub  = 1
	filterUp   = 2
)

const (
	// stripSize is about how many bytes of rows are compressed as one. Strips
	// share no history, so they can be made on any core and in any order.
	stripSize    = 1 << 20
	deflateLevel = 5
)

// A strip is some rows of a compressed PNG, and the memory to make them in.
type strip struct {
	rows     []byte
	deflater *flate.Writer

	chunk bytes.Buffer
	sum   adler
	err   error
	done  sync.WaitGroup
}

var strips = sync.Pool{New: func() any { return new(strip) }}

// aheadSlots bounds the strips that all files together make ahead of writing them.
var aheadSlots = sync.OnceValue(func() chan struct{} { return make(chan struct{}, 2*parallel.Cores()) })

// WriteCompressed writes the pixels of File in a smaller file, using all cores.
// The bytes depend only on the pixels. An EXR is written as it is.
func (p *Picture) WriteCompressed(ctx context.Context, w io.Writer) error {
	if p.Layout.IsFloat() {
		return copyFile(ctx, w, p.File())
	}
	if _, err := w.Write(pngStart(p)); err != nil {
		return err
	}
	queue := stripQueue{picture: p, rows: p.rowsWithin(stripSize, 1+p.rowSize())}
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
	_, err := w.Write(appendPNGEnd(nil, sum))
	return err
}

func copyFile(ctx context.Context, w io.Writer, file *io.SectionReader) error {
	buffer := make([]byte, min(file.Size(), stripSize))
	for left := file.Size(); left > 0; left -= stripSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		part := buffer[:min(left, stripSize)]
		if _, err := io.ReadFull(file, part); err != nil {
			return err
		}
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// A stripQueue gives the strips of a picture in order.
type stripQueue struct {
	picture *Picture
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
	count := min(q.rows, q.picture.Height-top)
	q.top += count
	return s, func() { s.err = s.fill(q.picture, top, count) }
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

func (s *strip) fill(p *Picture, top, count int) (err error) {
	stride := 1 + p.rowSize()
	s.rows = slices.Grow(s.rows[:0], count*stride)[:count*stride]
	if err := p.decodeRows(s.rows[1:], stride, top, count); err != nil {
		return err
	}
	filterRows(s.rows, stride, p.Layout.Size())
	s.sum = adlerOf(s.rows)

	var room [chunkOverhead]byte
	s.chunk.Reset()
	s.chunk.Write(room[:chunkHeadSize])
	if s.deflater == nil {
		s.deflater, err = flate.NewWriter(&s.chunk, deflateLevel)
		if err != nil {
			return err
		}
	}
	s.deflater.Reset(&s.chunk)
	if _, err := s.deflater.Write(s.rows); err != nil {
		return err
	}
	if err := s.deflater.Flush(); err != nil {
		return err
	}
	s.chunk.Write(room[chunkHeadSize:])
	sealChunk(s.chunk.Bytes(), "IDAT")
	return nil
}

// filterRows subtracts from each row the one above. The first has none in its
// strip, so each of its pixels has the one to the left subtracted.
func filterRows(rows []byte, stride, pixelSize int) {
	for start := len(rows) - stride; start > 0; start -= stride {
		subtract(rows[start:][:stride], rows[start-stride:])
		rows[start] = filterUp
	}
	for i := stride - 1; i > pixelSize; i-- {
		rows[i] -= rows[i-pixelSize]
	}
	rows[0] = filterSub
}

// subtract takes each byte of other from that of row, eight at a time.
func subtract(row, other []byte) {
	const signs = 0x8080808080808080
	other = other[:len(row)]
	i := 0
	for ; i+8 <= len(row); i += 8 {
		a := le.Uint64(row[i:])
		b := le.Uint64(other[i:])
		le.PutUint64(row[i:], ((a|signs)-(b&^signs))^((a^^b)&signs))
	}
	for ; i < len(row); i++ {
		row[i] -= other[i]
	}
}
