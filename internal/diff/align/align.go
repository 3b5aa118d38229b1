// Package align finds what two sequences have in common, in linear time. A gap
// is a stretch of each between elements that are equal in both.
package align

import (
	"slices"
	"sort"
)

// The work allowed. Running out makes the gaps longer than they need be, but never wrong.
const (
	stepsPerElement = 256
	// maxDistance bounds the search's memory, which grows with its square.
	maxDistance = 2048
)

// A Gap is what stands in each sequence in the place of the other's.
type Gap struct{ BeforeStart, BeforeEnd, AfterStart, AfterEnd int }

// Sizes returns the numbers of elements on the two sides.
func (g Gap) Sizes() (before, after int) {
	return g.BeforeEnd - g.BeforeStart, g.AfterEnd - g.AfterStart
}

type sequences[T comparable] struct{ before, after []T }

// Gaps returns short gaps, in order, and the one gap that spans them all. A gap may be empty.
func Gaps[T comparable](before, after []T) (whole Gap, gaps []Gap) {
	s := sequences[T]{before, after}
	whole = s.trim(Gap{0, len(before), 0, len(after)})
	if gaps, found := s.shortest(whole); found {
		return whole, gaps
	}
	for _, g := range s.anchored(whole) {
		finer, found := s.shortest(g)
		if !found {
			finer = []Gap{g}
		}
		gaps = append(gaps, finer...)
	}
	return whole, gaps
}

func (s sequences[T]) trim(g Gap) Gap {
	open := func() bool { return g.BeforeStart < g.BeforeEnd && g.AfterStart < g.AfterEnd }
	for open() && s.before[g.BeforeStart] == s.after[g.AfterStart] {
		g.BeforeStart++
		g.AfterStart++
	}
	for open() && s.before[g.BeforeEnd-1] == s.after[g.AfterEnd-1] {
		g.BeforeEnd--
		g.AfterEnd--
	}
	return g
}

// shortest is Myers' search for a longest common subsequence. It gives up when
// its allowance is spent.
func (s sequences[T]) shortest(g Gap) (gaps []Gap, found bool) {
	before, after := s.before[g.BeforeStart:g.BeforeEnd], s.after[g.AfterStart:g.AfterEnd]
	if len(before) == 0 || len(after) == 0 {
		return []Gap{g}, true
	}
	// reached[d][r] is how far into before one gets with r removals and d-r insertions.
	var reached [][]int32
	steps := stepsPerElement * (len(before) + len(after))
	for d := 0; d <= maxDistance && steps > 0; d++ {
		reached = append(reached, make([]int32, d+1))
		for r := range d + 1 {
			x, _ := startOfRun(reached, d, r)
			y := x + d - 2*r
			steps--
			for x < len(before) && y < len(after) && before[x] == after[y] {
				x++
				y++
				steps--
			}
			reached[d][r] = int32(x)
			if x >= len(before) && y >= len(after) {
				return retrace(g, reached, d, r), true
			}
		}
	}
	return nil, false
}

// startOfRun takes the better of the two ways to make edit number d.
func startOfRun(reached [][]int32, d, r int) (x int, byRemoval bool) {
	switch {
	case d == 0:
		return 0, false
	case r == d || r > 0 && reached[d-1][r-1] >= reached[d-1][r]:
		return int(reached[d-1][r-1]) + 1, true
	}
	return int(reached[d-1][r]), false
}

func retrace(within Gap, reached [][]int32, d, r int) (gaps []Gap) {
	for ; d > 0; d-- {
		x, byRemoval := startOfRun(reached, d, r)
		i, j := within.BeforeStart+x, within.AfterStart+x+d-2*r
		if last := len(gaps) - 1; last < 0 || gaps[last].BeforeStart != i || gaps[last].AfterStart != j {
			gaps = append(gaps, Gap{i, i, j, j})
		}
		if last := &gaps[len(gaps)-1]; byRemoval {
			last.BeforeStart--
			r--
		} else {
			last.AfterStart--
		}
	}
	slices.Reverse(gaps)
	return gaps
}

// repeated is the place of an element that occurs more than once.
const repeated = -1

func places[T comparable](elements []T, start, end int) map[T]int {
	at := make(map[T]int)
	for i := start; i < end; i++ {
		if _, met := at[elements[i]]; met {
			at[elements[i]] = repeated
		} else {
			at[elements[i]] = i
		}
	}
	return at
}

// anchored splits a gap at the longest ordered run of elements that occur once
// in each sequence, as patience diff does.
func (s sequences[T]) anchored(g Gap) (gaps []Gap) {
	inBefore, inAfter := places(s.before, g.BeforeStart, g.BeforeEnd), places(s.after, g.AfterStart, g.AfterEnd)
	type anchor struct{ before, after, previous int }
	var anchors []anchor
	var ends []int // of the best run of each length
	for j := g.AfterStart; j < g.AfterEnd; j++ {
		i, found := inBefore[s.after[j]]
		if !found || i == repeated || inAfter[s.after[j]] == repeated {
			continue
		}
		length := sort.Search(len(ends), func(k int) bool { return anchors[ends[k]].before > i })
		previous := -1
		if length > 0 {
			previous = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, 0)
		}
		ends[length] = len(anchors)
		anchors = append(anchors, anchor{i, j, previous})
	}
	last := -1
	if len(ends) > 0 {
		last = ends[len(ends)-1]
	}
	for ; last >= 0; last = anchors[last].previous {
		at := anchors[last]
		if rest := (Gap{at.before + 1, g.BeforeEnd, at.after + 1, g.AfterEnd}); max(rest.Sizes()) > 0 {
			gaps = append(gaps, s.trim(rest))
		}
		g.BeforeEnd, g.AfterEnd = at.before, at.after
	}
	gaps = append(gaps, s.trim(g))
	slices.Reverse(gaps)
	return gaps
}
