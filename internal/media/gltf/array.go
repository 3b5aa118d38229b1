package gltf

import (
	"sync"

	"github.com/uefs/uefs/internal/media/mesh"
)

// batchItems is how many items are converted at a time.
const batchItems = 8 << 10

// A scratch lends batches of one type of item.
type scratch[Item any] struct{ pool sync.Pool }

func (s *scratch[Item]) get() *[batchItems]Item {
	if batch, found := s.pool.Get().(*[batchItems]Item); found {
		return batch
	}
	return new([batchItems]Item)
}

var (
	vectorScratch    scratch[mesh.Vector]
	tangentScratch   scratch[mesh.Tangent]
	uvScratch        scratch[[2]float32]
	colorScratch     scratch[[4]uint8]
	indexScratch     scratch[uint32]
	influenceScratch scratch[mesh.Influence]
)

// An array converts a stream's records as they are read.
type array[Item any] struct {
	source  mesh.Stream[Item]
	scratch *scratch[Item]
	// A record is itemsPerRecord items of the source, and recordSize bytes of the file.
	itemsPerRecord, recordSize int
	// encode writes whole records. It may change the items.
	encode func(records []byte, items []Item)
}

// ReadAt relies on the file around it to stay within the array.
func (a *array[Item]) ReadAt(p []byte, off int64) (int, error) {
	batch := a.scratch.get()
	defer a.scratch.pool.Put(batch)
	done := 0
	for done < len(p) {
		first := int((off + int64(done)) / int64(a.recordSize))
		skipped := int((off + int64(done)) % int64(a.recordSize))
		count := min((len(p)-done)/a.recordSize, batchItems/a.itemsPerRecord)
		records := p[done:][:count*a.recordSize]
		isPartial := skipped > 0 || count == 0
		if isPartial {
			count = 1
			records = make([]byte, a.recordSize)
		}
		items := batch[:count*a.itemsPerRecord]
		if err := a.source(first, items); err != nil {
			return done, err
		}
		a.encode(records, items)
		if isPartial {
			done += copy(p[done:], records[skipped:])
		} else {
			done += len(records)
		}
	}
	return done, nil
}

// addArray appends the array that an accessor describes, and returns the accessor's number.
func addArray[Item any](b *builder, a accessor, target int, records array[Item]) int {
	records.itemsPerRecord = max(records.itemsPerRecord, 1)
	a.BufferView = new(b.addView(&records, bufferView{ByteLength: int64(a.Count) * int64(records.recordSize), Target: target}))
	return b.addAccessor(a)
}
