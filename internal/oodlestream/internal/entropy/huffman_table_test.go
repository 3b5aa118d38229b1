package entropy

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/oodlestream/internal/cpu"
)

// randomLengths returns the lengths of a complete code.
func randomLengths(random *rand.Rand) []byte {
	lengths := []byte{1, 1}
	for size := 2 + random.IntN(255); len(lengths) < size; {
		if i := random.IntN(len(lengths)); lengths[i] < maxCodeLength {
			lengths[i]++
			lengths = slices.Insert(lengths, random.IntN(len(lengths)), lengths[i])
		}
	}
	return lengths
}

// definedTable assigns the codewords one by one, as the format defines them.
func definedTable(symbols, lengths []byte) (table huffmanTable, complete bool) {
	code, placed := 0, 0
	for length := byte(1); length <= maxCodeLength; length++ {
		for i, symbol := range symbols {
			if lengths[i] != length {
				continue
			}
			placed++
			for range huffmanSlots >> length {
				slot := bits.Reverse16(uint16(code)) >> (16 - maxCodeLength) % huffmanSlots
				table.lengths[slot] = length
				table.symbols[slot] = symbol
				code++
			}
		}
	}
	return table, code == huffmanSlots && placed == len(symbols)
}

// The decoding loops trust every entry, so a table is either right or refused.
func TestHuffmanTables(t *testing.T) {
	assembly := cpu.Assembly
	defer func() { cpu.Assembly = assembly }()
	random := rand.New(rand.NewPCG(1, 2))
	var h huffmanCode // each table is built over the remains of the last
	for range 1000 {
		lengths := randomLengths(random)
		switch random.IntN(6) {
		case 0:
			lengths[random.IntN(len(lengths))] = byte(random.IntN(maxCodeLength + 2))
		case 1:
			lengths = lengths[:random.IntN(len(lengths))]
		case 2:
			lengths = append(lengths, byte(random.IntN(maxCodeLength+2)))[:min(len(lengths)+1, 256)]
		}
		h.alphabet.size = 0
		for _, length := range lengths {
			h.add(byte(random.Uint32()), int(length))
		}
		want, complete := definedTable(h.alphabet.symbols[:len(lengths)], lengths)
		if assembly && (h.buildFast() != complete || complete && h.table != want) {
			t.Fatalf("assembly is wrong on %v", lengths)
		}
		h.table = huffmanTable{}
		cpu.Assembly = false
		if h.build() != complete || complete && h.table != want {
			t.Fatalf("plain Go is wrong on %v", lengths)
		}
		cpu.Assembly = assembly
	}
}
