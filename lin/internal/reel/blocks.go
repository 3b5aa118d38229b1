// Package reel reads the outer layers of a .lin: the zlib blocks that join into
// a stream, the stream's prefix, and the table of the game's files.
package reel

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/uefs/uefs/internal/parallel"
)

// Limits. The console has 64 MiB of memory, and the game's blocks hold 16 KiB.
const (
	maxStream = 256 << 20
	maxBlock  = 16 << 20
	maxBlocks = 1 << 20
	// maxRatio is the most that deflate can shrink anything.
	maxRatio = 1032
)

const (
	blockHead = 8
	// Splinter Cell starts with four blocks of one number each.
	sizeBlocks        = 4
	pandoraSizeBlocks = 5
	// endMark closes every stream, and is never read.
	endMark = 0xB3
)

// Files that cannot be replayed at all.
var (
	ErrNotLin  = errors.New("not a Splinter Cell .lin: it does not start with zlib blocks that hold sizes; name a file from the disc's LMaps folder")
	ErrPandora = errors.New("this is a .lin of Splinter Cell: Pandora Tomorrow, which is not supported; only the first Splinter Cell is")

	errTooLarge = damaged("it passes the limit of %d MiB or %d blocks, which no .lin of the game comes near; copy it from the disc again", maxStream>>20, maxBlocks)
)

// ErrDamaged is the kind of a file that is cut short or does not inflate.
var ErrDamaged = errors.New("damaged")

type damage struct{ error }

func (damage) Is(target error) bool { return target == ErrDamaged }

func damaged(format string, args ...any) error { return damage{fmt.Errorf(format, args...)} }

// A block is one zlib stream of the file.
type block struct {
	// fileOffset and stored locate it on disk, past its head.
	fileOffset, stored int
	// offset and size locate its content in the stream.
	offset, size int
}

// A Reel is one .lin, inflated.
type Reel struct {
	// Data is the stream, as far as it could be inflated.
	Data []byte
	// Sizes are the leading blocks' numbers. The first is the stream's size,
	// which falls a few bytes short.
	Sizes []uint32
	// Damage says why Data is not the whole stream.
	Damage error
	blocks []block
}

// Declared is the offset from which the stream counts as consumed.
func (r *Reel) Declared() int { return int(r.Sizes[0]) }

// End is the offset past the last byte that the game may read.
func (r *Reel) End() int {
	if n := len(r.Data); r.Damage == nil && n > r.Declared() && r.Data[n-1] == endMark {
		return n - 1
	}
	return len(r.Data)
}

// Read inflates a file. Damage past the leading blocks is not an error, since
// what comes before it can be replayed.
func Read(file io.ReaderAt, size int64) (*Reel, error) {
	head := make([]byte, min(size, 4096))
	if _, err := file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	r := &Reel{}
	start, err := r.readSizes(head)
	if err != nil {
		return nil, err
	}
	if size > maxStream || r.Declared() > maxStream {
		return nil, errTooLarge
	}
	stored := make([]byte, size)
	if n, err := file.ReadAt(stored, 0); n < len(stored) {
		return nil, err
	}
	if r.Damage = r.findBlocks(stored, start); errors.Is(r.Damage, errTooLarge) {
		return nil, r.Damage
	}
	r.inflateBlocks(stored)
	switch whole := len(r.Data) > r.Declared() && r.Data[len(r.Data)-1] == endMark; {
	case whole:
		r.Damage = nil // what follows is padding, as a copy by sectors leaves
	case r.Damage == nil && len(r.Data) < r.Declared():
		r.Damage = damaged("the file is cut short: it inflates to %d bytes of %d", len(r.Data), r.Declared())
	}
	return r, nil
}

// readSizes returns the offset of the first block of the stream.
func (r *Reel) readSizes(head []byte) (at int, err error) {
	for len(head)-at >= blockHead && binary.LittleEndian.Uint32(head[at:]) == 4 {
		stored, number := int64(binary.LittleEndian.Uint32(head[at+4:])), make([]byte, 4)
		rest := head[at+blockHead:]
		if stored > int64(len(rest)) || inflate(number, rest[:stored]) != nil {
			break
		}
		r.Sizes = append(r.Sizes, binary.LittleEndian.Uint32(number))
		at += blockHead + int(stored)
	}
	switch n := len(r.Sizes); {
	case n == pandoraSizeBlocks:
		return 0, ErrPandora
	case n == 0 && len(head) < 20 && bytes.HasPrefix([]byte{4, 0, 0, 0}, head[:min(len(head), 4)]):
		return 0, damaged("the file is cut short: it has only %d bytes; copy it from the disc again", len(head))
	case n == 0 || n > sizeBlocks:
		return 0, ErrNotLin
	}
	return at, nil
}

// findBlocks checks every size before anything is allocated for it.
func (r *Reel) findBlocks(file []byte, at int) error {
	for offset := 0; at < len(file); {
		if len(file)-at < blockHead {
			return damaged("the file is cut short, in the block at file offset %#x", at)
		}
		size, stored := int64(binary.LittleEndian.Uint32(file[at:])), int64(binary.LittleEndian.Uint32(file[at+4:]))
		switch {
		case size > maxBlock || size > stored*maxRatio || stored == 0 || stored > 2*maxBlock:
			return damaged("the block at file offset %#x is damaged: it claims that %d bytes inflate to %d", at, stored, size)
		case stored > int64(len(file)-at-blockHead):
			return damaged("the file is cut short, in the block at file offset %#x", at)
		case offset+int(size) > maxStream || len(r.blocks) == maxBlocks:
			return errTooLarge
		}
		r.blocks = append(r.blocks, block{at + blockHead, int(stored), offset, int(size)})
		at, offset = at+blockHead+int(stored), offset+int(size)
	}
	return nil
}

// inflateBlocks keeps those before the first that is damaged.
func (r *Reel) inflateBlocks(file []byte) {
	if n := len(r.blocks); n > 0 {
		r.Data = make([]byte, r.blocks[n-1].offset+r.blocks[n-1].size)
	}
	failures := make([]error, len(r.blocks))
	parallel.For(len(r.blocks), func(i int) {
		b := r.blocks[i]
		failures[i] = inflate(r.Data[b.offset:][:b.size], file[b.fileOffset:][:b.stored])
	})
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		r.Damage = damaged("the block at file offset %#x is damaged: %w", r.blocks[i].fileOffset-blockHead, failures[i])
		r.Data, r.blocks = r.Data[:r.blocks[i].offset], r.blocks[:i]
	}
}

var inflaters sync.Pool

// inflate fills exactly dst, and checks the Adler-32.
func inflate(dst, src []byte) (err error) {
	z, reused := inflaters.Get().(io.ReadCloser)
	if reused {
		err = z.(zlib.Resetter).Reset(bytes.NewReader(src), nil)
	} else {
		z, err = zlib.NewReader(bytes.NewReader(src))
	}
	if err != nil {
		return err
	}
	defer inflaters.Put(z)
	if _, err := io.ReadFull(z, dst); err != nil {
		return err
	}
	var spare [1]byte
	switch _, err := io.ReadFull(z, spare[:]); {
	case err == nil:
		return errors.New("it inflates to more than it says")
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}
