package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/asset"
)

var (
	be = binary.BigEndian
	le = binary.LittleEndian
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// A chunk has a length and a type before its data, and a CRC after.
	chunkHeadSize = 8
	chunkOverhead = chunkHeadSize + 4
	// A piece is a stored block of deflate.
	maxPiece      = 65535
	pieceHeadSize = 5
	// pngEndSize is the length of what appendPNGEnd appends.
	pngEndSize = 2*chunkOverhead + pieceHeadSize + 4
)

// sealChunk fills in the length, type and CRC around the data of a chunk.
func sealChunk(chunk []byte, kind string) {
	end := len(chunk) - 4
	be.PutUint32(chunk, uint32(end-chunkHeadSize))
	copy(chunk[4:], kind)
	be.PutUint32(chunk[end:], crc32.ChecksumIEEE(chunk[4:end]))
}

func appendChunk(dst []byte, kind string, data []byte) []byte {
	start := len(dst)
	dst = append(dst, make([]byte, chunkOverhead+len(data))...)
	copy(dst[start+chunkHeadSize:], data)
	sealChunk(dst[start:], kind)
	return dst
}

// pngStart returns all that comes before the first row.
func pngStart(p *Picture) []byte {
	colourTypes := [...]byte{1: 0, 3: 2, 4: 6}
	var header [13]byte
	be.PutUint32(header[:], uint32(p.Width))
	be.PutUint32(header[4:], uint32(p.Height))
	header[8] = byte(8 * p.Layout.Sample.Size())
	header[9] = colourTypes[p.Layout.Channels]
	start := appendChunk([]byte(pngSignature), "IHDR", header[:])
	return appendChunk(start, "IDAT", []byte{0x78, 0x01})
}

// appendPNGEnd closes the zlib stream with an empty last block, and then the file.
func appendPNGEnd(dst []byte, sum adler) []byte {
	dst = appendChunk(dst, "IDAT", be.AppendUint32([]byte{1, 0, 0, 0xFF, 0xFF}, uint32(sum)))
	return appendChunk(dst, "IEND", nil)
}

// A storedPNG has unfiltered rows in stored blocks, and a chunk for each band, so
// that only the checksum at its end depends on more than one band.
type storedPNG struct {
	picture *Picture
	// stride is the bytes of a row with its filter type.
	stride int
	bands  banded
	// sums holds each band's checksum, or 0 until that is known.
	sums func() []atomic.Uint32
}

func newStoredPNG(p *Picture) *io.SectionReader {
	f := &storedPNG{picture: p, stride: 1 + p.rowSize()}
	f.bands = banded{id: lastID.Add(1), height: p.Height, rows: p.rowsWithin(bandSize, f.stride), sizeOf: f.bandSize, fill: f.fillBand}
	f.sums = sync.OnceValue(func() []atomic.Uint32 { return make([]atomic.Uint32, f.bands.count()) })
	start := pngStart(p)
	return asset.Concat(
		asset.Range{From: bytes.NewReader(start), Size: int64(len(start))},
		asset.Range{From: &f.bands, Size: f.bands.size()},
		asset.Range{From: generated(f.end), Size: pngEndSize})
}

func (f *storedPNG) bandSize(rows int) int {
	size := rows * f.stride
	return chunkOverhead + size + pieceHeadSize*((size+maxPiece-1)/maxPiece)
}

// fillBand decodes the rows at the end of the chunk's data, and then moves them
// forward piece by piece, to make room for each piece's head.
func (f *storedPNG) fillBand(chunk []byte, top, rows int) error {
	out := chunk[chunkHeadSize : len(chunk)-4]
	data := out[len(out)-rows*f.stride:]
	if err := f.picture.decodeRows(data[1:], f.stride, top, rows); err != nil {
		return err
	}
	markUnfiltered(data, f.stride)
	f.sums()[top/f.bands.rows].Store(uint32(adlerOf(data)))
	for piece := range slices.Chunk(data, maxPiece) {
		out[0] = 0
		le.PutUint16(out[1:], uint16(len(piece)))
		le.PutUint16(out[3:], ^uint16(len(piece)))
		copy(out[pieceHeadSize:], piece)
		out = out[pieceHeadSize+len(piece):]
	}
	sealChunk(chunk, "IDAT")
	return nil
}

// end decodes the bands that no read has touched yet, for their checksums.
func (f *storedPNG) end() ([]byte, error) {
	sums := f.sums()
	total := emptyAdler
	for band := range sums {
		if sums[band].Load() == 0 {
			if err := f.bands.readPart(nil, band, 0); err != nil {
				return nil, err
			}
		}
		total = total.join(adler(sums[band].Load()), f.bands.rowsOf(band)*f.stride)
	}
	return appendPNGEnd(nil, total), nil
}
