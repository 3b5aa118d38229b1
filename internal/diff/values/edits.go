package values

import (
	"hash/fnv"
	"io"
	"slices"

	"github.com/uefs/uefs/internal/diff/align"
)

// An edit replaces an element of the old array by one of the new. An index of
// -1 makes it an insertion or a removal.
type edit struct{ before, after int }

// maxSkew is the most insertions among elements that all changed.
const maxSkew = 32

type alignment struct {
	before, after []string
	edits         []edit
}

// findEdits returns few edits that turn one array into the other, in order.
func findEdits(before, after []string) []edit {
	a := alignment{before: before, after: after}
	whole, gaps := align.Gaps(before, after)
	if a.suitsSlots(whole, gaps) {
		gaps = []align.Gap{whole}
	}
	for _, g := range gaps {
		a.pairUp(g)
	}
	return a.edits
}

// suitsSlots reports whether going slot by slot is no worse than the gaps, as
// for a colour whose parts happen to shift. A tie goes to slots only for
// numbers, since a name or a struct that is kept is better told as kept.
func (a *alignment) suitsSlots(whole align.Gap, gaps []align.Gap) bool {
	n, m := whole.Sizes()
	if n != m || n == 0 {
		return false
	}
	saved := 0
	for _, g := range gaps {
		saved += max(g.Sizes())
	}
	for i := range n {
		if a.before[whole.BeforeStart+i] != a.after[whole.AfterStart+i] {
			saved--
		}
	}
	first := a.before[whole.BeforeStart][0]
	return saved > 0 || saved == 0 && first != '"' && !isContainer(first)
}

// pairUp turns a gap into edits. Where one side is longer, the elements that
// look least like any of the other side are those that came or went.
func (a *alignment) pairUp(g align.Gap) {
	short, long := a.before[g.BeforeStart:g.BeforeEnd], a.after[g.AfterStart:g.AfterEnd]
	grew := len(short) <= len(long)
	if !grew {
		short, long = long, short
	}
	paired := 0
	for i, isPaired := range choosePartners(short, long) {
		e := edit{-1, g.AfterStart + i}
		switch {
		case grew && isPaired:
			e.before = g.BeforeStart + paired
		case isPaired:
			e = edit{g.BeforeStart + i, g.AfterStart + paired}
		case !grew:
			e = edit{g.BeforeStart + i, -1}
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
