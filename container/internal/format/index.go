package format

import (
	"sync/atomic"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/internal/diskfile"
)

// An Index is a table of names or hashes that stays on disk. The copy that was decrypted
// to open the container serves the first listing, and is then dropped.
type Index struct {
	File         *diskfile.File
	Offset, Size int64
	Cipher       block.Cipher

	kept atomic.Pointer[[]byte]
}

// Keep holds data for the next Read.
func (x *Index) Keep(data []byte) { x.kept.Store(&data) }

// Read returns the decrypted index.
func (x *Index) Read() ([]byte, error) {
	if kept := x.kept.Swap(nil); kept != nil {
		return *kept, nil
	}
	return x.read(x.Size)
}

// CheckKey returns fault.ErrWrongKey unless the index decrypts to something that
// starts with a mount point. It rejects a key without reading the rest.
func (x *Index) CheckKey() error {
	head, err := x.read(min(x.Size, 16))
	if err == nil && !startsWithPath(head, x.Size) {
		return fault.ErrWrongKey
	}
	return err
}

func (x *Index) read(size int64) ([]byte, error) {
	data, err := ReadTable(x.File, x.Offset, size)
	x.Cipher.Decrypt(data, 0)
	return data, err
}

// ReadTable reads a range whose size the file itself claims.
func ReadTable(file *diskfile.File, off, size int64) ([]byte, error) {
	if err := block.CheckRange(file, off, size); err != nil {
		return nil, err
	}
	if size > fault.MaxIndexSize {
		return nil, fault.Exceeds("the size of its index", size, fault.MaxIndexSize)
	}
	data := make([]byte, size)
	if err := block.ReadFull(file, data, off); err != nil {
		return nil, err
	}
	return data, nil
}

// ReadRecord fills p, a few bytes that lie within the index, through the cache.
func (x *Index) ReadRecord(r *block.Reader, p []byte, off int64) error {
	// Pages overlap, so that no record is ever cut in two.
	const pageSize, overlap = 32 << 10, 32
	start := off - off%(pageSize-overlap)
	length := int(min(pageSize, x.Size-start))
	page := block.Block{File: x.File, Offset: x.Offset + start, Stored: length, Size: length, Cipher: x.Cipher, Position: start}
	return r.ReadCached(page, p, int(off-start))
}
