//go:build !amd64 || noasm

package bink

func butterflies(s *spectrum, points, span int, twiddles []laneTwiddles) {
	plainButterflies(s, points, span, twiddles)
}
