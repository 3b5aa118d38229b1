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

// bothRoundsFast decodes all of the rounds or none, and returns how many.
func bothRoundsFast(t *[2]triple, table *huffmanTable, rounds int) int {
	if !cpu.Assembly {
		return 0
	}
	huffmanSix(t, table, rounds)
	return rounds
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
