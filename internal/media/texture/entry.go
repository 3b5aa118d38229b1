package texture

import (
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/pixel"
)

// A layout is one of the forms that an entry has had.
type layout uint8

// The layouts are named for the first release that wrote them.
const (
	since414 layout = iota
	since420        // the end has 64 bits, and mips have a depth
	since423        // a texture may be virtual
	since500        // the end is relative, and mips lose their "cooked" flag
)

var layouts = [...]layout{since500, since423, since420, since414}

// derivedDataSize is the length of a reference that a cooked texture leaves empty.
const derivedDataSize = 16

// stringOffset is how far the format's string is from the start of the entry.
func (l layout) stringOffset() int64 {
	const nameAndDimensions = 8 + 12
	return nameAndDimensions + [...]int64{since414: 4, since420: 8, since423: 8, since500: 8 + derivedDataSize}[l]
}

// The bits that are packed with the number of slices.
const (
	hasCPUCopy     = 1 << 29
	hasConsoleData = 1 << 30
	isCube         = 1 << 31
	sliceCountMask = hasCPUCopy - 1
)

var (
	errNoName     = errors.New("the format is not named twice")
	errWrongEnd   = errors.New("the mips do not end where the header says")
	errDimensions = errors.New("the dimensions are impossible")
	errMipCount   = errors.New("the number of mips is impossible")
)

// An entryReader reads the entries of an export in one layout.
type entryReader struct {
	*asset.ExportReader
	layout        layout
	pkg           *asset.Package
	export        int
	shape         shape
	mipsElsewhere bool
}

// saysMipsAreElsewhere looks before the first entry for "cooked" and then "has no
// mip data", which 5.3 added.
func (r *entryReader) saysMipsAreElsewhere(start int64) bool {
	r.Restart(start - 8)
	return r.layout == since500 && r.U64() == 1
}

// entry reads one entry, and stops at the name that follows it.
func (r *entryReader) entry() *Texture {
	t := &Texture{pkg: r.pkg, shape: r.shape, mipsElsewhere: r.mipsElsewhere}
	t.Format = r.FName()
	end := r.end()
	t.fullWidth = int(r.I32())
	t.fullHeight = int(r.I32())
	packed := r.U32()
	if r.FString() != t.Format {
		r.Fail(errNoName)
	}
	if packed&hasConsoleData != 0 {
		r.Skip(8)
	}
	if packed&hasCPUCopy != 0 {
		t.cpuCopy = r.cpuCopy(&t.Summary)
	}
	r.Skip(4) // the number of mips that the cooker dropped
	t.mips = r.mips()
	if r.layout >= since423 && r.Bool32() {
		t.tiles = r.virtualTexture(end)
	}
	r.checkEnd(end)
	if r.Err() == nil {
		r.Fail(t.complete(packed))
	}
	return t
}

// end reads where in the export the entry ends.
func (r *entryReader) end() int64 {
	switch r.layout {
	case since414:
		return int64(r.I32()) - r.pkg.LegacyOffset(r.export)
	case since500:
		from := r.Pos()
		length := r.I64()
		r.Skip(derivedDataSize)
		return from + length
	}
	return r.I64() - r.pkg.LegacyOffset(r.export)
}

func (r *entryReader) checkEnd(end int64) {
	if r.Pos() != end {
		r.Fail(errWrongEnd)
	}
	if next := r.FName(); next != "None" && !isFormatName(next) {
		r.Fail(errWrongEnd)
	}
	r.SetPos(end)
}

// mips leaves each mip's depth in its slices.
func (r *entryReader) mips() []mip {
	count := r.U32()
	if count > maxMips {
		r.Fail(errMipCount)
		return nil
	}
	mips := make([]mip, count)
	for i := range mips {
		m := &mips[i]
		if r.layout < since500 {
			r.Bool32()
		}
		if !r.mipsElsewhere {
			m.bulk = r.Bulk()
		}
		m.width = int(r.I32())
		m.height = int(r.I32())
		if r.layout >= since420 {
			m.slices = int(r.I32())
		}
	}
	return mips
}

// cpuCopyFormats gives the format that matches each of the engine's kinds of raw image.
var cpuCopyFormats = map[uint8]string{
	0: "PF_G8", 1: "PF_B8G8R8A8", 3: "PF_A16B16G16R16", 4: "PF_FloatRGBA", 5: "PF_A32B32G32R32F",
	6: "PF_G16", 7: "PF_R16F", 8: "PF_R32_FLOAT",
}

func (r *entryReader) cpuCopy(summary *Summary) *picture.Picture {
	m := mip{width: int(r.I32()), height: int(r.I32()), slices: int(r.I32())}
	kind := r.U8()
	r.Skip(1) // gamma
	data := r.Section(r.I64())
	format := pixel.Named(cpuCopyFormats[kind])
	switch {
	case format == nil:
		r.Fail(fmt.Errorf("its copy for the CPU is of the unknown kind %d", kind))
	case !m.fitsIn(largestMip):
		r.Fail(errDimensions)
	default:
		r.Fail(m.checkSize(format, data.Size()))
	}
	if r.Err() != nil {
		return nil
	}
	summary.setSize(m)
	return picture.FromSlices(format, m.width, m.height, m.slices, data)
}

var largestMip = mip{width: maxSide, height: maxSide, slices: maxSlices}

func (m mip) fitsIn(larger mip) bool {
	return min(m.width, m.height, m.slices) >= 1 && m.width <= larger.width && m.height <= larger.height && m.slices <= larger.slices
}

func (s *Summary) setSize(m mip) {
	s.Width = m.width
	s.Height = m.height
	s.Slices = m.slices
}

// complete checks the mips against the format, and fills in the summary.
func (t *Texture) complete(packed uint32) error {
	if t.tiles != nil {
		t.Format = t.tiles.format
		t.setSize(mip{width: t.tiles.width, height: t.tiles.height, slices: 1})
		t.Mips = t.tiles.mipCount
		t.Virtual = true
		return nil
	}
	sliceCount := int(packed & sliceCountMask)
	if t.shape == unknownShape {
		t.shape = t.inferShape(packed&isCube != 0)
	}
	if t.mipsElsewhere {
		sliceCount = 1
	}
	format := pixel.Named(t.Format)
	larger := largestMip
	for i := range t.mips {
		m := &t.mips[i]
		if t.shape != volume {
			m.slices = sliceCount
		}
		if !m.fitsIn(larger) {
			return errDimensions
		}
		if format != nil && !m.bulk.IsEmpty() {
			if err := m.checkSize(format, m.bulk.Count); err != nil {
				return err
			}
		}
		larger = *m
	}
	t.Mips = len(t.mips)
	if t.cpuCopy == nil && t.Mips > 0 {
		t.setSize(t.mips[0])
	}
	return nil
}

// inferShape judges a game's own class. Only a volume's depth shrinks with its mips.
func (t *Texture) inferShape(markedCube bool) shape {
	switch {
	case markedCube:
		return cube
	case len(t.mips) > 1 && t.mips[len(t.mips)-1].slices < t.mips[0].slices:
		return volume
	}
	return flat
}
