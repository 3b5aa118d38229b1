package picture

import (
	"bytes"
	"io"
	"math"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/pixel"
)

const (
	exrSignature = "\x76\x2F\x31\x01\x02\x00\x00\x00"
	// A line starts with its number and its size.
	exrLineHeadSize = 8
	exrOffsetSize   = 8
)

// exrChannelNames are by the number of channels. EXR wants them in alphabetical
// order, which is the reverse of a pixel's.
var exrChannelNames = [...]string{1: "Y", 3: "BGR", 4: "ABGR"}

// newEXR returns an OpenEXR file of uncompressed scan lines.
func newEXR(p *Picture) *io.SectionReader {
	header := exrHeader(p)
	lineSize := exrLineHeadSize + p.rowSize()
	firstLine := int64(len(header)) + exrOffsetSize*int64(p.Height)
	offsets := &banded{
		id: lastID.Add(1), height: p.Height, rows: bandSize / exrOffsetSize,
		sizeOf: func(rows int) int { return rows * exrOffsetSize },
		fill: func(dst []byte, top, rows int) error {
			for i := range rows {
				le.PutUint64(dst[i*exrOffsetSize:], uint64(firstLine+int64(top+i)*int64(lineSize)))
			}
			return nil
		},
	}
	lines := &banded{
		id: lastID.Add(1), height: p.Height, rows: p.rowsWithin(bandSize, lineSize),
		sizeOf: func(rows int) int { return rows * lineSize },
		fill:   p.fillEXRLines,
	}
	return asset.Concat(
		asset.Range{From: bytes.NewReader(header), Size: int64(len(header))},
		asset.Range{From: offsets, Size: offsets.size()},
		asset.Range{From: lines, Size: lines.size()})
}

func words(values ...uint32) (data []byte) {
	for _, value := range values {
		data = le.AppendUint32(data, value)
	}
	return data
}

func exrHeader(p *Picture) []byte {
	header := []byte(exrSignature)
	attribute := func(name, kind string, value []byte) {
		header = append(header, name+"\x00"+kind+"\x00"...)
		header = le.AppendUint32(header, uint32(len(value)))
		header = append(header, value...)
	}
	sampleType := uint32(1)
	if p.Layout.Sample == pixel.Float32 {
		sampleType = 2
	}
	var channels []byte
	for _, name := range []byte(exrChannelNames[p.Layout.Channels]) {
		channels = append(channels, name, 0)
		channels = append(channels, words(sampleType, 0, 1, 1)...) // not linear, and not subsampled
	}
	window := words(0, 0, uint32(p.Width-1), uint32(p.Height-1))
	one := words(math.Float32bits(1))
	attribute("channels", "chlist", append(channels, 0))
	attribute("compression", "compression", []byte{0})
	attribute("dataWindow", "box2i", window)
	attribute("displayWindow", "box2i", window)
	attribute("lineOrder", "lineOrder", []byte{0})
	attribute("pixelAspectRatio", "float", one)
	attribute("screenWindowCenter", "v2f", words(0, 0))
	attribute("screenWindowWidth", "float", one)
	return append(header, 0)
}

// fillEXRLines decodes each row into its line, and then sorts it by channel.
func (p *Picture) fillEXRLines(dst []byte, top, rows int) error {
	lineSize := exrLineHeadSize + p.rowSize()
	if err := p.decodeRows(dst[exrLineHeadSize:], lineSize, top, rows); err != nil {
		return err
	}
	pixelSize := p.Layout.Size()
	sampleSize := p.Layout.Sample.Size()
	pixels := make([]byte, p.rowSize())
	for line := range slices.Chunk(dst, lineSize) {
		le.PutUint32(line, uint32(top))
		le.PutUint32(line[4:], uint32(len(pixels)))
		planes := line[exrLineHeadSize:]
		copy(pixels, planes)
		for channel := pixelSize - sampleSize; channel >= 0; channel -= sampleSize {
			gatherSamples(planes[:p.Width*sampleSize], pixels[channel:], sampleSize, pixelSize)
			planes = planes[p.Width*sampleSize:]
		}
		top++
	}
	return nil
}

func gatherSamples(plane, pixels []byte, sampleSize, pixelSize int) {
	if sampleSize == 2 {
		for x := range len(plane) / 2 {
			le.PutUint16(plane[2*x:], le.Uint16(pixels[x*pixelSize:]))
		}
		return
	}
	for x := range len(plane) / 4 {
		le.PutUint32(plane[4*x:], le.Uint32(pixels[x*pixelSize:]))
	}
}
