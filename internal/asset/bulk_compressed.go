package asset

import (
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/decompress"
	"github.com/uefs/uefs/oodle"
)

const (
	// namesMethod is the upper half of the tag of a payload that names its method.
	namesMethod = 0x22222222
	// oldBlockSize is meant where the block size is the tag again.
	oldBlockSize = 128 << 10
	// maxBulkBlocks and maxBulkRatio bound what a small payload may claim.
	maxBulkBlocks = 1 << 20
	maxBulkRatio  = 1 << 15
)

type blockDecoder func(dst, src []byte) error

var (
	bulkMethodNames = [...]string{1: "none", 2: "oodle", 3: "zlib", 4: "gzip", 5: "lz4"}
	bulkDecoders    = map[string]blockDecoder{
		"none": copyBlock, "oodle": oodle.Decompress, "zlib": decompress.Zlib, "gzip": decompress.Gzip,
		"lz4": decompress.LZ4, "zstd": decompress.Zstd,
	}
	errBlockLength = errors.New("its stored and raw sizes differ")
)

func copyBlock(dst, src []byte) error {
	if len(dst) != len(src) {
		return errBlockLength
	}
	copy(dst, src)
	return nil
}

// A compressedBulk serves a payload that is compressed in blocks of one size.
type compressedBulk struct {
	stored          *io.SectionReader
	decode          blockDecoder
	blockSize, size int64
	// starts has the position of each block in stored, and then the end of the last.
	starts []int64

	mu        sync.Mutex
	lastBlock int64
	lastData  []byte
}

func openCompressedBulk(stored *io.SectionReader) (*io.SectionReader, error) {
	const longestHeader = 128
	header := make([]byte, min(stored.Size(), longestHeader))
	if err := ReadFull(stored, header, 0); err != nil {
		return nil, err
	}
	c := NewCursor(header, nil)
	tag := c.U32()
	method := "zlib"
	hasMethod := c.U32() == namesMethod
	b := &compressedBulk{stored: stored, blockSize: c.I64(), lastBlock: -1}
	if hasMethod {
		method = readBulkMethod(&c)
	}
	c.Skip(8) // the stored total, which the blocks repeat
	b.size = c.I64()
	if b.blockSize == Tag {
		b.blockSize = oldBlockSize
	}
	if c.Err() != nil || tag != Tag || b.blockSize <= 0 || b.size < 0 {
		return nil, malformed("its compressed bulk data has no valid header")
	}
	if b.blockSize > decompress.MaxBlockSize || b.size/b.blockSize >= maxBulkBlocks || b.size/maxBulkRatio > stored.Size() {
		return nil, unsupported("its compressed bulk data claims %d bytes in blocks of %d, which is past the limits", b.size, b.blockSize)
	}
	b.decode = bulkDecoders[method]
	if b.decode == nil {
		return nil, unsupported("its bulk data is compressed with the unknown method %.40q", method)
	}
	if err := b.readBlockTable(int64(c.Pos())); err != nil {
		return nil, err
	}
	return io.NewSectionReader(b, 0, b.size), nil
}

func readBulkMethod(c *Cursor) string {
	switch number := int(c.U8()); {
	case number == 0:
		return strings.ToLower(c.FString())
	case number < len(bulkMethodNames):
		return bulkMethodNames[number]
	}
	return ""
}

func (b *compressedBulk) rawSize(block int64) int64 {
	return min(b.blockSize, b.size-block*b.blockSize)
}

func (b *compressedBulk) readBlockTable(at int64) error {
	const entrySize = 16
	blocks := (b.size + b.blockSize - 1) / b.blockSize
	next := at + blocks*entrySize
	if next > b.stored.Size() {
		return malformed("its compressed bulk data is cut short")
	}
	table := make([]byte, blocks*entrySize)
	if err := ReadFull(b.stored, table, at); err != nil {
		return err
	}
	c := NewCursor(table, nil)
	for block := range blocks {
		storedSize := c.I64()
		rawSize := c.I64()
		if rawSize != b.rawSize(block) || storedSize < 0 || storedSize > min(b.stored.Size()-next, 2*decompress.MaxBlockSize) {
			return malformed("block %d of its compressed bulk data has an impossible size", block)
		}
		b.starts = append(b.starts, next)
		next += storedSize
	}
	b.starts = append(b.starts, next)
	return nil
}

// ReadAt relies on the SectionReader around it to stay within the payload.
func (b *compressedBulk) ReadAt(p []byte, off int64) (done int, err error) {
	for done < len(p) {
		at := off + int64(done)
		data, err := b.block(at / b.blockSize)
		if err != nil {
			return done, err
		}
		done += copy(p[done:], data[at%b.blockSize:])
	}
	return done, nil
}

// block keeps the last one decoded, since reads are mostly small and in order.
func (b *compressedBulk) block(block int64) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if block == b.lastBlock {
		return b.lastData, nil
	}
	stored := make([]byte, b.starts[block+1]-b.starts[block])
	if err := ReadFull(b.stored, stored, b.starts[block]); err != nil {
		return nil, err
	}
	data := make([]byte, b.rawSize(block))
	if err := b.decode(data, stored); err != nil {
		return nil, malformed("block %d of its compressed bulk data does not decode: %v", block, err)
	}
	b.lastBlock, b.lastData = block, data
	return data, nil
}
