package catalog

import "github.com/uefs/uefs/internal/layout"

// NeedsMappings reports whether some container's properties are unversioned. A cook
// writes all its packages one way, so a few of each container tell.
func (c *Catalog) NeedsMappings() bool {
	const triesPerLayer = 4
	index := c.Install.Index
	tries := make([]int, len(c.Install.Layers))
	for position := range index.Len() {
		s := index.At(position)
		if !layout.IsPackage(s) || tries[s.Layer()] == triesPerLayer {
			continue
		}
		tries[s.Layer()]++
		if p, err := c.Library.OpenOnce(c.File(s)); err == nil && p.Unversioned() {
			return true
		}
	}
	return false
}
