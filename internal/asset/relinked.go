package asset

import (
	"bytes"
	"slices"
)

// Relinked returns the ids of the packages whose import lists differ between two
// games' container headers. From 5.0 to 5.2 only those lists say which package a
// reference leads to, so a reference can change in a package whose bytes do not.
func (l *Library) Relinked(earlier *Library) (ids []uint64) {
	if !l.listsImports() || !earlier.listsImports() {
		return nil
	}
	before := earlier.importLists()
	for id, list := range l.importLists() {
		if old, listed := before[id]; listed && !bytes.Equal(old, list) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (l *Library) listsImports() bool {
	s := l.mainStore()
	return s != nil && s.version >= 0 && s.version <= 2
}

// importLists gives each package the list of the container that ranks highest.
func (l *Library) importLists() map[uint64][]byte {
	count := 0
	for _, s := range l.stores() {
		count += len(s.packages)
	}
	lists := make(map[uint64][]byte, count)
	for _, s := range slices.Backward(l.stores()) {
		for _, p := range s.packages {
			lists[p.id], _ = s.imports(p.id)
		}
	}
	return lists
}
