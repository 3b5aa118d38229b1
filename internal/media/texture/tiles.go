package texture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"sort"
	"sync/atomic"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/decompress"
	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/pixel"
	"github.com/uefs/uefs/internal/recent"
)

// The codecs of a chunk. Those before codecPlain store nothing, and mean one colour.
const (
	codecClear = iota
	codecBlack
	codecWhite
	codecFlatNormal
	codecPlain
	codecZlib
	codecCrunch
)

// Holes and flat colours take no bytes, so a mip may have freePixels, and beyond
// those pixelsPerByte for each byte of its chunks.
const (
	freePixels    = 1 << 26
	pixelsPerByte = 1 << 10
)

var (
	errCrunch      = errors.New("its tiles are compressed with Crunch, which is not supported")
	errTileOutside = errors.New("a tile lies outside its chunk, so the file is damaged or from another build")
	errTooSparse   = errors.New("it claims far more pixels than its tiles can hold")
)

// inflatedTiles saves inflating a tile again for each band that crosses it.
var inflatedTiles = recent.New[[]byte](32 << 20)

var lastTiledID atomic.Uint64

// A tiledMip is one mip of a virtual texture.
type tiledMip struct {
	*virtualTexture
	id     uint64
	mip    int
	format *pixel.Format
	// data holds the chunks that the mip uses, from firstChunk on.
	data       []*io.SectionReader
	firstChunk int
}

// A tile is where the first layer of a tile is stored. A hole has codecClear.
type tile struct {
	codec        uint8
	data         *io.SectionReader
	offset, size int64
}

func (v *virtualTexture) open(job *asset.Job, p *asset.Package, format *pixel.Format, mip int) (*picture.Picture, error) {
	first, last := v.chunksOf(mip)
	m := &tiledMip{virtualTexture: v, id: lastTiledID.Add(1), mip: mip, format: format, firstChunk: first}
	var stored int64
	for _, c := range v.chunks[first : last+1] {
		switch {
		case c.codec == codecCrunch:
			return nil, errCrunch
		case c.codec > codecCrunch:
			return nil, fmt.Errorf("its tiles have the unknown codec %d", c.codec)
		case c.codec >= codecPlain && c.bulk.IsEmpty():
			return nil, errEmptyMips
		}
		data, err := job.OpenBulk(p, c.bulk)
		if err != nil {
			return nil, err
		}
		m.data = append(m.data, data)
		stored += c.bulk.StoredSize
	}
	width, height := v.sizeOf(mip)
	if int64(width)*int64(height) > freePixels+pixelsPerByte*stored {
		return nil, errTooSparse
	}
	if err := m.checkTiles((width+v.tileSize-1)/v.tileSize, (height+v.tileSize-1)/v.tileSize); err != nil {
		return nil, err
	}
	return &picture.Picture{Width: width, Height: height, Layout: format.Layout, BlockHeight: format.BlockHeight, Decode: m.decode}, nil
}

// lastAtMost returns the place of the last item of a sorted table that is not
// above a value, or -1.
func lastAtMost(table []uint32, value int64) int {
	return sort.Search(len(table), func(i int) bool { return int64(table[i]) > value }) - 1
}

func (v *virtualTexture) chunkOf(index int64) int {
	return lastAtMost(v.firstOfChunk[:len(v.chunks)], index)
}

// indexesOf returns the range of tileOffsets that is a mip's.
func (v *virtualTexture) indexesOf(mip int) (start, end int64) {
	end = int64(len(v.tileOffsets))
	if mip+1 < len(v.firstOfMip) {
		end = min(end, int64(v.firstOfMip[mip+1]))
	}
	return int64(v.firstOfMip[mip]), end
}

func (v *virtualTexture) chunksOf(mip int) (first, last int) {
	if !v.listsEveryTile() {
		return int(v.chunkOfMip[mip]), int(v.chunkOfMip[mip])
	}
	start, end := v.indexesOf(mip)
	return v.chunkOf(start), v.chunkOf(max(start, end-1))
}

func (m *tiledMip) storedSide() int { return m.tileSize + 2*m.border }

func (m *tiledMip) plainSize() int64 { return m.format.SurfaceSize(m.storedSide(), m.storedSide()) }

func (m *tiledMip) checkTiles(across, down int) error {
	if int64(across)*int64(down) > maxTiles {
		return errTileTables
	}
	if !m.listsEveryTile() && (m.runsOfMip[m.mip].across < across || m.runsOfMip[m.mip].down < down) {
		return errTileTables
	}
	for i := range across * down {
		t := m.locate(i%across, i/across)
		switch {
		case t.codec < codecPlain:
		case t.size < 0 || t.offset < 0 || t.offset > t.data.Size()-t.size || t.size > 2*m.plainSize():
			return errTileOutside
		case t.codec == codecPlain && t.size != m.plainSize():
			return fmt.Errorf("a tile has %d bytes, not %d", t.size, m.plainSize())
		}
	}
	return nil
}

// addressOf interleaves the bits of a tile's column and row.
func addressOf(x, y int) (address int64) {
	for bit := 0; (x|y)>>bit != 0; bit++ {
		address |= int64(x>>bit&1|y>>bit&1<<1) << (2 * bit)
	}
	return address
}

func (m *tiledMip) locate(x, y int) tile {
	if m.listsEveryTile() {
		return m.locateInList(addressOf(x, y))
	}
	return m.locateInRuns(addressOf(x, y))
}

func (m *tiledMip) locateInRuns(address int64) tile {
	runs := &m.runsOfMip[m.mip]
	run := lastAtMost(runs.addresses, address)
	if run < 0 || runs.starts[run] == math.MaxUint32 {
		return tile{}
	}
	place := int64(runs.starts[run]) + address - int64(runs.addresses[run])
	offset := int64(m.offsetOfMip[m.mip]) + place*int64(m.layerEnds[m.layers-1])
	return tile{codec: m.chunks[m.firstChunk].codec, data: m.data[0], offset: offset, size: int64(m.layerEnds[0])}
}

func (m *tiledMip) locateInList(address int64) tile {
	start, end := m.indexesOf(m.mip)
	index := start + address*int64(m.layers)
	if index >= end {
		return tile{}
	}
	chunk := m.chunkOf(index)
	t := tile{codec: m.chunks[chunk].codec, data: m.data[chunk-m.firstChunk], offset: int64(m.tileOffsets[index])}
	t.size = t.data.Size() - t.offset
	if index+1 < int64(len(m.tileOffsets)) && m.chunkOf(index+1) == chunk {
		t.size = int64(m.tileOffsets[index+1]) - t.offset
	}
	if t.size == 0 && t.codec >= codecPlain {
		return tile{}
	}
	return t
}

func (m *tiledMip) decode(dst []byte, stride int, area image.Rectangle) error {
	for y := area.Min.Y / m.tileSize; y*m.tileSize < area.Max.Y; y++ {
		for x := area.Min.X / m.tileSize; x*m.tileSize < area.Max.X; x++ {
			bounds := image.Rect(x*m.tileSize, y*m.tileSize, (x+1)*m.tileSize, (y+1)*m.tileSize)
			part := area.Intersect(bounds)
			corner := dst[(part.Min.Y-area.Min.Y)*stride+(part.Min.X-area.Min.X)*m.format.Layout.Size():]
			if err := m.decodeTile(corner, stride, x, y, part.Sub(bounds.Min)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *tiledMip) decodeTile(dst []byte, stride, x, y int, part image.Rectangle) error {
	t := m.locate(x, y)
	if t.codec < codecPlain {
		fill(dst, stride, part.Size(), flatColour(t.codec, m.format.Layout))
		return nil
	}
	surface := pixel.Surface{Format: m.format, Width: m.storedSide(), Data: t.data, Offset: t.offset}
	if t.codec == codecZlib {
		blocks, err := m.inflate(t, m.id<<32|uint64(addressOf(x, y)))
		if err != nil {
			return fmt.Errorf("its tile at %d, %d: %w", x, y, err)
		}
		surface.Data = bytes.NewReader(blocks)
		surface.Offset = 0
	}
	return surface.Decode(dst, stride, part.Add(image.Pt(m.border, m.border)))
}

func (m *tiledMip) inflate(t tile, key uint64) ([]byte, error) {
	if blocks, isKept := inflatedTiles.Get(key); isKept {
		return blocks, nil
	}
	stored := make([]byte, t.size)
	if _, err := io.ReadFull(io.NewSectionReader(t.data, t.offset, t.size), stored); err != nil {
		return nil, err
	}
	blocks := make([]byte, m.plainSize())
	if err := decompress.Zlib(blocks, stored); err != nil {
		return nil, err
	}
	inflatedTiles.Put(key, blocks, len(blocks))
	return blocks, nil
}

// flatColour returns the pixel that a codec without data stands for.
func flatColour(codec uint8, layout pixel.Layout) (colour []byte) {
	const none, half, full = 0, 1, 2
	levels := [codecPlain][4]int{
		codecBlack:      {none, none, none, full},
		codecWhite:      {full, full, full, full},
		codecFlatNormal: {half, half, full, full},
	}
	samples := [...][3]string{
		pixel.Uint8:   {"\x00", "\x80", "\xFF"},
		pixel.Uint16:  {"\x00\x00", "\x80\x00", "\xFF\xFF"},
		pixel.Float16: {"\x00\x00", "\x00\x38", "\x00\x3C"},
		pixel.Float32: {"\x00\x00\x00\x00", "\x00\x00\x00\x3F", "\x00\x00\x80\x3F"},
	}
	for _, level := range levels[codec][:layout.Channels] {
		colour = append(colour, samples[layout.Sample][level]...)
	}
	return colour
}

func fill(dst []byte, stride int, size image.Point, colour []byte) {
	first := dst[:size.X*len(colour)]
	for done := copy(first, colour); done < len(first); done *= 2 {
		copy(first[done:], first[:done])
	}
	for y := 1; y < size.Y; y++ {
		copy(dst[y*stride:], first)
	}
}
