package gltf

import (
	"math"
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

func putFloat(b []byte, f float32) { le.PutUint32(b, math.Float32bits(f)) }

func putVector(b []byte, v mesh.Vector) {
	_ = b[11]
	putFloat(b, v[0])
	putFloat(b[4:], v[1])
	putFloat(b[8:], v[2])
}

// finite replaces what glTF cannot hold, and real files do, with 0.
func finite(f float32) float32 {
	const exponentBits = 0x7F800000
	if math.Float32bits(f)&exponentBits == exponentBits {
		return 0
	}
	return f
}

const metresPerUnit = 0.01

// toMetres converts a position or a movement.
func toMetres(v mesh.Vector) mesh.Vector {
	return mesh.Vector{finite(v[0]) * metresPerUnit, finite(v[2]) * metresPerUnit, finite(v[1]) * metresPerUnit}
}

// toUnit converts a direction. One of no length becomes the fallback, as glTF demands.
func toUnit(v, fallback mesh.Vector) mesh.Vector {
	squared := v[0]*v[0] + v[1]*v[1] + v[2]*v[2]
	if squared == 0 {
		return fallback
	}
	scale := 1 / float32(math.Sqrt(float64(squared)))
	return mesh.Vector{v[0] * scale, v[2] * scale, v[1] * scale}
}

// A box bounds the points that it has been given.
type box struct{ least, most corner }

func (b *box) reset(v mesh.Vector) {
	b.least = v
	b.most = v
}

func (b *box) include(v mesh.Vector) {
	for axis, number := range v {
		if number < b.least[axis] {
			b.least[axis] = number
		}
		if number > b.most[axis] {
			b.most[axis] = number
		}
	}
}
