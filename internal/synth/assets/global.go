package assets

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
)

// A Chunk is one of the global container. Its id is zero but for the type.
type Chunk struct {
	Type uint8
	Data []byte
}

// Global returns the chunks that name the native objects that packages refer to.
func Global(release asset.Release, packages ...Cooked) []Chunk {
	var objects []object
	for _, p := range packages {
		for _, path := range p.Scripts {
			for _, o := range [...]object{{pkg: objectAt(path).pkg}, objectAt(path)} {
				if !slices.Contains(objects, o) {
					objects = append(objects, o)
				}
			}
		}
	}
	var table nameTable
	entries := scriptObjects(objects, &table)
	var names, hashes buffer
	if release >= 500 {
		names.nameBatch(table.names)
		return []Chunk{{5, append(names, entries...)}}
	}
	names.ue4Names(table.names)
	hashes.nameHashes(table.names)
	return []Chunk{{7, entries}, {8, names}, {9, hashes}}
}

func scriptObjects(objects []object, names *nameTable) (b buffer) {
	const globalName = 2 << 30
	b.count(len(objects))
	for _, o := range objects {
		name, outer, class := o.pkg, nullID, nullID
		if o.name != "" {
			name, outer = o.name, scriptID(object{pkg: o.pkg})
		}
		if of, isDefault := strings.CutPrefix(o.name, "Default__"); isDefault {
			class = scriptID(object{o.pkg, of})
		}
		b.u64s([]uint64{names.intern(name) | globalName, scriptID(o), outer, class})
	}
	return b
}

// ContainerHeader returns the chunk that lists a container's packages with their
// imports. Only 5.0 to 5.2 need it to resolve references.
func ContainerHeader(release asset.Release, containerID uint64, packages ...Cooked) []byte {
	var b buffer
	entrySize, listAt := 16, 0
	if release >= 500 {
		b.u32(0x496F436E)
		b.count([...]int{1, 2, 2, 3, 3, 4, 5, 5, 5}[release-500])
	}
	if b.u64(containerID); release <= 500 {
		b.count(len(packages))
	}
	if release < 500 {
		b.count(0) // no names
		b.count(8)
		b.u64(hashAlgorithm)
		entrySize, listAt = 32, 24
	} else if release < 503 {
		entrySize, listAt = 24, 8
	}
	b.count(len(packages))
	store := make(buffer, entrySize*len(packages))
	for i, p := range packages {
		b.u64(p.ID)
		list := i*entrySize + listAt
		if release < 503 {
			counts := list - 8 - 8*int(bit(release < 500))
			store.set(counts, p.exports)
			store.set(counts+4, 1) // bundles
		}
		if release < 500 {
			store.set(i*entrySize, len(p.Main))
		}
		store.set(list, len(p.Imports))
		store.set(list+4, len(store)-list)
		for _, name := range p.Imports {
			store.u64(asset.PackageID(name))
		}
	}
	b.count(len(store))
	b.raw(store)
	// No optional packages, translations, redirects or soft references.
	b.zeros(4 * [...]int{2, 3, 5, 6, 9}[bit(release >= 500)+bit(release >= 501)+bit(release >= 505)+bit(release >= 506)])
	return b
}
