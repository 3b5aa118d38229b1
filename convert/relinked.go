package convert

// Relinked returns the ids of the packages whose references may lead elsewhere
// than in an earlier build, even if their bytes are the same.
func (c *Converter) Relinked(earlier *Converter) []uint64 {
	return c.library.Relinked(earlier.library)
}
