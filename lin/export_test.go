package lin

// Path spares tests a tree.Lister.
func (s *Source) Path(file int) string { return s.images[file].Path }
