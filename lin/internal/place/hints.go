package place

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/trace"
)

const unranked = math.MaxInt

// hints are what later traces add. They tell apart packages of one length with
// exports at the same offsets, which seeks alone cannot.
type hints struct {
	// archives are by address, in order of opening, as addresses are reused.
	archives map[uint32][]trace.Archive
	queued   map[string]int
	ranks    map[export]int
}

func newHints(t *trace.Trace) *hints {
	h := &hints{archives: map[uint32][]trace.Archive{}, queued: make(map[string]int, len(t.Queued)), ranks: map[export]int{}}
	for _, a := range slices.SortedStableFunc(slices.Values(t.Archives), func(a, b trace.Archive) int { return cmp.Compare(a.Op, b.Op) }) {
		h.archives[a.Address] = append(h.archives[a.Address], a)
	}
	for rank, name := range slices.Backward(t.Queued) {
		h.queued[strings.ToLower(name)] = rank
	}
	return h
}

// packageAt returns a test for the package whose reader made a step's seek.
func (h *hints) packageAt(step trace.Step) func(*replay.Package) bool {
	opened, name := h.archives[step.Archive], ""
	if n := sort.Search(len(opened), func(i int) bool { return opened[i].Op > step.Op }); n > 0 && step.Archive != 0 {
		name = reel.Stem(opened[n-1].Path)
	}
	return func(p *replay.Package) bool { return strings.EqualFold(p.Name, name) }
}

// rank is an export's place in the loader's queue.
func (h *hints) rank(e export) int {
	if len(h.queued) == 0 {
		return unranked
	}
	rank, known := h.ranks[e]
	if !known {
		if rank, known = h.queued[strings.ToLower(e.name())]; !known {
			rank = unranked
		}
		h.ranks[e] = rank
	}
	return rank
}
