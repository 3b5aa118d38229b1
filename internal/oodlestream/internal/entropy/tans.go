package entropy

import (
	"errors"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

const tansStates = 5

var (
	errTANSWeights = errors.New("bad tANS weights")
	errTANSData    = errors.New("bad tANS data")
)

// tansStreams is five states that draw on a facing pair of low-first streams,
// five steps from the forward one and then five from the backward one.
type tansStreams struct {
	out       []byte // what is still to be decoded
	data      []byte
	positions [2]uint // in bits, from the start of data and from its end
	states    [tansStates]uint
}

func (t *tansTable) decode(out []byte, payload bitstream.Bytes) error {
	r := bitstream.Reader{Region: payload}
	if len(out) < tansStates || !t.read(&r) || r.Occupied() > len(payload) {
		return errTANSWeights
	}
	t.build()

	steps := len(out) - tansStates
	s := tansStreams{out: out[:steps], data: payload[r.Occupied():]}
	for i := range s.states {
		s.states[i] = uint(s.peek(i&1)) & (1<<t.bits - 1)
		s.positions[i&1] += uint(t.bits)
	}
	s.startFast(&t.slots)
	s.finish(&t.slots)

	// The final states are themselves the last bytes.
	for i, state := range s.states {
		if state > 255 {
			return errTANSData
		}
		out[steps+i] = byte(state)
	}
	if (s.positions[0]+7)/8+(s.positions[1]+7)/8 != uint(len(s.data)) {
		return errTANSData
	}
	return nil
}

// peek returns at least the next 57 bits of a stream, enough for five steps.
func (s *tansStreams) peek(stream int) uint64 {
	position := s.positions[stream]
	return loadLowFirst(s.data, position, stream == 1) >> (position % 8)
}

// finish takes the remaining steps, starting with the forward stream.
func (s *tansStreams) finish(slots *[maxTANSSlots]tansSlot) {
	for out, stream := s.out, 0; len(out) > 0; stream ^= 1 {
		word, used := s.peek(stream), uint(0)
		group := out[:min(len(out), tansStates)]
		for i := range group {
			slot := slots[s.states[i]%maxTANSSlots]
			group[i] = slot.symbol
			s.states[i] = uint(slot.base) + uint(word)&(1<<(slot.width&31)-1)
			word >>= slot.width & 63
			used += uint(slot.width)
		}
		s.positions[stream] += used
		out = out[len(group):]
	}
}
