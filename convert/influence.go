package convert

import (
	"hash/maphash"

	"github.com/uefs/uefs/internal/asset"
)

// Influences reports whether other assets might convert differently because f
// took the place of old, a file of the game that earlier converts. Either file
// is nil if its game has none.
func (c *Converter) Influences(f *File, earlier *Converter, old *File) bool {
	if f != nil && isLocres(*f) || old != nil && isLocres(*old) {
		return c.translations.lang != ""
	}
	now, known := c.surface(f)
	before, knownBefore := earlier.surface(old)
	return !known || !knownBefore || now != before || now.Defines
}

// surface gives a malformed package none, as nothing can be resolved in it.
func (c *Converter) surface(f *File) (s asset.Surface, known bool) {
	if f == nil {
		return s, true
	}
	s, err := c.library.Surface(*f)
	return s, !asset.IsReadError(err)
}

// LinksLike reports whether two games' container headers resolve references alike.
func (c *Converter) LinksLike(other *Converter) bool {
	seed := maphash.MakeSeed()
	return c.library.Linkage(seed) == other.library.Linkage(seed)
}
