package asset

import (
	"io"
	"slices"
	"sync"
)

// firstRead covers most headers. A second read may decode a block over again,
// which costs far more than copying bytes that turn out not to be needed.
const firstRead = 8 << 10

// A head is the start of a file, read on demand into reusable memory. Nothing
// that outlives release may point into data.
type head struct {
	file *io.SectionReader
	data []byte
}

var heads = sync.Pool{New: func() any { return &head{data: make([]byte, 0, firstRead)} }}

func readHead(file *io.SectionReader) (*head, error) {
	h := heads.Get().(*head)
	h.file, h.data = file, h.data[:0]
	if err := h.extend(min(file.Size(), firstRead)); err != nil {
		h.release()
		return nil, err
	}
	return h, nil
}

func (h *head) release() {
	const worthKeeping = 1 << 20
	if h.file = nil; cap(h.data) <= worthKeeping {
		heads.Put(h)
	}
}

// extend makes sure that data has the file's first size bytes.
func (h *head) extend(size int64) error {
	have := len(h.data)
	switch {
	case size <= int64(have):
		return nil
	case size > h.file.Size():
		return malformed("its header needs %d bytes and the file has %d, so it is cut short or damaged", size, h.file.Size())
	case size > MaxHeaderSize:
		return unsupported("its header of %d bytes is past the limit of %d", size, MaxHeaderSize)
	}
	data := slices.Grow(h.data, int(size)-have)[:size]
	if err := ReadFull(h.file, data[have:], int64(have)); err != nil {
		return err
	}
	h.data = data
	return nil
}

// u32 and u64 give 0 past the bytes read so far.
func (h *head) u32(at int64) int64 {
	if at+4 > int64(len(h.data)) {
		return 0
	}
	return int64(le.Uint32(h.data[at:]))
}

func (h *head) u64(at int64) uint64 { return uint64(h.u32(at)) | uint64(h.u32(at+4))<<32 }
