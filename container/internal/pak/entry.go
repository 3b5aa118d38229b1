package pak

import (
	"encoding/binary"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
)

// storedBlockSize cuts an uncompressed file into pieces for several cores.
const storedBlockSize = 256 << 10

// An entry is a file, in 40 bytes.
type entry struct {
	offset, stored, size int64 // offset is that of the header
	blockSize            uint32
	// blocks is the file's first span or, with isLone, its one block's length.
	blocks uint32
	// extra is the record's hashAt or, in counter mode, the number of its IV.
	extra  uint32
	method uint8 // 0, or one more than its place in Archive.methods
	state  uint8
}

const (
	isEncrypted = 1 << iota
	isLone      // one block, right after the header
	hasBounds   // the index says where each block starts, whatever the header's length
	hasBadBlocks
	hasBadMethod
)

func (e *entry) is(state uint8) bool { return e.state&state != 0 }

// A span is a block's distance from its entry's header, above its length.
type span uint64

const (
	spanLengthBits = 27
	maxSpanLength  = 1<<spanLengthBits - 1
	maxSpanStart   = 1<<(64-spanLengthBits) - 1
)

func (s span) start() int64 { return int64(s >> spanLengthBits) }

// add appends a file. What is wrong with its blocks fails only reads of it.
func (a *Archive) add(r *record) error {
	switch {
	case len(a.entries) == fault.MaxFiles:
		return fault.Exceeds("the number of files", fault.MaxFiles+1, fault.MaxFiles)
	case r.size < 0 || r.stored < 0 || r.stored > maxSpanStart || r.offset < 0 || r.offset > 1<<60:
		return fault.Damaged("its index gives a file an impossible size or offset")
	case r.size > fault.MaxFileSize:
		return fault.Exceeds("the size of a file", r.size, fault.MaxFileSize)
	}
	e := entry{offset: r.offset, stored: r.stored, size: r.size, blockSize: storedBlockSize, extra: uint32(r.hashAt)}
	if r.flags&flagEncrypted != 0 && r.size > 0 {
		e.state, a.dataEncrypted = isEncrypted, true
	}
	if a.footer.isCounter {
		e.extra = uint32(len(a.ivs) / block.IVSize)
		a.ivs = append(a.ivs, r.iv...)
	}
	if r.method != 0 && r.size > 0 {
		a.spanBudget -= r.blocks - 1
		if a.spanBudget < 0 {
			return fault.Damaged("its entries list more blocks than its index can hold")
		}
		e.method = a.methodNumber(r.method)
		if e.method == 0 {
			e.state |= hasBadMethod
		} else if !a.addBlocks(&e, r) {
			e.state |= hasBadBlocks
		}
	}
	a.entries = append(a.entries, e)
	return nil
}

// addBlocks reports whether the record's blocks fit its size.
func (a *Archive) addBlocks(e *entry, r *record) bool {
	blockSize := int64(r.blockSize)
	if r.blocks == 1 {
		blockSize = r.size
	}
	if blockSize == 0 || blockSize > fault.MaxBlockSize || r.blocks != (r.size+blockSize-1)/blockSize {
		return false
	}
	e.blockSize, e.blocks = uint32(blockSize), uint32(len(a.spans))
	if r.bounds != nil {
		e.state |= hasBounds
	}
	header := a.footer.headerSize(true, r.blocks)
	for i, next := int64(0), header; i < r.blocks; i++ {
		start, length := a.blockBounds(r, i, next)
		if start < 0 || start > maxSpanStart || length < 0 || length > maxSpanLength {
			return false
		}
		if r.blocks == 1 && start == header {
			e.state, e.blocks = e.state|isLone, uint32(length)
			break
		}
		a.spans = append(a.spans, span(start)<<spanLengthBits|span(length))
		next = start + length
		if e.is(isEncrypted) {
			next = start + block.Up16(length)
		}
	}
	return true
}

// blockBounds counts from the header. Unless the record says otherwise, a block
// starts at next.
func (a *Archive) blockBounds(r *record, i, next int64) (start, length int64) {
	switch {
	case r.lengths != nil:
		return next, int64(binary.LittleEndian.Uint32(r.lengths[4*i:]))
	case r.bounds == nil:
		return next, r.stored
	}
	bounds := r.bounds[blockRecordSize*i:]
	start = int64(binary.LittleEndian.Uint64(bounds))
	length = int64(binary.LittleEndian.Uint64(bounds[8:])) - start
	if a.footer.version < versionRelativeBlocks {
		start -= r.offset
	}
	return start, length
}

// standardHeaderSize is the length of a file's data header in the engine's layout.
func (a *Archive) standardHeaderSize(e *entry) int64 {
	blockSize := int64(e.blockSize)
	return a.footer.headerSize(e.method != 0, (e.size+blockSize-1)/blockSize)
}

// shift is how far a game's own headers move the places that were worked out
// from the standard length.
func (a *Archive) shift(e *entry) int64 {
	if e.is(hasBounds) {
		return 0
	}
	return a.headerLayout(e).extra
}

// dataOffset is where the stored bytes start in the pak.
func (a *Archive) dataOffset(e *entry) int64 {
	if e.is(hasBounds) && !e.is(isLone|hasBadBlocks) {
		return e.offset + a.spans[e.blocks].start()
	}
	return e.offset + a.standardHeaderSize(e) + a.shift(e)
}

// Extent implements format.Archive.
func (a *Archive) Extent(file int) (block.Extent, error) {
	e := &a.entries[file]
	switch {
	case e.is(hasBadMethod):
		return block.Extent{}, fault.Damaged("a file uses a compression method that the footer does not name")
	case e.is(hasBadBlocks):
		return block.Extent{}, fault.Damaged("a file's blocks do not fit its size, or pass the limit of %d MiB each", fault.MaxBlockSize>>20)
	}
	return block.Extent{Layout: a, File: file, Size: e.size, BlockSize: int64(e.blockSize), Compressed: e.method != 0}, nil
}

// Block implements block.Layout.
func (a *Archive) Block(file int, number int64) (block.Block, error) {
	e := &a.entries[file]
	data, from := a.dataOffset(e), number*int64(e.blockSize)
	b := block.Block{File: a.file, Size: int(min(int64(e.blockSize), e.size-from))}
	switch {
	case e.method == 0:
		b.Offset, b.Stored = data+from, b.Size
	case e.is(isLone):
		b.Offset, b.Stored = data, int(e.blocks)
	default:
		s := a.spans[int64(e.blocks)+number]
		b.Offset, b.Stored = e.offset+s.start()+a.shift(e), int(s&maxSpanLength)
	}
	if e.method != 0 {
		b.Method = a.methods[e.method-1].Method
	}
	if !e.is(isEncrypted) {
		return b, nil
	}
	b.Cipher.Key = a.Key
	if a.footer.isCounter {
		b.Cipher.IV, b.Position = (*[block.IVSize]byte)(a.ivs[int(e.extra)*block.IVSize:]), b.Offset-data
	}
	return b, a.Locked
}
