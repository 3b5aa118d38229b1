package nanite

import (
	"errors"

	"github.com/uefs/uefs/internal/media/mesh"
	"github.com/uefs/uefs/internal/recent"
	"github.com/uefs/uefs/internal/wire"
)

const (
	// cacheSize bounds the decoded pages that all models keep together, in bytes.
	cacheSize = 96 << 20
	// MaxDecodeSize bounds the pages that decoding one page may need at once, in bytes.
	MaxDecodeSize = 256 << 20
)

var errCopy = errors.New("a vertex is copied from one that does not exist")

var cache = recent.New[[]cluster](cacheSize)

// A cluster is decoded.
type cluster struct {
	vertices []vertex
	// uvs has uvSets items for each vertex.
	uvs    [][2]float32
	uvSets int
	// corners has three vertex numbers for each triangle of a leaf.
	corners []uint8
}

type vertex struct {
	position, normal mesh.Vector
	color            [4]uint8
}

func (c *cluster) uv(vertex, set int) [2]float32 {
	if set >= c.uvSets {
		return [2]float32{}
	}
	return c.uvs[vertex*c.uvSets+set]
}

func weightOf(clusters []cluster) int {
	const clusterSize, vertexSize, uvSize = 80, 28, 8
	weight := 0
	for _, c := range clusters {
		weight += clusterSize + vertexSize*len(c.vertices) + uvSize*len(c.uvs) + len(c.corners)
	}
	return weight
}

func (m *model) cacheKey(page int) uint64 { return m.id*mesh.MaxNanitePages + uint64(page) }

func (m *model) decoded(page int) ([]cluster, error) {
	if clusters, found := cache.Get(m.cacheKey(page)); found {
		return clusters, nil
	}
	d := decoding{model: m, pages: map[int][]cluster{}}
	return d.page(page)
}

// A decoding makes one page and those that it copies from. It holds on to them,
// so that none is decoded twice whatever the cache drops meanwhile.
type decoding struct {
	*model
	pages  map[int][]cluster
	weight int
}

func (d *decoding) page(number int) ([]cluster, error) {
	if clusters, found := d.pages[number]; found {
		return clusters, nil
	}
	clusters, found := cache.Get(d.cacheKey(number))
	if !found {
		var err error
		clusters, err = d.decodePage(number)
		if err != nil {
			return nil, err
		}
		cache.Put(d.cacheKey(number), clusters, weightOf(clusters))
	}
	d.pages[number] = clusters
	return clusters, nil
}

func (d *decoding) decodePage(number int) ([]cluster, error) {
	p, err := d.readPage(number)
	if err != nil {
		return nil, err
	}
	clusters := make([]cluster, len(p.clusters))
	copies := make([][]vertexCopy, len(p.clusters))
	c := wire.NewCursor(p.data)
	for i := range clusters {
		var stored []uint8
		stored, copies[i] = p.sortVertices(&c, i)
		clusters[i] = p.clusters[i].decodeVertices(&c, stored)
		if p.clusters[i].isLeaf {
			clusters[i].corners = p.decodeCorners(&c, i)
		}
	}
	if c.Err() != nil {
		return nil, damaged(number, c.Err())
	}
	d.weight += len(p.data) + weightOf(clusters)
	if d.weight > MaxDecodeSize {
		return nil, errTooLarge
	}
	for i := range clusters {
		for _, wanted := range copies[i] {
			if err := d.copyVertex(number, clusters, &clusters[i], wanted); err != nil {
				return nil, err
			}
		}
	}
	return clusters, nil
}

// A vertexCopy says where one vertex of a cluster comes from.
type vertexCopy struct {
	to, cluster, vertex uint8
	// dependency is 0 for the same page, and else counts the page's from 1.
	dependency int
}

// sortVertices tells a cluster's stored vertices from its copies.
func (p *page) sortVertices(c *wire.Cursor, cluster int) (stored []uint8, copies []vertexCopy) {
	const maskSize = maxClusterVertices / 8
	h := &p.clusters[cluster]
	mask := bytesAt(c, p.copyMasks+maskSize*cluster, maskSize)
	sources := bytesAt(c, h.copyBytes, h.copies)
	steps := bytesAt(c, h.copyBytes+p.copies, h.copies)
	stored = make([]uint8, 0, h.vertices-h.copies)
	copies = make([]vertexCopy, 0, h.copies)
	var from uint8
	for i := 0; i < h.vertices && c.Err() == nil; i++ {
		switch {
		case mask[i/8]>>(i%8)&1 == 0:
			stored = append(stored, uint8(i))
		case len(copies) == h.copies:
			c.Fail(errCluster)
		default:
			from += uint8(unzigzag(uint32(steps[len(copies)])))
			c.SetPos(h.sourceTable + 4*int(sources[len(copies)]))
			source := c.U32()
			copies = append(copies, vertexCopy{to: uint8(i), cluster: uint8(source), vertex: from, dependency: int(source >> 8)})
		}
	}
	if len(copies) != h.copies {
		c.Fail(errCluster)
	}
	return stored, copies
}

func bytesAt(c *wire.Cursor, offset, size int) []byte {
	if size == 0 {
		return nil
	}
	c.SetPos(offset)
	return c.Bytes(size)
}

// copyVertex copies into a cluster of a page. Only earlier pages can be sources, which ends cycles.
func (d *decoding) copyVertex(page int, sources []cluster, into *cluster, wanted vertexCopy) error {
	if wanted.dependency > 0 {
		place := d.Pages[page]
		if wanted.dependency > place.Dependencies {
			return damaged(page, errCopy)
		}
		source := int(d.Dependencies[place.FirstDependency+wanted.dependency-1])
		if source >= page {
			return damaged(page, errCopy)
		}
		var err error
		sources, err = d.page(source)
		if err != nil {
			return err
		}
	}
	if int(wanted.cluster) >= len(sources) || int(wanted.vertex) >= len(sources[wanted.cluster].vertices) {
		return damaged(page, errCopy)
	}
	from := &sources[wanted.cluster]
	into.vertices[wanted.to] = from.vertices[wanted.vertex]
	for set := range into.uvSets {
		into.uvs[int(wanted.to)*into.uvSets+set] = from.uv(int(wanted.vertex), set)
	}
	return nil
}
