package entropy

import (
	"math/bits"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

const (
	minTANSBits  = 8
	maxTANSSlots = 1 << 11
)

// tansSlot is one state: it yields symbol, and goes to state base + bits(width).
type tansSlot struct {
	width  uint8
	symbol byte
	base   uint16
}

// tansTable reads the description of a set of weights and builds their table.
type tansTable struct {
	slots    [maxTANSSlots]tansSlot
	bits     int
	alphabet alphabet
	weights  [256]uint16 // parallel to alphabet.symbols
}

// read reports whether the description gives weights that fill the table.
func (t *tansTable) read(r *bitstream.Reader) bool {
	if r.Bits(1) != 0 {
		return false
	}
	t.bits = minTANSBits + r.Bits(2)
	if r.Bits(1) == 0 {
		return t.readSparse(r)
	}
	return t.readDense(r)
}

func (t *tansTable) readSparse(r *bitstream.Reader) bool {
	count, width := r.Bits(3)+1, r.Bits(4)
	if width < 1 || width > t.bits {
		return false
	}
	t.alphabet.size = 0
	weight, missing := 0, 1<<t.bits
	for range count {
		symbol := byte(r.Bits(8))
		weight += r.Bits(width)
		missing -= weight
		if weight == 0 || !t.insert(symbol, weight) {
			return false
		}
	}
	return missing >= max(2, weight) && t.insert(byte(r.Bits(8)), missing)
}

// insert keeps the symbols in order, and reports whether this one is new.
func (t *tansTable) insert(symbol byte, weight int) bool {
	symbols, i := &t.alphabet.symbols, t.alphabet.size
	for ; i > 0 && symbols[i-1] > symbol; i-- {
		symbols[i], t.weights[i] = symbols[i-1], t.weights[i-1]
	}
	symbols[i], t.weights[i] = symbol, uint16(weight)
	t.alphabet.size++
	return i == 0 || symbols[i-1] != symbol
}

func (t *tansTable) readDense(r *bitstream.Reader) bool {
	minWidth := r.Bits(3)
	a := &t.alphabet
	if !a.readCounts(r) || a.size < 2 || !a.readShape(r) {
		return false
	}
	estimate, total := 6, 0
	for i, class := range a.unary[:a.size] {
		width := minWidth + int(class)
		if width > 15 {
			return false
		}
		value := 1<<width - 1<<minWidth + r.Bits(width)
		predicted := estimate >> 2
		if near := predicted + unfold(value); value <= 2*predicted {
			value = near
		}
		estimate += min(value, 2*predicted) - predicted
		t.weights[i] = uint16(value + 1)
		total += value + 1
	}
	return total == 1<<t.bits
}

// build deals the symbols into four lanes, with those of weight 1 behind them.
func (t *tansTable) build() {
	weights := t.weights[:t.alphabet.size]
	size := 1 << t.bits
	shared := size
	for _, weight := range weights {
		if weight == 1 {
			shared--
		}
	}
	var lanes [4]int
	for j := range lanes {
		lanes[j] = j*(shared/4) + min(j, shared%4)
	}
	single, dealt := shared, 0
	for i, weight := range weights {
		symbol := t.alphabet.symbols[i]
		if weight == 1 {
			t.slots[single] = tansSlot{width: uint8(t.bits), symbol: symbol}
			single++
			continue
		}
		x := uint(weight)
		for j, at := range lanes {
			end := at + (int(weight)+(dealt-j-1)&3)>>2
			for ; at < end; at++ {
				width := t.bits + 1 - bits.Len(x)
				t.slots[at] = tansSlot{uint8(width), symbol, uint16(int(x)<<(width&15) - size)}
				x++
			}
			lanes[j] = end
		}
		dealt += int(weight)
	}
}
