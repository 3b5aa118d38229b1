package mesh

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// The ways in which a trial fails. They are fixed values, since most trials do.
var (
	errStrip       = errors.New("the flags of a record are not a cooked game's")
	errReference   = errors.New("an object reference is out of range")
	errLimit       = errors.New("a count is past the limit")
	errArray       = errors.New("an array has not the size that its header gives")
	errNotCooked   = errors.New("it is not marked as cooked")
	errNoVertices  = errors.New("no LOD has vertices")
	errNoTriangles = errors.New("it has no triangles")
	errSection     = errors.New("a section lies outside the buffers")
)

// A trial reads an export, or a payload of it, by one layout.
type trial struct {
	*asset.ExportReader
	*source
	layout
	// start is where it takes the export's own fields to begin.
	start int64
}

// newTrial starts afresh at a position of r.
func (s *source) newTrial(r *asset.ExportReader, start int64, l layout) *trial {
	r.Restart(start)
	t := &trial{ExportReader: r, source: s, layout: l, start: start}
	t.spend(1)
	return t
}

// within continues the trial in a payload. The caller passes on its failure.
func (t *trial) within(payload *io.SectionReader) *trial {
	return &trial{ExportReader: t.ReadPayload(payload), source: t.source, layout: t.layout}
}

// isAllowed reports whether an unchanged engine of the header's releases has the layout.
func (t *trial) isAllowed() bool {
	return t.layout == layout{release: t.release} && slices.Contains(t.pkg.Releases, t.release)
}

func (t *trial) ok() bool { return t.Err() == nil }

func (t *trial) require(holds bool, otherwise error) {
	if !holds {
		t.Fail(otherwise)
	}
}

func (t *trial) spend(records int) {
	t.spent += records
	t.require(t.spent <= maxRecords, errTooCostly)
}

// records reads the count of an array whose items will be read one by one.
func (t *trial) records(leastSize, limit int) int {
	n := t.Count(leastSize)
	t.require(n <= limit, errLimit)
	if !t.ok() {
		return 0
	}
	t.spend(n)
	return n
}

// number reads an i32 that is not negative.
func (t *trial) number() int {
	n := t.I32()
	t.require(n >= 0, errLimit)
	return int(max(n, 0))
}

// A strip says what the cooker left out of a record.
type strip struct{ global, class uint8 }

// The global flags of a strip.
const (
	editorDataGone   = 1
	geometryGone     = 2
	cookOnlyDataGone = 4
)

func isGlobalStrip(flags uint8) bool {
	return flags&^(geometryGone|cookOnlyDataGone) == editorDataGone
}

func (s strip) hasGeometry() bool { return s.global&geometryGone == 0 }

// keeps reports whether the part that a class flag stands for is present.
func (s strip) keeps(classFlag uint8) bool { return s.class&classFlag == 0 }

func (t *trial) strip() strip {
	s := strip{global: t.U8(), class: t.U8()}
	t.require(isGlobalStrip(s.global), errStrip)
	return s
}

func (t *trial) reference() int32 {
	index := t.I32()
	t.require(t.pkg.InRange(index), errReference)
	return index
}

func (t *trial) skipBools(count int) {
	for range count {
		t.Bool32()
	}
}

// array steps over a counted array and returns its items.
func (t *trial) array(itemSize int) *io.SectionReader {
	return t.Section(int64(t.Count(itemSize)) * int64(itemSize))
}

func (t *trial) skipArray(itemSize int) { t.Skip(int64(t.Count(itemSize)) * int64(itemSize)) }

// packed steps over a packed array whose item size is known, and returns its items.
func (t *trial) packed(itemSize int) *io.SectionReader {
	t.require(t.number() == itemSize, errArray)
	return t.array(itemSize)
}

// packedExactly is packed for an array whose count is known too.
func (t *trial) packedExactly(itemSize, count int) *io.SectionReader {
	items := t.packed(itemSize)
	t.require(items.Size() == int64(itemSize)*int64(count), errArray)
	return items
}

func (t *trial) skipPacked() { t.skipArray(t.number()) }

func (t *trial) f32() float32 { return math.Float32frombits(t.U32()) }

// real reads a number that UE5 widened to 64 bits.
func (t *trial) real() float64 {
	if t.release >= 500 {
		return math.Float64frombits(t.U64())
	}
	return float64(t.f32())
}

func (t *trial) skipBounds() {
	for range 7 {
		t.real()
	}
}

// skipFrom steps over a field that releases have from one on.
func (t *trial) skipFrom(first asset.Release, size int64) {
	if t.release >= first {
		t.Skip(size)
	}
}

// A choice picks the first LOD that has vertices.
type choice struct {
	lod      int
	geometry *Geometry
	// absence says why a finer LOD's payload could not be had.
	absence error
}

// openLOD returns a trial of a streamed LOD's buffers, or nil if there are none.
func (t *trial) openLOD(buffers asset.Bulk, c *choice) *trial {
	// This keeps a wrong layout's stray bytes from passing for a payload that is lost.
	t.require(buffers.Count == buffers.StoredSize || buffers.IsCompressed(), errArray)
	if !t.ok() || buffers.IsEmpty() {
		return nil
	}
	payload, err := t.job.OpenBulk(t.pkg, buffers)
	if errors.Is(err, asset.ErrNoSideFile) {
		c.absence = err
		return nil
	}
	if err != nil {
		t.Fail(err)
		return nil
	}
	return t.within(payload)
}

// requireGeometry fails with the likeliest reason unless a LOD was chosen.
func (t *trial) requireGeometry(c *choice) {
	if c.geometry == nil {
		t.Fail(c.absence)
		t.Fail(errNoVertices)
	}
}

func (c *choice) apply(m *Mesh) {
	m.LOD = c.lod
	m.Geometry = c.geometry
	if c.absence != nil {
		m.Omissions = append(m.Omissions, "its finest LOD is left out, as "+c.absence.Error())
	}
}
