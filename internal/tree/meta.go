package tree

import (
	"strconv"
	"time"
)

// MetaName is the folder in the root that can be entered but is never listed,
// so that grep and rsync see no data twice.
const MetaName = ".uefs"

// meta is the .uefs folder: an index in which file 0 is status.json, file n+1
// stands for the root of layer n's own tree, and the last for the packages folder.
type meta struct {
	index        *Index
	layerEntries []Stored
	status       func() []byte
}

func newMeta(layers []Layer, status func() []byte) meta {
	l := newListing(len(layers) + 2)
	l.add("", "status.json", 0)
	l.add("", PackagesName, int32(len(layers)+1))
	for i, layer := range layers {
		listed := len(l.files)
		l.add("containers", layer.Name, int32(i+1))
		if len(l.files) == listed {
			l.add("containers", strconv.Itoa(i), int32(i+1))
		}
	}
	b := builder{layers: make([]Layer, 1), listings: []*listing{l}}
	index, _ := b.build() // far below every limit
	index.space = spaceRoot(metaSpace) - Root
	m := meta{index, make([]Stored, len(layers)), status}
	for position := range index.Len() {
		if s := index.At(position); !s.IsDir() && s.Number() > 0 && s.Number() <= len(layers) {
			m.layerEntries[s.Number()-1] = s
		}
	}
	return m
}

func (m *meta) entry(s Stored) Entry {
	if !s.IsDir() && s.Number() > len(m.layerEntries) {
		return Entry{s.Name(), packagesFolder, true}
	}
	if !s.IsDir() && s.Number() > 0 {
		return Entry{s.Name(), spaceRoot(firstLayerSpace + s.Number() - 1), true}
	}
	return Entry{s.Name(), s.node(), s.IsDir()}
}

func (m *meta) snapshot() Content { return BytesContent(m.status(), time.Now()) }

// IsVolatile reports whether each Open of a node gives new content.
func (t *Tree) IsVolatile(n Node) bool {
	return n.space() == metaSpace && !t.meta.index.entries[n.position()].isDir
}
