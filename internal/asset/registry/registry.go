package registry

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/uefs/uefs/internal/asset"
)

// MaxSize bounds a registry.
const MaxSize = 1 << 30

const magic = "\xE7\x9E\x7F\x71\x3A\x49\xB0\xE9\x32\x91\xB3\x88\x07\x81\x38\x1B"

// The first version with each feature.
const (
	oldestVersion         = 2
	withoutGroups         = 3
	withHardManage        = 5
	withMD5               = 6
	withDependencyFlags   = 7
	withTagStore          = 8
	withPackageVersions   = 9
	withImportedClasses   = 10
	withUE5Version        = 11
	withChunkHashes       = 13
	withClassPaths        = 14
	withoutObjectPaths    = 15
	withFilterFlag        = 16
	withExtensions        = 17
	withLongPackageHashes = 20
	withWideManageFlags   = 22
	withAlignment         = 24
	newestVersion         = 24
)

// A Registry is a file that has been checked. It refers to the bytes that it was
// parsed from, and is safe for concurrent use.
type Registry struct {
	Version int
	// Warning is set if bytes follow the last record.
	Warning error

	data []byte
	// isFiltered is set if what only the editor needs was left out.
	isFiltered bool
	names      []string
	store      tagStore

	assets, packages table
	nodes            []int32 // where each starts
}

// A table is a run of records.
type table struct{ start, count int }

// Parse reads a whole AssetRegistry.bin of at most MaxSize.
func Parse(data []byte) (*Registry, error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("it does not start as an asset registry does; it is older than UE4.12, or the game changes the format")
	}
	registry := &Registry{data: data}
	r := registry.readerAt(len(magic))
	r.onlyChecks = true
	registry.Version = int(r.I32())
	if r.Err() == nil && (registry.Version < oldestVersion || registry.Version > newestVersion) {
		return nil, fmt.Errorf("its format is version %d, and uefs reads %d to %d", registry.Version, oldestVersion, newestVersion)
	}
	end := len(data)
	for _, part := range []struct {
		name string
		read func()
	}{
		{"names", func() { end = r.readNames() }},
		{"tags", r.readTagStore},
		{"assets", r.checkAssets},
		{"dependencies", r.checkNodes},
		{"packages", r.checkPackages},
	} {
		part.read()
		if r.Err() != nil {
			return nil, fmt.Errorf("its %s are damaged, or the game changes the format (%w)", part.name, r.Err())
		}
	}
	if r.Pos() > end {
		return nil, errors.New("it is damaged, or the game changes the format (its records run into its names)")
	}
	if r.Pos() < end {
		registry.Warning = fmt.Errorf("%d bytes after its last record are not understood", end-r.Pos())
	}
	return registry, nil
}

// readNames returns where the records must end.
func (r *reader) readNames() (end int) {
	if r.Version >= withFilterFlag {
		r.isFiltered = r.Bool32()
	}
	if r.Version >= withTagStore {
		r.names = r.NameBatch()
		return len(r.data)
	}
	const hashesSize, shortestName = 4, 8
	offset := r.I64()
	back := r.Pos()
	r.SetPos(int(min(offset, MaxSize+1)))
	count := r.Count(shortestName)
	if count > asset.MaxNames {
		r.Fail(errTooManyNames)
	}
	for ; count > 0 && r.Err() == nil; count-- {
		name := r.text()
		if len(name) > asset.MaxNameLength {
			r.Fail(errLongName)
		}
		r.names = append(r.names, name)
		r.Skip(hashesSize)
	}
	r.SetPos(back)
	return int(offset)
}

// records yields each record of a table, in one value that it reuses.
func records[Record any](registry *Registry, t table, read func(*reader, *Record)) iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		if t.count == 0 {
			return
		}
		r := registry.readerAt(t.start)
		var record Record
		for range t.count {
			read(r, &record)
			if !yield(&record) {
				return
			}
		}
	}
}

// checkTable steps over a counted run of records.
func checkTable[Record any](r *reader, shortest int, read func(*reader, *Record)) table {
	count := r.Count(shortest)
	t := table{r.Pos(), count}
	if count == 0 {
		return t
	}
	var record Record
	for ; count > 0 && r.Err() == nil; count-- {
		read(r, &record)
	}
	return t
}

// IsRegistry reports whether a file's name is one that the cook gives a registry.
func IsRegistry(name string) bool {
	lower := strings.ToLower(name)
	return strings.HasSuffix(lower, ".bin") && strings.Contains(lower, "assetregistry")
}
