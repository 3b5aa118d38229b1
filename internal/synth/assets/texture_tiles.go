package assets

import (
	"image"
)

// Tiles are the pixels of a virtual texture. Each mip has a chunk of its own.
type Tiles struct {
	Size, Border int
	// Codec is 4 for plain blocks and 5 for zlib, which only UE4 has.
	Codec uint8
	// Mips holds each mip's tiles as stored, by column and row. One left out is a hole.
	Mips []map[image.Point][]byte
	// SecondLayer, if set, is stored with every tile.
	SecondLayer []byte
}

// chunkHeaderSize is the room that a chunk has before its tiles.
const chunkHeaderSize = 4

// byAddress lists a mip's tiles in the order of their interleaved coordinates.
func (t *Tiles) byAddress(mip int) (tiles [][]byte) {
	for at, tile := range t.Mips[mip] {
		address := 0
		for i := range 16 {
			address |= at.X>>i&1<<(2*i) | at.Y>>i&1<<(2*i+1)
		}
		tiles = append(tiles, make([][]byte, max(0, address+1-len(tiles)))...)
		tiles[address] = tile
	}
	return tiles
}

// layersOf returns each layer of a tile, which are all empty for a hole.
func (t *Tiles) layersOf(tile []byte) [][]byte {
	switch {
	case t.SecondLayer == nil:
		return [][]byte{tile}
	case tile == nil:
		return [][]byte{nil, nil}
	}
	return [][]byte{tile, t.SecondLayer}
}

func (t *Tiles) chunks() (chunks [][]byte) {
	for mip := range t.Mips {
		chunk := make([]byte, chunkHeaderSize)
		for _, tile := range t.byAddress(mip) {
			for _, layer := range t.layersOf(tile) {
				chunk = append(chunk, layer...)
			}
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

func (b *buffer) table(items ...int) {
	b.count(len(items))
	for _, item := range items {
		b.count(item)
	}
}

func (t Texture) writeTiles(w *writer) {
	tiles := t.Tiles
	layers := len(tiles.layersOf(nil))
	w.u32(1) // cooked
	w.count(layers)
	w.u64(1<<32 | 1) // UDIM blocks
	w.count(tiles.Size)
	w.count(tiles.Border)
	if w.Release >= 500 {
		size := len(tiles.Mips[0][image.Point{}])
		w.table([]int{size, size + len(tiles.SecondLayer)}[:layers]...)
	}
	w.count(len(tiles.Mips))
	w.count(t.Width)
	w.count(t.Height)
	if w.Release >= 500 {
		t.writeRuns(w)
		w.zeros(3 * 4) // no list of tiles
	} else {
		tiles.writeList(w)
	}
	for range layers {
		w.string(t.Format)
	}
	if w.Release >= 500 {
		w.zeros(16 * layers) // fallback colours
	}
	chunks := tiles.chunks()
	w.count(len(chunks))
	for i, chunk := range chunks {
		if w.Release >= 500 {
			w.zeros(20) // hash
		}
		w.count(len(chunk))
		w.count(chunkHeaderSize)
		for range layers {
			w.u8(tiles.Codec)
			w.zeros(2 + 2*int(bit(w.Release >= 427)))
		}
		t.writeBulk(w, chunks, i)
	}
}

func (t Texture) writeRuns(w *writer) {
	var chunks, offsets []int
	for mip := range t.Tiles.Mips {
		chunks = append(chunks, mip)
		offsets = append(offsets, chunkHeaderSize)
	}
	w.table(chunks...)
	w.table(offsets...)
	w.count(len(t.Tiles.Mips))
	for mip := range t.Tiles.Mips {
		// A hole at the end closes the last run.
		tiles := append(t.Tiles.byAddress(mip), nil)
		var addresses, starts []int
		stored := 0
		for address, tile := range tiles {
			start := -1
			if tile != nil {
				start = stored
				stored++
			}
			if address == 0 || (tile == nil) != (tiles[address-1] == nil) {
				addresses = append(addresses, address)
				starts = append(starts, start)
			}
		}
		w.count((t.Width>>mip + t.Tiles.Size - 1) / t.Tiles.Size)
		w.count((t.Height>>mip + t.Tiles.Size - 1) / t.Tiles.Size)
		w.count(len(tiles))
		w.table(addresses...)
		w.table(starts...)
	}
}

func (t *Tiles) writeList(w *writer) {
	firsts := []int{0}
	var offsets []int
	for mip := range t.Mips {
		offset := chunkHeaderSize
		for _, tile := range t.byAddress(mip) {
			for _, layer := range t.layersOf(tile) {
				offsets = append(offsets, offset)
				offset += len(layer)
			}
		}
		firsts = append(firsts, len(offsets))
	}
	w.table(firsts...) // of each chunk
	w.table(firsts...) // of each mip
	w.table(offsets...)
}
