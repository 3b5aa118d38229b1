// Package block turns the encrypted, compressed blocks of any container into
// the bytes of its files: by range, through a cache, and on several cores.
package block

import (
	"bytes"
	"errors"
	"io"

	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/oodle"
)

// A Block is a run of bytes on disk that decodes on its own. Equal blocks have
// equal content, so a block is its own key in the cache.
type Block struct {
	File   *diskfile.File
	Offset int64
	Stored int     // bytes on disk, less the cipher's padding
	Size   int     // bytes once decoded
	Method *Method // nil if it is stored as is
	Cipher Cipher
	// Position is the block's place in what was encrypted as one stream.
	Position int64
}

// A Layout tells where a container's files lie. Its methods do no I/O.
type Layout interface {
	// Block returns one block of a file, by its number in the file's Extent.
	Block(file int, number int64) (Block, error)
}

// An Extent is one file: a range of a space in which block n starts at
// n*BlockSize.
type Extent struct {
	Layout      Layout
	File        int
	Start, Size int64
	BlockSize   int64
	// Compressed is false if no block can be, so that nothing is worth decoding ahead.
	Compressed bool
}

// read fills p with the decoded bytes of b from off. near may be nil.
func (b *Block) read(p []byte, off int, near *neighbours) error {
	return b.readUpTo(p, off, b.Size, near)
}

// readUpTo is a read that may leave the block undecoded from end, which is at
// least where p ends. Damage past that goes unnoticed.
func (b *Block) readUpTo(p []byte, off, end int, near *neighbours) error {
	switch {
	case b.Method == nil:
		return b.readStored(p, int64(off))
	case len(p) == b.Size:
		return b.decompress(p, end, near)
	}
	whole := newBuffer(b.Size)
	defer whole.free()
	err := b.decompress(whole.data, end, near)
	if err == nil {
		copy(p, whole.data[off:])
	}
	return err
}

// readStored reads only the cipher blocks that hold the range.
func (b *Block) readStored(p []byte, off int64) error {
	start, end := off, b.Cipher.Padded(off+int64(len(p)))
	if b.Cipher.Key != nil {
		start &^= 15
	}
	if end-start == int64(len(p)) {
		return b.fetch(p, off)
	}
	wider := newBuffer(int(end - start))
	defer wider.free()
	err := b.fetch(wider.data, start)
	if err == nil {
		copy(p, wider.data[off-start:])
	}
	return err
}

func (b *Block) decompress(dst []byte, wanted int, near *neighbours) error {
	if b.Method.decode == nil {
		return fault.In(b.File.Name(), fault.Unsupported("compression method %q", b.Method.Name))
	}
	// No codec grows data this much, and many such blocks would make one read endless.
	if b.Stored > 2*b.Size+1024 {
		return fault.In(b.File.Name(), fault.Damaged("the block at offset %d takes %d bytes to store %d", b.Offset, b.Stored, b.Size))
	}
	padded := b.Cipher.Padded(int64(b.Stored))
	if err := CheckRange(b.File, b.Offset, padded); err != nil {
		return err
	}
	src := newBuffer(int(padded))
	defer src.free()
	if near != nil && near.fill(src.data, place{b.File, b.Offset}) {
		b.Cipher.Decrypt(src.data, b.Position)
	} else if err := b.fetch(src.data, 0); err != nil {
		return err
	}
	if err := b.Method.decodeStart(dst, src.data[:b.Stored], wanted); err != nil {
		return &DecodeError{block: *b, cause: err}
	}
	return nil
}

// fetch reads and decrypts the bytes on disk from off.
func (b *Block) fetch(p []byte, off int64) error {
	if err := ReadFull(b.File, p, b.Offset+off); err != nil {
		return err
	}
	b.Cipher.Decrypt(p, b.Position+off)
	return nil
}

// A DecodeError is a block that was read, but that its method rejects.
type DecodeError struct {
	block Block
	cause error
}

func (e *DecodeError) unsupported() bool { return errors.Is(e.cause, oodle.ErrUnsupported) }

func (e *DecodeError) problem() error {
	const what = "the %s block at offset %d does not decode"
	if e.unsupported() {
		return fault.New(fault.ErrUnsupported, what+": %v", e.block.Method.Name, e.block.Offset, e.cause)
	}
	return fault.Damaged(what+" (%v)", e.block.Method.Name, e.block.Offset, e.cause)
}

func (e *DecodeError) Error() string   { return fault.In(e.block.File.Name(), e.problem()).Error() }
func (e *DecodeError) Unwrap() []error { return []error{e.problem(), e.cause} }

// ReadFull fills p from a container's file.
func ReadFull(file *diskfile.File, p []byte, off int64) error {
	if err := CheckRange(file, off, int64(len(p))); err != nil {
		return err
	}
	_, err := file.ReadAt(p, off)
	return err
}

// CheckRange explains why a range is not in a file, if it is not.
func CheckRange(file *diskfile.File, off, size int64) error {
	if off >= 0 && size >= 0 && size <= file.Size() && off <= file.Size()-size {
		return nil
	}
	if err := CheckNotPointer(file); err != nil {
		return err
	}
	return fault.In(file.Name(), fault.Damaged("cut short: it has %d bytes, and %d are needed from offset %d", file.Size(), size, off))
}

// CheckNotPointer recognises the stub that Git leaves in place of a large file.
func CheckNotPointer(file *diskfile.File) error {
	const signature, longest = "version https://git-lfs", 1024
	if file.Size() > longest {
		return nil
	}
	head, err := io.ReadAll(io.NewSectionReader(file, 0, int64(len(signature))))
	if !bytes.Equal(head, []byte(signature)) {
		return err
	}
	return fault.In(file.Name(), fault.New(fault.ErrDamaged, "a Git LFS pointer stands in for the data; run `git lfs pull`"))
}
