package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/tree"
)

// layerFacts are what is known of one layer. Each part is read on first use.
type layerFacts struct {
	entry func() facts.Entry
	// stamp identifies the layer's container in a Fingerprint.
	stamp func() facts.Hash
	// classes has a classWord for each package.
	classes func() *facts.Words
	// decodedKinds has the kind of each package that had to be decoded to tell.
	decodedKinds func() *facts.Words
}

func (c *Catalog) prepareFacts(cache *facts.Cache) {
	c.layers = make([]layerFacts, len(c.Install.Layers))
	shared := sync.OnceValue(c.SharedStamp)
	for i, in := range c.Install.Layers {
		l := &c.layers[i]
		stamp := sync.OnceValue(in.Stamp)
		l.entry = sync.OnceValue(func() facts.Entry { return cache.Entry(stamp()) })
		l.stamp = sync.OnceValue(func() facts.Hash { return facts.Hash(0).Text(stamp()) })
		l.classes = sync.OnceValue(func() *facts.Words { return l.entry().Words("classes", shared(), in.Source.Len()) })
		l.decodedKinds = sync.OnceValue(func() *facts.Words { return l.entry().Words("kinds", shared(), in.Source.Len()) })
	}
}

// Facts returns a layer's entry in the index cache.
func (c *Catalog) Facts(layer int) facts.Entry { return c.layers[layer].entry() }

// SharedStamp identifies all that bears on what a header shows, besides its bytes.
func (c *Catalog) SharedStamp() string {
	return fmt.Sprintf("%s engine %q", c.Install.SharedStamp(), c.options.Engine)
}

// ReleaseStamp identifies the container whose header settles the release of the
// packages that leave it open: the one with the largest.
func (c *Catalog) ReleaseStamp() string {
	headers := c.ContainerHeaders()
	if len(headers) == 0 {
		return ""
	}
	largest := slices.MaxFunc(headers, func(a, b asset.File) int { return cmp.Compare(a.Main.Size(), b.Main.Size()) })
	return c.Install.Layers[largest.Origin-1].Stamp()
}

// Fingerprint identifies a file with its side files, wherever those come from. A
// fact about them holds for as long as it is the same, whatever mods come and go.
func (c *Catalog) Fingerprint(s tree.Stored) facts.Hash {
	hash := facts.Hash(0).Number(uint64(s.Number()))
	var room [4]tree.Stored
	for _, side := range c.Install.Layout.SideFiles(room[:0], s) {
		hash = hash.Number(uint64(c.layers[side.Layer()].stamp())).Number(uint64(side.Number()))
	}
	return hash
}
