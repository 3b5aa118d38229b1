//go:build !linux

package diskfile

// Prefetch does nothing here: the system reads ahead as it sees fit.
func (f *File) Prefetch(_, _ int64) {}
