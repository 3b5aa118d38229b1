package texture

import (
	"errors"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// Limits on a virtual texture.
const (
	maxVirtualSide = 1 << 18
	maxLayers      = 8
	minTileSize    = 16
	maxTileSize    = 1024
	maxChunks      = 4096
	// maxTiles bounds the tiles of a mip, and the length of each table.
	maxTiles = 1 << 22
)

var errTileTables = errors.New("the tables of its tiles are impossible")

// A virtualLayout is one of the forms that a virtual texture has had.
type virtualLayout uint8

const (
	virtual423 virtualLayout = iota
	virtual427               // a codec's offset has 32 bits
	virtual500               // tiles are listed in runs, and chunks have a hash
)

// A virtualTexture describes the tiles of the first layer.
type virtualTexture struct {
	format                  string
	width, height, mipCount int
	layers                  int
	tileSize, border        int
	chunks                  []chunk

	// From 5.0 on tiles have one size, so these locate them.
	layerEnds, chunkOfMip, offsetOfMip []uint32
	runsOfMip                          []tileRuns

	// Where tileOffsets is not empty, it lists every layer of every tile.
	firstOfChunk, firstOfMip, tileOffsets []uint32
}

// tileRuns lists the runs of tiles with consecutive addresses that one mip stores.
type tileRuns struct {
	across, down      int
	addresses, starts []uint32
}

type chunk struct {
	codec uint8
	bulk  asset.Bulk
}

// virtualTexture takes the layout that arrives at the end of the entry.
func (r *entryReader) virtualTexture(end int64) (v *virtualTexture) {
	if r.Err() != nil {
		return nil
	}
	start := r.Pos()
	candidates := []virtualLayout{virtual427, virtual423, virtual500}
	if r.layout == since500 {
		candidates = []virtualLayout{virtual427, virtual500}
	}
	for _, l := range candidates {
		r.Restart(start)
		v = r.virtualTextureIn(l)
		if r.Err() == nil && r.Pos() == end {
			break
		}
	}
	return v
}

func (r *entryReader) virtualTextureIn(l virtualLayout) *virtualTexture {
	v := &virtualTexture{}
	r.Bool32() // cooked
	v.layers = int(r.I32())
	r.Skip(8) // the UDIM blocks each way, which the dimensions cover
	v.tileSize = int(r.I32())
	v.border = int(r.I32())
	if l == virtual500 {
		v.layerEnds = r.table()
	}
	v.mipCount = int(r.I32())
	v.width = int(r.I32())
	v.height = int(r.I32())
	if !v.isPlausible() {
		r.Fail(errDimensions)
		return nil
	}
	if l == virtual500 {
		v.chunkOfMip = r.table()
		v.offsetOfMip = r.table()
		v.runsOfMip = r.tileRuns()
	}
	v.firstOfChunk = r.table()
	v.firstOfMip = r.table()
	v.tileOffsets = r.table()
	v.format = r.FString()
	for range v.layers - 1 {
		r.FString()
	}
	if l == virtual500 {
		r.Skip(16 * int64(v.layers)) // fallback colours
	}
	v.chunks = r.chunks(l, v.layers)
	if !v.hasWholeTables() {
		r.Fail(errTileTables)
	}
	return v
}

func (v *virtualTexture) isPlausible() bool {
	within := func(n, least, most int) bool { return least <= n && n <= most }
	return within(v.layers, 1, maxLayers) && within(v.mipCount, 1, maxMips) &&
		within(v.tileSize, minTileSize, maxTileSize) && within(v.border, 0, v.tileSize) &&
		within(v.width, 1, maxVirtualSide) && within(v.height, 1, maxVirtualSide)
}

// hasWholeTables reports whether every mip and chunk can be looked up.
func (v *virtualTexture) hasWholeTables() bool {
	if v.listsEveryTile() {
		return len(v.firstOfMip) >= v.mipCount && slices.IsSorted(v.firstOfMip) &&
			len(v.chunks) > 0 && len(v.firstOfChunk) >= len(v.chunks) && v.firstOfChunk[0] == 0 && slices.IsSorted(v.firstOfChunk)
	}
	if len(v.layerEnds) != v.layers || min(len(v.chunkOfMip), len(v.offsetOfMip), len(v.runsOfMip)) < v.mipCount {
		return false
	}
	return int64(slices.Max(v.chunkOfMip[:v.mipCount])) < int64(len(v.chunks))
}

func (v *virtualTexture) listsEveryTile() bool { return len(v.tileOffsets) > 0 }

func (v *virtualTexture) sizeOf(mip int) (width, height int) {
	return max(1, v.width>>mip), max(1, v.height>>mip)
}

func (r *entryReader) boundedCount(itemSize, most int) int {
	count := r.Count(itemSize)
	if count > most {
		r.Fail(errTileTables)
		return 0
	}
	return count
}

func (r *entryReader) table() []uint32 {
	table := make([]uint32, r.boundedCount(4, maxTiles))
	for i := range table {
		table[i] = r.U32()
	}
	return table
}

func (r *entryReader) tileRuns() []tileRuns {
	mips := make([]tileRuns, r.boundedCount(20, maxMips))
	for i := range mips {
		runs := &mips[i]
		runs.across = int(r.I32())
		runs.down = int(r.I32())
		r.Skip(4) // the limit of addresses
		runs.addresses = r.table()
		runs.starts = r.table()
		if len(runs.addresses) != len(runs.starts) || !slices.IsSorted(runs.addresses) {
			r.Fail(errTileTables)
		}
	}
	return mips
}

func (r *entryReader) chunks(l virtualLayout, layers int) []chunk {
	const hashSize = 20
	codecOffsetSize := int64(4)
	if l == virtual423 {
		codecOffsetSize = 2
	}
	chunks := make([]chunk, r.boundedCount(8, maxChunks))
	for i := range chunks {
		if l == virtual500 {
			r.Skip(hashSize)
		}
		r.Skip(8) // the sizes of the chunk and of its codecs' header
		chunks[i].codec = r.U8()
		r.Skip(int64(layers)*(1+codecOffsetSize) - 1)
		chunks[i].bulk = r.Bulk()
	}
	return chunks
}
