package catalog

// NeedsMappings reports whether some container's properties are unversioned. A cook
// writes all its packages one way, so a few of each container tell.
func (c *Catalog) NeedsMappings() bool {
	const triesPerLayer = 4
	for _, s := range c.samplePackages(triesPerLayer) {
		if p, err := c.Library.OpenOnce(c.File(s)); err == nil && p.Unversioned() {
			return true
		}
	}
	return false
}
