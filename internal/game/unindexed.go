package game

import (
	"fmt"
	"io"
	"path"
	"sync/atomic"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// unindexed gives paths to a container that has no directory index, from the
// names that its packages hold.
type unindexed struct {
	*container.Container
	path string
	warn func(error)
	// paths is by file number; it is empty for chunks that stay unnamed.
	paths []string
}

var bulkExtensions = map[container.ChunkKind]string{
	container.ChunkBulk:         ".ubulk",
	container.ChunkOptionalBulk: ".uptnl",
	container.ChunkMappedBulk:   ".m.ubulk",
}

func lacksNames(c *Container) bool {
	if c.chunks == nil || c.Info.Indexed {
		return false
	}
	for number := range c.chunks.Len() {
		if chunk, ok := c.chunks.Chunk(number); ok && (chunk.Kind == container.ChunkPackage || bulkExtensions[chunk.Kind] != "") {
			return true
		}
	}
	return false
}

// namePackages comes before nameBulkData in every container, because bulk data
// often lies in another container than its package.
func (u *unindexed) namePackages(l *layout) {
	u.paths = make([]string, u.Len())
	var unnamed atomic.Int64
	parallel.For(u.Len(), func(number int) {
		chunk, _ := u.Chunk(number)
		if chunk.Kind != container.ChunkPackage {
			return
		}
		identity, err := asset.Identify(io.NewSectionReader(readOnce{u.Container, number}, 0, u.Size(number)))
		if err != nil || !isPackageName(identity.Name) {
			unnamed.Add(1)
			return
		}
		extension := ".uasset"
		if identity.Map {
			extension = ".umap"
		}
		u.paths[number] = l.stemFor(identity.Name) + segmentMark(chunk) + extension
	})
	for number, named := range u.paths {
		if chunk, _ := u.Chunk(number); named != "" && segmentMark(chunk) == "" {
			l.namedStems[chunk.ID] = stemOf(named)
		}
	}
	if unnamed.Load() > 0 {
		u.warn(fmt.Errorf("%s: has no directory index, and %d package(s) do not give their own name; find them under %s/containers", u.path, unnamed.Load(), tree.MetaName))
	}
}

// segmentMark tells an editor-only segment from the package that shares its id.
func segmentMark(chunk container.Chunk) string {
	if chunk.Index != 0 {
		return ".o"
	}
	return ""
}

func (u *unindexed) nameBulkData(l *layout) {
	for number := range u.paths {
		chunk, _ := u.Chunk(number)
		extension := bulkExtensions[chunk.Kind]
		if extension == "" {
			continue
		}
		stem, found := l.namedStems[chunk.ID]
		if known, ok := l.byChunkID(chunk.ID); ok && !found {
			stem, found = stemOf(known.Path()), true
		}
		if chunk.Group != 0 {
			extension = fmt.Sprintf(".%03d%s", chunk.Group, extension)
		}
		if found {
			u.paths[number] = stem + segmentMark(chunk) + extension
		}
	}
}

func (u *unindexed) List(l tree.Lister) error {
	listPaths(l, u.paths)
	return nil
}

func listPaths(l tree.Lister, paths []string) {
	for number, whole := range paths {
		if whole != "" {
			dir, name := path.Split(whole)
			l.File(dir, []byte(name), number)
		}
	}
}
