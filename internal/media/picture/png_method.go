package picture

import (
	"image"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// The filters of PNG that are used.
const (
	filterNone = 0
	filterSub  = 1
	filterUp   = 2
)

// The levels of deflate that are used.
const (
	trialLevel = 1
	usualLevel = 5
	// flatLevel finds long matches better, and is quick only where they abound.
	flatLevel = 7
)

// deflaters are by level.
var deflaters [flatLevel + 1]sync.Pool

// A method is a way to compress rows.
type method struct {
	filtered bool
	level    int
}

// chooseMethod tries a few patches of a picture. Filtering helps smooth pictures,
// but hurts those whose blocks repeat a few colours, as most in BC1 do.
func chooseMethod(p *Picture) (method, error) {
	const (
		patchWidth, patchHeight = 256, 16
		mostPatches             = 6
		// A picture gets a patch for each so many of its pixels.
		pixelsForPatch = 16 * patchWidth * patchHeight
		// A flat picture compresses at least this well.
		flatRatio = 20
	)
	s := strips.Get().(*strip)
	defer strips.Put(s)
	size := image.Pt(min(p.Width, patchWidth), min(p.Height, patchHeight))
	patches := int(min(1+int64(p.Width)*int64(p.Height)/pixelsForPatch, mostPatches))
	var raw, plain, filtered int
	for i := range patches {
		// The patches lie along the diagonal.
		corner := image.Pt(p.Width, p.Height).Sub(size).Div(2 * patches).Mul(2*i + 1)
		area := image.Rectangle{Max: size}.Add(corner)
		if err := s.fill(p, area, method{false, trialLevel}); err != nil {
			return method{}, err
		}
		plain += s.chunk.Len()
		if err := s.fill(p, area, method{true, trialLevel}); err != nil {
			return method{}, err
		}
		filtered += s.chunk.Len()
		raw += len(s.rows)
	}
	chosen := method{filtered: filtered < plain, level: usualLevel}
	if min(plain, filtered)*flatRatio <= raw {
		chosen.level = flatLevel
	}
	return chosen, nil
}

// fill makes the strip of an area.
func (s *strip) fill(p *Picture, area image.Rectangle, m method) error {
	stride := 1 + area.Dx()*p.Layout.Size()
	s.rows = slices.Grow(s.rows[:0], area.Dy()*stride)[:area.Dy()*stride]
	if err := p.Decode(s.rows[1:], stride, area); err != nil {
		return err
	}
	if m.filtered {
		filterRows(s.rows, stride, p.Layout.Size())
	} else {
		markUnfiltered(s.rows, stride)
	}
	s.sum = adlerOf(s.rows)

	var room [chunkOverhead]byte
	s.chunk.Reset()
	s.chunk.Write(room[:chunkHeadSize])
	if err := deflate(&s.chunk, s.rows, m.level); err != nil {
		return err
	}
	s.chunk.Write(room[chunkHeadSize:])
	sealChunk(s.chunk.Bytes(), "IDAT")
	return nil
}

// deflate writes blocks that end on a byte and that others may follow.
func deflate(w io.Writer, data []byte, level int) (err error) {
	deflater, isPooled := deflaters[level].Get().(*flate.Writer)
	if !isPooled {
		deflater, err = flate.NewWriter(w, level)
		if err != nil {
			return err
		}
	}
	defer deflaters[level].Put(deflater)
	deflater.Reset(w)
	if _, err := deflater.Write(data); err != nil {
		return err
	}
	return deflater.Flush()
}

func markUnfiltered(rows []byte, stride int) {
	for start := 0; start < len(rows); start += stride {
		rows[start] = filterNone
	}
}

// filterRows subtracts from each row the one above. The first has none in its
// strip, so each of its pixels has the one to the left subtracted.
func filterRows(rows []byte, stride, pixelSize int) {
	for start := len(rows) - stride; start > 0; start -= stride {
		subtract(rows[start:][:stride], rows[start-stride:])
		rows[start] = filterUp
	}
	for i := stride - 1; i > pixelSize; i-- {
		rows[i] -= rows[i-pixelSize]
	}
	rows[0] = filterSub
}

// subtract takes each byte of other from that of row, eight at a time.
func subtract(row, other []byte) {
	const signs = 0x8080808080808080
	other = other[:len(row)]
	i := 0
	for ; i+8 <= len(row); i += 8 {
		a := le.Uint64(row[i:])
		b := le.Uint64(other[i:])
		le.PutUint64(row[i:], ((a|signs)-(b&^signs))^((a^^b)&signs))
	}
	for ; i < len(row); i++ {
		row[i] -= other[i]
	}
}
