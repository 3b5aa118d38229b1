//go:build !noasm

package lz

// The command loops look up all that a command means, as branches on its fields
// would predict badly. Every table by command has entries of eight bytes.

// lzFields describes the commands of Kraken or Leviathan.
type lzFields struct {
	// reorder moves the selected entry to the front of the recent distances, which
	// have the next new one behind them. A row's offset is the command's selector bits.
	reorder     [256]byte
	run, length [256]lengthField
	// The steps are how many bytes a command moves along each list.
	runStep, lengthStep, distanceStep [256]int64
}

// interleaving deals 16 literals from four strings, starting with one of them.
type interleaving struct {
	shuffle [16]byte
	// String i supplies (n + round[i]) / 4 of the first n.
	round [4]uint32
}

type commandFields struct {
	kraken, leviathan lzFields
	interleavings     [4]interleaving
	// nearStep is how many bytes of near distances a Mermaid command takes.
	nearStep [256]int64
	// The shuffle at offset 32-n moves a vector of literals on by n bytes, with zeros in front.
	delay [64]byte
}

// period repeats the first bytes of a vector to fill two.
type period struct {
	shuffle [64]byte
	step    int64 // the most whole periods in those
}

var (
	fields  commandFields
	periods [17]period
)

func init() {
	for c := range 256 {
		fields.kraken.set(c, c&3, c>>2&15, 15, c>>6 == 3)
		fields.leviathan.set(c, c>>3&3, c&7, 7, c>>5 == 7)
	}
	for c := firstShort; c < firstRepeat; c++ {
		fields.nearStep[c] = 2
	}
	for i := range fields.delay {
		fields.delay[i] = byte(i - 32)
	}
	for selector := range 8 {
		for to := range 8 {
			from := to
			if to == 0 {
				from = selector
			} else if to <= selector {
				from--
			}
			fields.leviathan.reorder[32*selector+4*to] = byte(from)
			if selector < 4 && to < 4 {
				le.PutUint32(fields.kraken.reorder[64*selector+4*to:], uint32(from)*0x04040404+0x03020100)
			}
		}
	}
	for first := range fields.interleavings {
		row := &fields.interleavings[first]
		for i := range row.shuffle {
			row.shuffle[i] = byte((first+i)%4*4 + i/4)
		}
		for i := range row.round {
			row.round[(first+i)%4] = uint32(3 - i)
		}
	}
	for distance := 1; distance < len(periods); distance++ {
		p := &periods[distance]
		for i := range p.shuffle {
			p.shuffle[i] = byte(i % distance)
		}
		p.step = int64(len(p.shuffle) / distance * distance)
	}
}

func (f *lzFields) set(command, run, length, longLength int, newDistance bool) {
	f.run[command] = newLengthField(run, 0, 3)
	f.length[command] = newLengthField(length, 2, longLength)
	f.runStep[command] = 4 * int64(f.run[command].values())
	f.lengthStep[command] = 4 * int64(f.length[command].values())
	if newDistance {
		f.distanceStep[command] = 4
	}
}
