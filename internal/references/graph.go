package references

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/progress"
	"github.com/uefs/uefs/internal/tree"
)

// A Reference is a package that a search has reached.
type Reference struct {
	// Path is in the tree. For an absent package it is the engine's or, if nothing
	// tells that, the id in hex.
	Path string
	// Package is the zero Stored if it is absent.
	Package tree.Stored
	// Soft is set if every way to it has a soft reference.
	Soft bool
}

// A Search says which references to follow.
type Search struct {
	HardOnly, Recursive bool
	// Meter is told of the packages that a search for users has to read. It may be nil.
	Meter progress.Meter
}

// A Result is what a search found.
type Result struct {
	// References are sorted by path. A package is never its own.
	References []Reference
	// Gaps are the packages whose references could not be read.
	Gaps []tree.Gap
}

// A Graph is the references between the packages of a merged tree. It reads nothing
// until it is asked, and runs one search at a time.
type Graph struct {
	catalog *catalog.Catalog
	layout  *layout.Layout
	layers  []layer
	// byPathID finds the packages that are no IoStore chunks, by the id that their path gives.
	byPathID func() map[uint64]tree.Stored
	// redirects gives the id of the package that stands in for another.
	redirects func() map[uint64]uint64
}

type layer struct {
	// header is nil if the container has none that can be read.
	header func() (*asset.ImportLists, error)
	// hard has records with no soft lists, which take much less reading.
	hard, all func() *facts.Records
}

// New returns the graph of a catalog's packages.
func New(c *catalog.Catalog) *Graph {
	g := &Graph{catalog: c, layout: c.Install.Layout, layers: make([]layer, len(c.Install.Layers))}
	g.byPathID = sync.OnceValue(g.identifyByPath)
	g.redirects = sync.OnceValue(g.gatherRedirects)
	for number, in := range c.Install.Layers {
		records := func(name string) func() *facts.Records {
			return sync.OnceValue(func() *facts.Records { return c.Facts(number).Records(name, c.SharedStamp(), in.Source.Len()) })
		}
		g.layers[number] = layer{
			header: sync.OnceValues(func() (*asset.ImportLists, error) { return g.readHeader(number) }),
			hard:   records("imports"), all: records("references"),
		}
	}
	return g
}

func (g *Graph) readHeader(layer int) (*asset.ImportLists, error) {
	for _, header := range g.catalog.ContainerHeaders() {
		if header.Origin == layer+1 {
			return asset.ReadImportLists(header)
		}
	}
	return nil, nil
}

func (g *Graph) gatherRedirects() map[uint64]uint64 {
	redirects := map[uint64]uint64{}
	for _, l := range g.layers {
		if header, _ := l.header(); header != nil { // the catalog warns of one that matters
			for from, to := range header.Redirects() {
				redirects[from] = to
			}
		}
	}
	return redirects
}

// pathID returns the id of the name that a package's path suggests.
func (g *Graph) pathID(s tree.Stored) (uint64, bool) {
	path, found := g.layout.EnginePath(s)
	return asset.PackageID(tree.StemOf(path)), found
}

func (g *Graph) identifyByPath() map[uint64]tree.Stored {
	byID := map[uint64]tree.Stored{}
	for _, s := range g.layout.Packages() {
		if _, isChunk := g.layout.ChunkOf(s); isChunk {
			continue
		}
		id, found := g.pathID(s)
		if other, taken := byID[id]; found && (!taken || other.Layer() < s.Layer()) {
			byID[id] = s
		}
	}
	return byID
}

// find returns the package that an id means.
func (g *Graph) find(id uint64) (tree.Stored, bool) {
	s, found := g.layout.ByID(id)
	if other, inPak := g.byPathID()[id]; inPak && (!found || other.Layer() > s.Layer()) {
		return other, true
	}
	if found {
		return s, true
	}
	if target, isRedirected := g.redirects()[id]; isRedirected {
		return g.layout.ByID(target)
	}
	return tree.Stored{}, false
}

func (g *Graph) gap(s tree.Stored, err error) tree.Gap {
	return tree.Gap{Container: g.catalog.Install.Layers[s.Layer()].Name, Path: s.Path(), Err: err}
}

// finish sorts a result, and fails if the search was cut short.
func finish(ctx context.Context, r Result) (Result, error) {
	slices.SortFunc(r.References, func(a, b Reference) int { return strings.Compare(a.Path, b.Path) })
	slices.SortFunc(r.Gaps, func(a, b tree.Gap) int { return strings.Compare(a.Path, b.Path) })
	return r, context.Cause(ctx)
}
