package install

import (
	"errors"
	"fmt"
	"io"
	"path"
	"sync/atomic"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// unindexed gives paths to a container that has no directory index, from the
// names that its packages hold.
type unindexed struct {
	*container.Container
	path     string
	leaveOut func(error)
	// paths is by file number; it is empty for chunks that stay unnamed.
	paths []string
}

// ErrUnnamed marks the gap of packages that can be read, but have no path.
var ErrUnnamed = errors.New("do not give their own name")

var bulkExtensions = map[container.ChunkKind]string{
	container.ChunkBulk:         ".ubulk",
	container.ChunkOptionalBulk: ".uptnl",
	container.ChunkMappedBulk:   ".m.ubulk",
}

func lacksNames(c *Container) bool {
	if c.Chunks == nil || c.Info.Indexed {
		return false
	}
	for number := range c.Chunks.Len() {
		if chunk, ok := c.Chunks.Chunk(number); ok && (chunk.Kind == container.ChunkPackage || bulkExtensions[chunk.Kind] != "") {
			return true
		}
	}
	return false
}

// namePackages comes before nameBulkData in every container, because bulk data
// often lies in another container than its package.
func (u *unindexed) namePackages(l *layout.Layout, stems map[uint64]string) {
	u.paths = make([]string, u.Len())
	var unnamed atomic.Int64
	parallel.For(u.Len(), func(number int) {
		chunk, _ := u.Chunk(number)
		if chunk.Kind != container.ChunkPackage {
			return
		}
		identity, err := asset.Identify(UncachedReader(u.Container, number))
		if err != nil || !layout.IsPackageName(identity.Name) {
			unnamed.Add(1)
			return
		}
		extension := ".uasset"
		if identity.Map {
			extension = ".umap"
		}
		u.paths[number] = l.StemFor(identity.Name) + segmentMark(chunk) + extension
	})
	for number, named := range u.paths {
		if chunk, _ := u.Chunk(number); named != "" && segmentMark(chunk) == "" {
			stems[chunk.ID] = tree.StemOf(named)
		}
	}
	if unnamed.Load() > 0 {
		u.leaveOut(fmt.Errorf("%s: has no directory index, and %d package(s) %w; find them under %s/containers", u.path, unnamed.Load(), ErrUnnamed, tree.MetaName))
	}
}

// segmentMark tells an editor-only segment from the package that shares its id.
func segmentMark(chunk container.Chunk) string {
	if chunk.Index != 0 {
		return ".o"
	}
	return ""
}

func (u *unindexed) nameBulkData(l *layout.Layout, stems map[uint64]string) {
	for number := range u.paths {
		chunk, _ := u.Chunk(number)
		extension := bulkExtensions[chunk.Kind]
		if extension == "" {
			continue
		}
		stem, found := stems[chunk.ID]
		if known, ok := l.ByChunkID(chunk.ID); ok && !found {
			stem, found = tree.StemOf(known.Path()), true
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

// UncachedReader is for a look at the start of many files, whose blocks are not
// worth caching. It may miss damage, so its bytes must not be passed on.
func UncachedReader(c *container.Container, number int) *io.SectionReader {
	return io.NewSectionReader(uncachedFile{c, number}, 0, c.Size(number))
}

type uncachedFile struct {
	container *container.Container
	number    int
}

func (f uncachedFile) ReadAt(p []byte, off int64) (int, error) {
	return f.container.ReadOnce(f.number, p, off)
}

func isUnnamed(gap tree.Gap) bool { return errors.Is(gap.Err, ErrUnnamed) }
