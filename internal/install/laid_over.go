package install

// IsLaidOver reports whether the container is from a source after the first.
func (c *Container) IsLaidOver() bool { return c.from.number > 0 }
