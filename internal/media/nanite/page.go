package nanite

import (
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/wire"
)

const (
	// maxClusterVertices follows from the size of a cluster's mask of copies.
	maxClusterVertices  = 256
	maxClusterTriangles = 128
	maxPageClusters     = 256
	fixUpMagic          = 'N' | 'F'<<8
)

var (
	errPlace   = errors.New("it lies outside its file")
	errMagic   = errors.New("it does not start as a page does")
	errCluster = errors.New("a cluster's counts are impossible")
	errSlots   = errors.New("a cluster's materials do not cover its triangles")
)

// A page has the headers of its clusters read, and nothing decoded.
type page struct {
	// data starts after the fix-ups, which is where offsets count from.
	data []byte
	// copies counts the vertices that all its clusters copy.
	copies                int
	stripMasks, copyMasks int
	clusters              []clusterHeader
}

// A clusterHeader says where a cluster's parts lie and how they are packed.
type clusterHeader struct {
	vertices, triangles, copies int
	isLeaf                      bool

	indexBits, sourceTable, copyBytes int
	// planes are where the low, middle and high bytes of the stored vertices lie.
	planes [3]int

	basePosition              [3]int32
	positionWidths            [3]int
	precision                 int
	normalWidth, tangentWidth int
	hasTangents, colorsVary   bool
	baseColor                 [4]uint8
	colorWidths               [4]int
	uvRanges                  []uvRange
	slotRanges                []slotRange
}

// A uvRange has the widths and bases of U and V.
type uvRange struct {
	widths [2]int
	bases  [2]uint32
}

// A slotRange is triangles of a cluster that share a material.
type slotRange struct{ first, count, slot int }

func damaged(number int, err error) error {
	return fmt.Errorf("its Nanite page %d is damaged or in a layout that is not implemented: %w", number, err)
}

func (m *model) readPage(number int) (*page, error) {
	place, holder := m.Pages[number], m.streamed
	if number < m.RootPages {
		holder = m.Root
	}
	if place.Size > MaxPageSize || place.Offset+place.Size > holder.Size() {
		return nil, damaged(number, errPlace)
	}
	data := make([]byte, place.Size)
	if err := asset.ReadFull(holder, data, place.Offset); err != nil {
		return nil, err
	}
	p, err := m.parsePage(data)
	if err != nil {
		return nil, damaged(number, err)
	}
	return p, nil
}

func (m *model) skipFixUps(c *wire.Cursor) {
	if c.U16() != fixUpMagic {
		c.Fail(errMagic)
	}
	if m.Release <= 506 {
		c.Skip(2) // clusters
		c.Skip(16*int(c.U16()) + 8*int(c.U16()))
		return
	}
	size := 16*int(c.U16()) + 12*int(c.U16())
	c.Skip(2) // clusters
	size += 2 * int(c.U16())
	c.Skip(2)
	c.Skip(size + 10*int(c.U32()) + 4*int(c.U32()) + int(c.U32()))
}

func (m *model) parsePage(data []byte) (*page, error) {
	whole := wire.NewCursor(data)
	m.skipFixUps(&whole)
	p := &page{data: whole.Rest()}
	c := whole.Sub(whole.Len())
	count := c.U32()
	if count > maxPageClusters {
		return nil, errCluster
	}
	c.Skip(4)
	p.copies = int(c.U32())
	if m.Release <= 506 {
		c.Skip(4)
	}
	p.stripMasks = int(c.U32())
	p.copyMasks = int(c.U32())
	p.clusters = make([]clusterHeader, count)
	for i := range p.clusters {
		if m.Release >= 507 {
			c.Skip(4)
		}
		p.clusters[i].readOffsets(&c)
	}
	table := c.Sub(c.Len())
	for i := 0; i < len(p.clusters) && table.Err() == nil; i++ {
		m.readRows(&table, &p.clusters[i], i, len(p.clusters))
	}
	return p, table.Err()
}

func (h *clusterHeader) readOffsets(c *wire.Cursor) {
	h.indexBits = int(c.U32())
	h.sourceTable = int(c.U32())
	h.copyBytes = int(c.U32())
	for i := range h.planes {
		h.planes[i] = int(c.U32())
	}
	h.copies = int(c.U32())
	c.Skip(8)
}

func field(word uint32, first, width int) int { return int(word >> first & (1<<width - 1)) }

// readRows reads a cluster's rows of four words. The table has row 0 of all the
// clusters, then row 1, and so on.
func (m *model) readRows(table *wire.Cursor, h *clusterHeader, cluster, clusters int) {
	const tableHeaderSize, rowSize, precisionBias = 16, 16, 20
	var rows [6][4]uint32
	for row := range rows {
		table.SetPos(tableHeaderSize + rowSize*(row*clusters+cluster))
		for word := range rows[row] {
			rows[row][word] = table.U32()
		}
	}
	h.vertices = field(rows[0][0], 0, 9)
	if m.Release >= 506 {
		h.vertices = field(rows[0][0], 0, 14)
	}
	h.triangles = field(rows[0][1], 0, 8)
	for i := range h.baseColor {
		h.baseColor[i] = uint8(rows[0][2] >> (8 * i))
		h.colorWidths[i] = field(rows[0][3], 4*i, 4)
	}
	for i := range h.basePosition {
		h.basePosition[i] = int32(rows[1][i])
		h.positionWidths[i] = field(rows[1][3], 9+5*i, 5)
	}
	h.precision = field(rows[1][3], 3, 6) - precisionBias
	h.normalWidth = field(rows[1][3], 24, 4)
	h.tangentWidth = field(rows[1][3], 28, 4)
	h.isLeaf = field(rows[3][3], 31, 1) == 1
	h.hasTangents = field(rows[5][1], 22, 1) == 1
	uvSetsAt := 24
	if m.Release == 504 {
		uvSetsAt = 23
	}
	h.colorsVary = field(rows[5][1], uvSetsAt+3, 1) == 1
	if h.vertices > maxClusterVertices || h.triangles > maxClusterTriangles || h.copies > h.vertices || h.isLeaf && h.triangles == 0 {
		table.Fail(errCluster)
	}
	table.SetPos(field(rows[5][1], 0, 22))
	h.readUVRanges(table, field(rows[5][1], uvSetsAt, 3))
	if h.isLeaf {
		h.readSlotRanges(table, rows[5][3])
	}
}

func (h *clusterHeader) readUVRanges(c *wire.Cursor, sets int) {
	h.uvRanges = make([]uvRange, sets)
	for set := range h.uvRanges {
		for axis := range 2 {
			word := c.U32()
			h.uvRanges[set].widths[axis] = field(word, 0, 5)
			h.uvRanges[set].bases[axis] = word >> 5
		}
	}
}

// readSlotRanges takes up to three ranges from the word, or more from where it points.
func (h *clusterHeader) readSlotRanges(table *wire.Cursor, word uint32) {
	const pointsToTable = 0xFE000000
	covered := 0
	add := func(r slotRange) {
		if r.count < 0 || r.count > 0 && r.first != covered {
			table.Fail(errSlots)
		}
		if r.count > 0 {
			h.slotRanges = append(h.slotRanges, r)
			covered += r.count
		}
	}
	if word < pointsToTable {
		add(slotRange{first: 0, count: field(word, 18, 7) + 1, slot: field(word, 0, 6)})
		add(slotRange{first: covered, count: field(word, 25, 7), slot: field(word, 6, 6)})
		add(slotRange{first: covered, count: h.triangles - covered, slot: field(word, 12, 6)})
	} else {
		table.SetPos(4 * field(word, 0, 19))
		for range field(word, 19, 6) + 1 {
			entry := table.U32()
			add(slotRange{first: field(entry, 0, 8), count: field(entry, 8, 8), slot: field(entry, 16, 6)})
		}
	}
	if covered != h.triangles {
		table.Fail(errSlots)
	}
}
