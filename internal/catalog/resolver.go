package catalog

import (
	"io"
	"slices"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/tree"
)

// An asset.File's Key is a tree.Stored's ID, or a chunk's layer and number, with
// these marks.
const (
	keyLayerShift = 32
	keyChunk      = 1 << 56
	keyGlobal     = 1 << 57
	keyMappings   = 1 << 58
)

// A storedReader reads a file of the tree. It lets SideFile go from an asset.File,
// which has no room for more, back to the file's place.
type storedReader struct {
	catalog *Catalog
	tree.Stored
}

// File returns a stored asset, joined to its .uexp.
func (c *Catalog) File(s tree.Stored) asset.File {
	f := asset.File{
		Key: s.ID(), Origin: s.Layer() + 1, Path: s.SourcePath(), ModTime: s.ModTime(),
		Main: io.NewSectionReader(storedReader{c, s}, 0, s.Size()),
	}
	if exports, found := c.Install.Layout.ExportsOf(s); found {
		f.Exports = exports.Reader()
		if exports.ModTime().After(f.ModTime) {
			f.ModTime = exports.ModTime()
		}
	}
	return f
}

// headerReader is for a look at a header, which is seldom worth caching blocks for.
func (c *Catalog) headerReader(s tree.Stored) *io.SectionReader {
	if chunks := c.Install.Layers[s.Layer()].Chunks; chunks != nil && !c.options.ReadsFurther {
		return install.UncachedReader(chunks, s.Number())
	}
	return s.Reader()
}

// SideFile implements asset.SideFiles, for a package from any Catalog.
func (*Catalog) SideFile(of asset.File, ending string) (asset.File, bool) {
	outer, _, _ := of.Main.Outer()
	reader, isStored := outer.(storedReader)
	if !isStored {
		return asset.File{}, false
	}
	return reader.catalog.fileIf(reader.catalog.Install.Layout.SideFile(reader.Stored, ending))
}

func (c *Catalog) fileIf(s tree.Stored, found bool) (asset.File, bool) {
	if !found {
		return asset.File{}, false
	}
	return c.File(s), true
}

// PackageByID implements asset.Resolver.
func (c *Catalog) PackageByID(id uint64) (asset.File, bool) {
	return c.fileIf(c.Install.Layout.ByID(id))
}

// PackageByName implements asset.Resolver.
func (c *Catalog) PackageByName(name string) (asset.File, bool) {
	return c.fileIf(c.Install.Layout.ByName(name))
}

func chunkFile(in *install.Container, key uint64, origin, number int) asset.File {
	return asset.File{Key: key, Origin: origin, Path: in.Path, Main: tree.Reader(in.Source, number), ModTime: in.Source.ModTime()}
}

// GlobalChunk implements asset.Resolver.
func (c *Catalog) GlobalChunk(chunkType uint8) (asset.File, bool) {
	if global := c.Install.Global; global != nil {
		for number := range global.Chunks.Len() {
			if chunk, ok := global.Chunks.Chunk(number); ok && chunk.Type == chunkType && chunk.ID == 0 {
				return chunkFile(global, keyGlobal|uint64(number), 0, number), true
			}
		}
	}
	return asset.File{}, false
}

// ContainerHeaders implements asset.Resolver.
func (c *Catalog) ContainerHeaders() []asset.File { return c.headers() }

func (c *Catalog) findHeaders() (headers []asset.File) {
	for layer, in := range slices.Backward(c.Install.Layers) {
		if in.Chunks == nil {
			continue
		}
		for number := range in.Chunks.Len() {
			chunk, ok := in.Chunks.Chunk(number)
			if !ok {
				break
			}
			if chunk.Kind == container.ChunkContainerHeader {
				key := keyChunk | uint64(layer)<<keyLayerShift | uint64(number)
				headers = append(headers, chunkFile(in, key, layer+1, number))
			}
		}
	}
	return headers
}
