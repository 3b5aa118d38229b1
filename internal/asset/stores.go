package asset

import (
	"cmp"
	"slices"
)

const (
	containerHeaderMagic = 0x496F436E
	// storeUE4 stands for the version of a container header that has none.
	storeUE4 = -1
)

// A store is a container header: the packages of a container and what they import.
type store struct {
	file    File
	version int32
	// packages is sorted by id, and entries is what it indexes. Both are kept for
	// 5.0 to 5.2 only, whose packages do not name their imports themselves.
	packages []storedPackage
	entries  []byte
	// redirects gives the package that stands in for another.
	redirects map[uint64]uint64
}

type storedPackage struct {
	id    uint64
	entry int
}

func readStoreVersion(c *Cursor) int32 {
	if start := *c; c.U32() != containerHeaderMagic {
		*c = start
		return storeUE4
	}
	return int32(c.U32() &^ (1 << 31))
}

// storeReleases returns the releases that write a version of container header.
func storeReleases(version int32) []Release {
	switch version {
	case 0, 1:
		return releaseRange(500, 500)
	case 2:
		return releaseRange(501, 502)
	case 3:
		return releaseRange(503, 504)
	case 4:
		return releaseRange(505, 505)
	}
	return nil
}

func parseStore(data []byte) (*store, error) {
	c := NewCursor(data, nil)
	s := &store{version: readStoreVersion(&c)}
	ids, entries := s.readPackages(&c)
	if c.Err() != nil {
		return nil, c.Err()
	}
	if s.version >= 0 && s.version <= 2 {
		s.entries, s.packages = entries, make([]storedPackage, len(ids)/8)
		for i := range s.packages {
			s.packages[i] = storedPackage{le.Uint64(ids[8*i:]), i}
		}
		slices.SortStableFunc(s.packages, func(a, b storedPackage) int { return cmp.Compare(a.id, b.id) })
	}
	s.readRedirects(&c)
	return s, nil
}

// readRedirects finds none in a header that is cut short, whose import lists
// are good all the same.
func (s *store) readRedirects(c *Cursor) {
	const idPair, mappedName = 16, 8
	size := idPair + mappedName
	if s.version >= 2 {
		c.Array(8) // optional segments
		c.Array(1)
	}
	if s.version >= 0 {
		readNameBatch(c)
	}
	if s.version >= 1 {
		c.Array(8 + mappedName) // localised packages
	} else {
		for range c.Count(8) { // cultures
			c.rawString()
			c.Array(idPair)
		}
	}
	if s.version == storeUE4 {
		size = idPair
	}
	for pair := range slices.Chunk(c.Array(size), size) {
		if s.redirects == nil {
			s.redirects = map[uint64]uint64{}
		}
		s.redirects[le.Uint64(pair)] = le.Uint64(pair[8:])
	}
}

// imports returns the ids of the packages that one imports, eight bytes each.
func (s *store) imports(id uint64) ([]byte, bool) {
	const entrySize, importsAt = 24, 8
	i, found := slices.BinarySearchFunc(s.packages, id, func(p storedPackage, id uint64) int { return cmp.Compare(p.id, id) })
	if !found {
		return nil, false
	}
	view := s.packages[i].entry*entrySize + importsAt
	c := NewCursor(s.entries, nil)
	c.SetPos(view)
	count, distance := int(c.I32()), int(c.I32())
	if count == 0 {
		return nil, c.Err() == nil
	}
	c.SetPos(view + distance)
	list := c.Bytes(8 * count)
	return list, c.Err() == nil
}
