package reel

import (
	"fmt"
	"io"
	"sort"
	"sync/atomic"

	"github.com/uefs/uefs/internal/recent"
)

// cacheBytes leaves room for the largest block in each of the cache's halves.
const cacheBytes = 2 * maxBlock

// A Cache holds inflated blocks for any number of Readers.
type Cache struct {
	blocks  *recent.Cache[[]byte]
	readers atomic.Uint64
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{blocks: recent.New[[]byte](cacheBytes)} }

// A Reader gives a stream's bytes from the file again, so that a whole disc
// need not stay in memory. It is safe for concurrent use.
type Reader struct {
	name   string
	file   io.ReaderAt
	blocks []block
	cache  *Cache
	key    uint64
}

// Reader returns a reader of the file that r came from. It keeps none of Data.
func (r *Reel) Reader(name string, file io.ReaderAt, cache *Cache) *Reader {
	return &Reader{name, file, r.blocks, cache, cache.readers.Add(1) * maxBlocks}
}

// From returns the stream's bytes from an offset to the end of their block.
func (r *Reader) From(offset int) ([]byte, error) {
	i := sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].offset+r.blocks[i].size > offset })
	if i == len(r.blocks) {
		return nil, fmt.Errorf("%s: %w", r.name, io.ErrUnexpectedEOF)
	}
	b := r.blocks[i]
	data, found := r.cache.blocks.Get(r.key + uint64(i))
	if !found {
		stored := make([]byte, b.stored)
		if n, err := r.file.ReadAt(stored, int64(b.fileOffset)); n < len(stored) {
			return nil, err
		}
		data = make([]byte, b.size)
		if err := inflate(data, stored); err != nil {
			return nil, fmt.Errorf("%s: the block at file offset %#x no longer inflates: %w; check the disk", r.name, b.fileOffset-blockHead, err)
		}
		r.cache.blocks.Put(r.key+uint64(i), data, b.size)
	}
	return data[offset-b.offset:], nil
}
