//go:build !noasm

package entropy

import "github.com/uefs/uefs/internal/oodlestream/internal/cpu"

// Each function here does as much of its job as is safe with whole words, and
// leaves the rest, and every error, to the plain Go that follows its call.

func (t *triple) startFast(table *huffmanTable) {
	if cpu.Assembly && t.safeRounds() > 0 {
		t.out = t.out[huffmanThree(t, table):]
	}
}

// startBothFast advances two triples together, which hides the latency of their lookups.
func startBothFast(t *[2]triple, table *huffmanTable) {
	for cpu.Assembly {
		rounds := min(t[0].safeRounds(), t[1].safeRounds())
		if rounds < 2 {
			return
		}
		huffmanSix(t, table, rounds)
		t[0].out, t[1].out = t[0].out[rounds*huffmanRound:], t[1].out[rounds*huffmanRound:]
	}
}

// safeRounds returns a number of rounds that stay within the output and the data.
// A round loads eight bytes from each stream, and moves it on by at most seven.
// It stores one byte more than it decodes.
func (t *triple) safeRounds() int {
	left := len(t.data) - int(max(t.positions[0], t.positions[1], t.positions[2])/8)
	return min((len(t.out)-1)/huffmanRound, (left-1)/7)
}

func (s *tansStreams) startFast(slots *[maxTANSSlots]tansSlot) {
	if cpu.Assembly {
		s.out = s.out[tansSteps(s, slots):]
	}
}

// huffmanThree returns the number of symbols decoded. The first round must be safe.
//
//go:noescape
func huffmanThree(t *triple, table *huffmanTable) int

//go:noescape
func huffmanSix(t *[2]triple, table *huffmanTable, rounds int)

// tansSteps returns the number of steps taken, a multiple of ten.
//
//go:noescape
func tansSteps(s *tansStreams, slots *[maxTANSSlots]tansSlot) int
