//go:build !noasm

package bink

// butterflies is plainButterflies, four at a time. It needs only SSE, which every
// amd64 has. Its addresses depend on the size of the transform, never on a stream.
//
//go:noescape
func butterflies(s *spectrum, points, span int, twiddles []laneTwiddles)
