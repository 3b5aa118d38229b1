package asset

import (
	"slices"
	"sync"
)

// A hashScheme is a way in which importers refer to an export.
type hashScheme uint8

const (
	// globalIndex is UE4's: the hash of the whole path.
	globalIndex hashScheme = iota
	// publicHash is UE5's: the hash of the path inside the package.
	publicHash
	hashSchemes
)

type exportIndex struct {
	once    sync.Once
	exports map[uint64]int
}

// stores reports whether Export.Hash is of a scheme.
func (p *Package) stores(scheme hashScheme) bool {
	return p.Zen != nil && (p.Layout == Zen4) == (scheme == globalIndex)
}

// exportsBy computes the hashes that a header does not store, so that packages
// of any two layouts can refer to each other, as a loose file over a game does.
func (p *Package) exportsBy(scheme hashScheme) map[uint64]int {
	index := &p.byHash[scheme]
	index.once.Do(func() {
		index.exports = make(map[uint64]int, len(p.Exports))
		var key pathKey
		for i := range slices.Backward(p.Exports) {
			hash := p.Exports[i].Hash
			if !p.stores(scheme) {
				key = p.exportKey(key[:0], i, scheme)
				if hash = key.hash(); scheme == globalIndex {
					hash = uint64(key.id(idPackage))
				}
			}
			index.exports[hash] = i
		}
	})
	return index.exports
}

func (p *Package) exportKey(key pathKey, export int, scheme hashScheme) pathKey {
	switch e := &p.Exports[export]; {
	case e.Outer > 0:
		return p.exportKey(key, int(e.Outer-1), scheme).child(e.Name)
	case scheme == globalIndex:
		return key.add(unlocalised(p.Name)).child(e.Name)
	default:
		return key.add(e.Name)
	}
}

// findExport returns a nil package if p is nil or lacks the export.
func findExport(p *Package, scheme hashScheme, hash uint64) (*Package, int) {
	const fewEnoughToScan = 32
	if p == nil {
		return nil, 0
	}
	if p.stores(scheme) && len(p.Exports) <= fewEnoughToScan {
		for i := range p.Exports {
			if p.Exports[i].Hash == hash {
				return p, i
			}
		}
	} else if i, found := p.exportsBy(scheme)[hash]; found {
		return p, i
	}
	return nil, 0
}
