package diff

import (
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/catalog"
)

// A fallback lets extracted packages find in the other game what their folder
// lacks, such as the names of native classes. Without it every such reference
// would seem to have changed.
type fallback struct {
	*catalog.Catalog
	other *catalog.Catalog
}

// The other game's keys and origins are moved past the folder's own.
const (
	otherKeys    = 1 << 60
	otherOrigins = 1 << 20
)

func fromOther(f asset.File) asset.File {
	f.Key |= otherKeys
	if f.Origin != 0 {
		f.Origin += otherOrigins
	}
	return f
}

func (b fallback) one(find func(*catalog.Catalog) (asset.File, bool)) (asset.File, bool) {
	if f, found := find(b.Catalog); found {
		return f, true
	}
	f, found := find(b.other)
	return fromOther(f), found
}

func (b fallback) all(find func(*catalog.Catalog) []asset.File) []asset.File {
	files := find(b.Catalog)
	if len(files) == 0 {
		for _, f := range find(b.other) {
			files = append(files, fromOther(f))
		}
	}
	return files
}

func (b fallback) PackageByID(id uint64) (asset.File, bool) {
	return b.one(func(c *catalog.Catalog) (asset.File, bool) { return c.PackageByID(id) })
}

func (b fallback) PackageByName(name string) (asset.File, bool) {
	return b.one(func(c *catalog.Catalog) (asset.File, bool) { return c.PackageByName(name) })
}

func (b fallback) GlobalChunk(chunkType uint8) (asset.File, bool) {
	return b.one(func(c *catalog.Catalog) (asset.File, bool) { return c.GlobalChunk(chunkType) })
}

func (b fallback) ContainerHeaders() []asset.File { return b.all((*catalog.Catalog).ContainerHeaders) }

func (b fallback) Translations(lang string) []asset.File {
	return b.all(func(c *catalog.Catalog) []asset.File { return c.Translations(lang) })
}
