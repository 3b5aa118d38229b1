package mesh

import (
	"io"
	"sync"

	"github.com/uefs/uefs/internal/asset"
)

// A column is one field of each record of an array.
type column struct {
	records        *io.SectionReader
	stride, offset int
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// withBytes calls use with a range of data, which is valid only during the call.
func withBytes(data *io.SectionReader, offset int64, size int, use func([]byte) error) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	if cap(*buffer) < size {
		*buffer = make([]byte, size)
	}
	raw := (*buffer)[:size]
	if err := asset.ReadFull(data, raw, offset); err != nil {
		return err
	}
	return use(raw)
}

// A decoder fills items from fields that are stride bytes apart. It takes many at
// once, since a call for each would cost more than its work.
type decoder[Item any] func(items []Item, fields []byte, stride int)

func streamOf[Item any](c column, decode decoder[Item]) Stream[Item] {
	return func(first int, items []Item) error {
		return withBytes(c.records, int64(first)*int64(c.stride), len(items)*c.stride, func(raw []byte) error {
			decode(items, raw[min(c.offset, len(raw)):], c.stride)
			return nil
		})
	}
}

// oneByOne is a decoder for items of which there are few.
func oneByOne[Item any](decode func(field []byte) Item) decoder[Item] {
	return func(items []Item, fields []byte, stride int) {
		for i := range items {
			items[i] = decode(fields[i*stride:])
		}
	}
}
