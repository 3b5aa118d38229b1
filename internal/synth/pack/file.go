// Package pack writes IoStore containers and paks for tests, the sample game and
// benchmarks. Output is deterministic, and data is streamed to disk, so only the
// index is ever held in memory. It shares no code with the readers.
//
//	err := pack.IoStore{Method: "Zlib", Key: key}.Write("Paks/pakchunk0.utoc",
//		pack.File{Path: "Game/Content/Table.uasset", Data: data})
package pack

import (
	"cmp"
	"fmt"
	"iter"
)

const (
	defaultBlockSize  = 64 << 10
	defaultMountPoint = "../../../"
)

// A File is one entry of a container. Its content is Zeros, then Blocks, then
// Data; most files have only the last.
type File struct {
	// Path lies below the mount point. A chunk with no path has no index entry.
	Path string
	// Zeros counts leading zero bytes, in whole blocks. They take next to no time
	// or disk space unless they are encrypted and not compressed. Such a file
	// gets no stored hash.
	Zeros int64
	// Blocks are written as they are, each to a place of its own. All but the last
	// of a file must decode to the container's block size.
	Blocks []Block
	Data   []byte

	// Gap is a hole to leave on disk in front of the file.
	Gap int64
	// Chunk is the id in an IoStore container. If it is zero, it follows from Path
	// as the engine's would.
	Chunk ChunkID
	// Deleted makes the entry of a pak a delete record.
	Deleted bool
}

// A Block is some content, and the form that the container's method gives it.
type Block struct {
	Data       []byte
	Compressed []byte // nil to have the writer compress Data
}

func (f *File) size() int64 {
	size := f.Zeros + int64(len(f.Data))
	for _, b := range f.Blocks {
		size += int64(len(b.Data))
	}
	return size
}

func (f *File) check(blockSize int) error {
	if f.Zeros%int64(blockSize) != 0 {
		return fmt.Errorf("%s: its zeros do not fill whole blocks", f.Path)
	}
	for i, b := range f.Blocks {
		last := i == len(f.Blocks)-1 && len(f.Data) == 0
		if len(b.Data) == 0 || len(b.Data) > blockSize || len(b.Data) < blockSize && !last {
			return fmt.Errorf("%s: block %d has %d bytes, and the block size is %d", f.Path, i, len(b.Data), blockSize)
		}
	}
	return nil
}

// An encoder cuts files into blocks and compresses them.
type encoder struct {
	blockSize int
	compress  compressor // nil for no method
	scratch   []byte
	zeros     Block
}

func newEncoder(method string, blockSize int) *encoder {
	return &encoder{blockSize: cmp.Or(blockSize, defaultBlockSize), compress: newCompressor(method)}
}

// A piece is a block on its way to disk, valid until the next one.
type piece struct {
	content, stored []byte
	zeros           bool
}

func (e *encoder) pieces(f *File) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		if f.Zeros > 0 && e.zeros.Data == nil {
			e.zeros.Data = make([]byte, e.blockSize)
			e.zeros.Compressed = append([]byte(nil), e.encode(e.zeros).stored...)
		}
		for range f.Zeros / int64(e.blockSize) {
			if !yield(piece{e.zeros.Data, e.zeros.Compressed, true}) {
				return
			}
		}
		for _, b := range f.Blocks {
			if !yield(e.encode(b)) {
				return
			}
		}
		for rest := f.Data; len(rest) > 0; rest = rest[min(len(rest), e.blockSize):] {
			if !yield(e.encode(Block{Data: rest[:min(len(rest), e.blockSize)]})) {
				return
			}
		}
	}
}

func (e *encoder) encode(b Block) piece {
	switch {
	case e.compress == nil:
		return piece{content: b.Data, stored: b.Data}
	case b.Compressed != nil:
		return piece{content: b.Data, stored: b.Compressed}
	}
	e.scratch = e.compress(e.scratch[:0], b.Data)
	return piece{content: b.Data, stored: e.scratch}
}
