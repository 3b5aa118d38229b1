package nanite

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/mesh"
)

// Limits on what a mesh may claim, all far above what games ship.
const (
	// MaxPageSize bounds a page, in bytes.
	MaxPageSize = 1 << 20
	// MaxRuns bounds the leaf clusters, each counted once for each slot that it uses.
	MaxRuns = 2 << 20
)

const oldestRelease asset.Release = 504

var (
	errOldPages = errors.New("its Nanite data is from before Unreal 5.4, whose layout is not implemented")
	errAssembly = errors.New("it is a Nanite assembly, whose parts are not implemented")
	errTooLarge = errors.New("its Nanite data is past the limits on its size")
)

// A model is a Nanite mesh that has been surveyed.
type model struct {
	*mesh.Nanite
	streamed *io.SectionReader
	// id tells its pages from those of other models in the cache.
	id uint64

	leaves []run
	bySlot map[int][]run
	runs   int
	uvSets int
	// colored is set if any vertex may be other than white.
	colored bool
}

// A run is vertices, or corners of triangles, that are neighbours in one cluster.
type run struct {
	// end counts the items of this run and all before it.
	end           int
	page, cluster uint16
	// first and count are within the cluster.
	first, count uint16
	// firstVertex is the number that the cluster's first vertex has in the mesh.
	firstVertex uint32
}

func total(runs []run) int {
	if len(runs) == 0 {
		return 0
	}
	return runs[len(runs)-1].end
}

func appendRun(runs []run, r run, first, count int) []run {
	r.first = uint16(first)
	r.count = uint16(count)
	r.end = total(runs) + count
	return append(runs, r)
}

var lastID atomic.Uint64

func newModel(job *asset.Job, p *asset.Package, stored *mesh.Nanite) (*model, error) {
	switch {
	case stored.Release < oldestRelease:
		return nil, errOldPages
	case stored.IsAssembly:
		return nil, errAssembly
	}
	streamed, err := job.OpenBulk(p, stored.Streamed)
	if err != nil {
		return nil, err
	}
	return &model{Nanite: stored, streamed: streamed, id: lastID.Add(1), bySlot: map[int][]run{}}, nil
}

// Check fails where Open would, as far as the first page shows.
func Check(job *asset.Job, p *asset.Package, stored *mesh.Nanite) error {
	m, err := newModel(job, p, stored)
	if err != nil {
		return err
	}
	return m.survey(0)
}

// Open reads every page once, but decodes no vertex. The geometry has no tangents.
func Open(job *asset.Job, p *asset.Package, stored *mesh.Nanite) (*mesh.Geometry, error) {
	m, err := newModel(job, p, stored)
	if err != nil {
		return nil, err
	}
	for number := range m.Pages {
		if err := m.survey(number); err != nil {
			return nil, err
		}
	}
	g := m.geometry()
	// The stated count is of the triangles that were imported, of which the engine may drop a few.
	if missing := m.Triangles - g.Triangles(); missing < 0 || missing > m.Triangles/100 {
		return nil, fmt.Errorf("its Nanite pages hold %d triangles and should hold %d, so they are damaged or in a layout that is not implemented",
			g.Triangles(), m.Triangles)
	}
	return g, nil
}

func (m *model) survey(number int) error {
	p, err := m.readPage(number)
	if err != nil {
		return err
	}
	for i := range p.clusters {
		c := &p.clusters[i]
		if !c.isLeaf {
			continue
		}
		whole := run{page: uint16(number), cluster: uint16(i), firstVertex: uint32(total(m.leaves))}
		m.leaves = appendRun(m.leaves, whole, 0, c.vertices)
		for _, r := range c.slotRanges {
			m.bySlot[r.slot] = appendRun(m.bySlot[r.slot], whole, 3*r.first, 3*r.count)
		}
		m.runs += len(c.slotRanges)
		m.uvSets = max(m.uvSets, len(c.uvRanges))
		m.colored = m.colored || c.colorsVary || c.baseColor != white
	}
	if m.runs > MaxRuns {
		return errTooLarge
	}
	return nil
}

var white = [4]uint8{0xFF, 0xFF, 0xFF, 0xFF}

func (m *model) geometry() *mesh.Geometry {
	const runSize, pageSize, dependencySize = 24, 32, 4
	g := &mesh.Geometry{
		Weight:    int64(runSize*(len(m.leaves)+m.runs) + pageSize*len(m.Pages) + dependencySize*len(m.Dependencies)),
		Vertices:  total(m.leaves),
		Positions: streamOf(m, m.leaves, func(c *cluster, _ *run, i int) mesh.Vector { return c.vertices[i].position }),
		Normals:   streamOf(m, m.leaves, func(c *cluster, _ *run, i int) mesh.Vector { return c.vertices[i].normal }),
	}
	for set := range m.uvSets {
		g.UVs = append(g.UVs, streamOf(m, m.leaves, func(c *cluster, _ *run, i int) [2]float32 { return c.uv(i, set) }))
	}
	if m.colored {
		g.Colors = streamOf(m, m.leaves, func(c *cluster, _ *run, i int) [4]uint8 { return c.vertices[i].color })
	}
	corner := func(c *cluster, r *run, i int) uint32 { return r.firstVertex + uint32(c.corners[i]) }
	for _, slot := range slices.Sorted(maps.Keys(m.bySlot)) {
		runs := m.bySlot[slot]
		g.Sections = append(g.Sections, mesh.Section{Slot: slot, Triangles: total(runs) / 3, Indices: streamOf(m, runs, corner)})
	}
	return g
}

// streamOf joins the runs. It takes item number i of a run's cluster with pick.
func streamOf[Item any](m *model, runs []run, pick func(c *cluster, r *run, i int) Item) mesh.Stream[Item] {
	return func(first int, items []Item) error {
		for next := sort.Search(len(runs), func(i int) bool { return runs[i].end > first }); len(items) > 0; next++ {
			r := &runs[next]
			clusters, err := m.decoded(int(r.page))
			if err != nil {
				return err
			}
			left := r.end - first
			start := int(r.first) + int(r.count) - left
			part := items[:min(left, len(items))]
			for i := range part {
				part[i] = pick(&clusters[r.cluster], r, start+i)
			}
			items = items[len(part):]
			first += len(part)
		}
		return nil
	}
}
