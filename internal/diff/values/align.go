package values

import (
	"hash/fnv"
	"io"
	"slices"
	"sort"
)

// An edit replaces an element of the old array by one of the new. An index of
// -1 makes it an insertion or a removal.
type edit struct{ before, after int }

// A gap is a stretch of each array between elements that are equal in both.
type gap struct{ beforeStart, beforeEnd, afterStart, afterEnd int }

func (g gap) sizes() (before, after int) {
	return g.beforeEnd - g.beforeStart, g.afterEnd - g.afterStart
}

// The work allowed for each element, which keeps alignment linear. Running out
// makes the list of edits longer than it need be, but never wrong.
const (
	stepsPerElement = 256
	// maxDistance bounds the search's memory, which grows with its square.
	maxDistance = 2048
	// maxSkew is the most insertions among elements that all changed.
	maxSkew = 32
)

type alignment struct {
	before, after []string
	edits         []edit
}

// align returns few edits that turn one array into the other, in order.
func align(before, after []string) []edit {
	a := alignment{before: before, after: after}
	whole := a.trim(gap{0, len(before), 0, len(after)})
	gaps, found := a.shortest(whole)
	if !found {
		for _, g := range a.anchored(whole) {
			finer, found := a.shortest(g)
			if !found {
				finer = []gap{g}
			}
			gaps = append(gaps, finer...)
		}
	}
	if a.suitsSlots(whole, gaps) {
		gaps = []gap{whole}
	}
	for _, g := range gaps {
		a.pairUp(g)
	}
	return a.edits
}

func (a *alignment) trim(g gap) gap {
	open := func() bool { return g.beforeStart < g.beforeEnd && g.afterStart < g.afterEnd }
	for open() && a.before[g.beforeStart] == a.after[g.afterStart] {
		g.beforeStart++
		g.afterStart++
	}
	for open() && a.before[g.beforeEnd-1] == a.after[g.afterEnd-1] {
		g.beforeEnd--
		g.afterEnd--
	}
	return g
}

// suitsSlots reports whether going slot by slot is no worse than the gaps, as
// for a colour whose parts happen to shift. A tie goes to slots only for
// numbers, since a name or a struct that is kept is better told as kept.
func (a *alignment) suitsSlots(whole gap, gaps []gap) bool {
	n, m := whole.sizes()
	if n != m || n == 0 {
		return false
	}
	saved := 0
	for _, g := range gaps {
		saved += max(g.sizes())
	}
	for i := range n {
		if a.before[whole.beforeStart+i] != a.after[whole.afterStart+i] {
			saved--
		}
	}
	first := a.before[whole.beforeStart][0]
	return saved > 0 || saved == 0 && first != '"' && !isContainer(first)
}

// shortest is Myers' search for a longest common subsequence. It gives up when
// its allowance is spent.
func (a *alignment) shortest(g gap) (gaps []gap, found bool) {
	before, after := a.before[g.beforeStart:g.beforeEnd], a.after[g.afterStart:g.afterEnd]
	if len(before) == 0 || len(after) == 0 {
		return []gap{g}, true
	}
	// reached[d][r] is how far into before one gets with r removals and d-r insertions.
	var reached [][]int32
	steps := stepsPerElement * (len(before) + len(after))
	for d := 0; d <= maxDistance && steps > 0; d++ {
		reached = append(reached, make([]int32, d+1))
		for r := range d + 1 {
			x, _ := startOfRun(reached, d, r)
			y := x + d - 2*r
			for steps--; x < len(before) && y < len(after) && before[x] == after[y]; steps-- {
				x, y = x+1, y+1
			}
			if reached[d][r] = int32(x); x >= len(before) && y >= len(after) {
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

func retrace(within gap, reached [][]int32, d, r int) (gaps []gap) {
	for ; d > 0; d-- {
		x, byRemoval := startOfRun(reached, d, r)
		i, j := within.beforeStart+x, within.afterStart+x+d-2*r
		if last := len(gaps) - 1; last < 0 || gaps[last].beforeStart != i || gaps[last].afterStart != j {
			gaps = append(gaps, gap{i, i, j, j})
		}
		if last := &gaps[len(gaps)-1]; byRemoval {
			last.beforeStart--
			r--
		} else {
			last.afterStart--
		}
	}
	slices.Reverse(gaps)
	return gaps
}

// anchored splits a gap at the longest ordered run of elements that occur once
// in each array, as patience diff does.
func (a *alignment) anchored(g gap) (gaps []gap) {
	const repeated = -1
	places := func(elements []string, start, end int) map[string]int {
		at := make(map[string]int)
		for i := start; i < end; i++ {
			if _, met := at[elements[i]]; met {
				at[elements[i]] = repeated
			} else {
				at[elements[i]] = i
			}
		}
		return at
	}
	inBefore, inAfter := places(a.before, g.beforeStart, g.beforeEnd), places(a.after, g.afterStart, g.afterEnd)
	type anchor struct{ before, after, previous int }
	var anchors []anchor
	var ends []int // of the best run of each length
	for j := g.afterStart; j < g.afterEnd; j++ {
		i, found := inBefore[a.after[j]]
		if !found || i == repeated || inAfter[a.after[j]] == repeated {
			continue
		}
		length, previous := sort.Search(len(ends), func(k int) bool { return anchors[ends[k]].before > i }), -1
		if length > 0 {
			previous = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, 0)
		}
		ends[length], anchors = len(anchors), append(anchors, anchor{i, j, previous})
	}
	last := -1
	if len(ends) > 0 {
		last = ends[len(ends)-1]
	}
	for ; last >= 0; last = anchors[last].previous {
		at := anchors[last]
		if rest := (gap{at.before + 1, g.beforeEnd, at.after + 1, g.afterEnd}); max(rest.sizes()) > 0 {
			gaps = append(gaps, a.trim(rest))
		}
		g.beforeEnd, g.afterEnd = at.before, at.after
	}
	gaps = append(gaps, a.trim(g))
	slices.Reverse(gaps)
	return gaps
}

// pairUp turns a gap into edits. Where one side is longer, the elements that
// look least like any of the other side are those that came or went.
func (a *alignment) pairUp(g gap) {
	short, long := a.before[g.beforeStart:g.beforeEnd], a.after[g.afterStart:g.afterEnd]
	grew := len(short) <= len(long)
	if !grew {
		short, long = long, short
	}
	paired := 0
	for i, isPaired := range choosePartners(short, long) {
		e := edit{-1, g.afterStart + i}
		switch {
		case grew && isPaired:
			e.before = g.beforeStart + paired
		case isPaired:
			e = edit{g.beforeStart + i, g.afterStart + paired}
		case !grew:
			e = edit{g.beforeStart + i, -1}
		}
		if isPaired {
			paired++
		}
		if !isPaired || a.before[e.before] != a.after[e.after] {
			a.edits = append(a.edits, e)
		}
	}
}

// choosePartners marks as many elements of long as short has, so that in order
// they have the most parts in common with those.
func choosePartners(short, long []string) []bool {
	chosen, skew := make([]bool, len(long)), len(long)-len(short)
	if skew == 0 || len(short) == 0 || min(skew, len(short)) > maxSkew || !isContainer(short[0][0]) {
		for i := range short {
			chosen[i] = true
		}
		return chosen
	}
	shortParts, longParts := partHashes(short), partHashes(long)
	// best[s] is the score of the elements so far, with at most s of long passed over.
	best, passes := make([]int, skew+1), make([]bool, len(short)*(skew+1))
	for i := range short {
		for s := range best {
			if best[s] += countShared(shortParts[i], longParts[i+s]); s > 0 && best[s-1] >= best[s] {
				best[s], passes[i*(skew+1)+s] = best[s-1], true
			}
		}
	}
	for i, s := len(short)-1, skew; i >= 0; i-- {
		for passes[i*(skew+1)+s] {
			s--
		}
		chosen[i+s] = true
	}
	return chosen
}

// partHashes sums up each container by its first members or elements.
func partHashes(elements []string) [][]uint32 {
	const most = 64
	all, hash := make([][]uint32, len(elements)), fnv.New32a()
	for i, element := range elements {
		if !isContainer(element[0]) {
			continue
		}
		for part := range parts(element) {
			hash.Reset()
			_, _ = io.WriteString(hash, part)
			if all[i] = append(all[i], hash.Sum32()); len(all[i]) == most {
				break
			}
		}
		slices.Sort(all[i])
	}
	return all
}

func countShared(a, b []uint32) (shared int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return shared
}
