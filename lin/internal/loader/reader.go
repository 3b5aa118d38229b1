package loader

import (
	"encoding/binary"
	"fmt"

	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/upk"
	"github.com/uefs/uefs/lin/internal/wire"
)

// A frame is an export being read.
type frame struct {
	object *object
	linker *linker
	// end is the position past the export.
	end int
	// firstPiece is where its pieces start among the reader's.
	firstPiece int
	// run is the position of the byte at runStart.
	run int
}

func (f *frame) name() string { return f.linker.FullName(int(f.object.export)) }

func (f *frame) endsAt(position int) error {
	row := &f.linker.Exports[f.object.export]
	return fmt.Errorf("read as a %s, it ends after %d of its %d bytes", f.linker.ClassOf(int(f.object.export)).Text, position-int(row.Offset), row.Size)
}

// A reader turns reads into pieces. A read only moves the cursor: the piece is
// cut when something breaks the run.
type reader struct {
	frame
	// runStart is where the run began in the stream, and limit where the export
	// or the stream ends.
	runStart, limit int
	// pieces is a stack, as exports interrupt one another.
	pieces []replay.Piece
}

func (l *loader) position() int { return l.run + l.At - l.runStart }

// flush ends the run at the cursor.
func (l *loader) flush() {
	l.hold()
	size := l.At - l.runStart
	read := replay.Piece{Position: uint32(l.run), Address: uint32(l.Address() - size), Size: uint32(size)}
	l.pieces = replay.Extend(l.pieces, l.firstPiece, read)
	l.startRun(l.run + size)
}

func (l *loader) startRun(position int) {
	l.run, l.runStart, l.limit = position, l.At, min(len(l.Data), l.At+l.end-position)
}

// begin turns to an export, and returns the frame to resume.
func (l *loader) begin(o *object) frame {
	if l.object != nil {
		l.flush()
	}
	outer, row := l.frame, &o.linker.Exports[o.export]
	l.frame = frame{object: o, linker: o.linker, end: row.End(), firstPiece: len(l.pieces)}
	l.startRun(int(row.Offset))
	return outer
}

func (l *loader) resume(outer frame) {
	l.pieces, l.frame = l.pieces[:l.firstPiece], outer
	l.startRun(outer.run)
}

// seek skips ahead in the export, which takes nothing from the stream.
func (l *loader) seek(position int) {
	if l.flush(); position < l.run || position > l.end {
		l.fail("a lazy array at position %#x claims to end at %#x", l.run, position)
	}
	l.startRun(position)
}

// pass takes bytes from the stream that are not the export's next.
func (l *loader) pass(n int) []byte {
	if l.flush(); n > len(l.Data)-l.At {
		panic(stop{replay.ErrEnd})
	}
	l.At += n
	l.startRun(l.run)
	return l.Data[l.At-n : l.At]
}

// overrun explains a read of n bytes that passes the limit.
func (l *loader) overrun(n int64) {
	if int64(l.position())+n <= int64(l.end) {
		panic(stop{replay.ErrEnd})
	}
	export := int(l.object.export)
	l.fail("read as a %s, it runs past its %d bytes", l.linker.ClassOf(export).Text, l.linker.Exports[export].Size)
}

func (l *loader) skip(n int) {
	if n > l.limit-l.At {
		l.overrun(int64(n))
	}
	l.At += n
}

// skipItems is skip for a product that may be huge.
func (l *loader) skipItems(count, size int) {
	if n := int64(count) * int64(size); n > int64(l.limit-l.At) {
		l.overrun(n)
	}
	l.At += count * size
}

func (l *loader) u8() int {
	l.skip(1)
	return int(l.Data[l.At-1])
}

func (l *loader) u16() int {
	l.skip(2)
	return int(binary.LittleEndian.Uint16(l.Data[l.At-2:]))
}

func (l *loader) u32() uint32 {
	l.skip(4)
	return binary.LittleEndian.Uint32(l.Data[l.At-4:])
}

func (l *loader) compact() int {
	value, width := wire.Compact(l.Data[l.At:l.limit])
	if width == 0 {
		l.overrun(int64(l.limit - l.At + 1))
	}
	l.At += width
	return value
}

// count reads the length of an array.
func (l *loader) count() int { return l.checkCount(l.compact()) }

// count32 reads a count that has four bytes.
func (l *loader) count32() int { return l.checkCount(int(int32(l.u32()))) }

func (l *loader) checkCount(n int) int {
	if n < 0 {
		l.fail("it has an array of %d items", n)
	}
	return n
}

// array skips an array of items of one size.
func (l *loader) array(size int) { l.skipItems(l.count(), size) }

// arrays skips several, one for each size.
func (l *loader) arrays(sizes ...int) {
	for _, size := range sizes {
		l.array(size)
	}
}

func (l *loader) compacts(n int) {
	for range n {
		l.compact()
	}
}

// str skips a string, and returns its bytes as stored.
func (l *loader) str() (stored []byte, wide bool) {
	n := l.compact()
	start := l.At
	if n < 0 {
		l.skipItems(-n, 2)
	} else {
		l.skip(n)
	}
	return l.Data[start:l.At], n < 0
}

func (l *loader) strs() {
	for range l.count() {
		l.str()
	}
}

// key reads a name.
func (l *loader) key() string {
	i := l.compact()
	if i < 0 || i >= len(l.linker.Names) {
		l.fail("it refers to name %d of %d", i, len(l.linker.Names))
	}
	return l.linker.Names[i].Key
}

// skipName skips a name whose text does not matter. It is not checked, so that a
// field which is only thought to be a name cannot stop a replay.
func (l *loader) skipName() { l.compact() }

func (l *loader) names() { l.compacts(l.count()) }

// ref reads a reference and resolves it at once, which may read whole classes.
func (l *loader) ref() *object { return l.resolve(l.linker, upk.Ref(l.compact())) }

func (l *loader) refs() {
	for range l.count() {
		l.ref()
	}
}
