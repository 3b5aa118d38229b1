package entropy

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/guarded"
	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
	"github.com/uefs/uefs/internal/oodlestream/internal/cpu"
)

const maxFuzzSize = 1 << 16

// sampleArrays returns small coded arrays from the first chunks of the vectors.
func sampleArrays(t testing.TB) (samples []array) {
	names, _ := filepath.Glob(filepath.Join(fixture.Path(t, "oodle"), "[bu]*", "*"))
	var collect func(src bitstream.Bytes)
	collect = func(src bitstream.Bytes) {
		for a := (array{}); a.read(&src, ChunkSize) == nil; {
			if a.coding == codingComposite && len(a.payload) > 0 {
				collect(a.payload[1:])
			}
			if a.coding != codingRaw && len(a.payload) < 1000 && a.size < maxFuzzSize {
				samples = append(samples, a)
			}
		}
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		// The arrays follow three headers and the first eight bytes, and in
		// Leviathan perhaps a scale.
		collect(data[min(16, len(data)):])
		collect(data[min(17, len(data)):])
	}
	if len(samples) < 100 {
		t.Fatalf("only %d arrays", len(samples))
	}
	return samples
}

// splitCode is what comes of reading a split description, complete or not.
type splitCode struct {
	ok               bool
	position         uint
	symbols, lengths string
}

func readSplitCode(payload []byte) (code splitCode) {
	var h huffmanCode
	r := bitstream.Reader{Region: payload, Position: 2}
	if !h.readSplit(&r) || r.Occupied() > len(payload) {
		return code
	}
	lengths := h.lengths[:h.alphabet.size]
	if slices.Min(lengths) < 1 || slices.Max(lengths) > maxCodeLength {
		return code
	}
	return splitCode{true, r.Position, string(h.alphabet.symbols[:len(lengths)]), string(lengths)}
}

// FuzzArray holds the twins to the same output even where the array is invalid,
// as nearly every changed one is: a shared refusal alone would show little.
func FuzzArray(f *testing.F) {
	for _, a := range sampleArrays(f) {
		f.Add([]byte(a.payload), uint8(a.coding-1), uint16(a.size-1))
		if a.coding == codingHuffman6 {
			f.Add([]byte(a.payload), uint8(a.coding-1), uint16(a.size-100)) // both triples are invalid
		}
	}
	d, dst, src := new(Decoder), guarded.New(f, maxFuzzSize), guarded.New(f, maxFuzzSize)
	f.Fuzz(func(t *testing.T, payload []byte, coding uint8, size uint16) {
		payload = payload[:min(len(payload), maxFuzzSize)]
		decode := func(front bool) ([]byte, splitCode, error) {
			a := array{1 + int(coding%codingComposite), 1 + int(size), src.Copy(payload, front)}
			out := dst.Cut(a.size, front)
			clear(out)
			if a.coding == codingRunLength || a.coding == codingComposite {
				clear(d.scratch) // a failure can leave stale bytes of it in out
			}
			d.Reset()
			err := d.decode(out, &a, a.size)
			return bytes.Clone(out), readSplitCode(a.payload), err
		}
		assembly := cpu.Assembly
		cpu.Assembly = false
		want, wantCode, wantErr := decode(false)
		cpu.Assembly = assembly
		for _, front := range []bool{true, false} {
			got, code, err := decode(front)
			if !errors.Is(err, wantErr) || code != wantCode {
				t.Fatalf("got %v and %v, but plain Go gives %v and %v", err, code, wantErr, wantCode)
			}
			if !bytes.Equal(got, want) {
				t.Fatalf("the bytes differ from plain Go's, with error %v", err)
			}
		}
	})
}

// On most data the streams keep pace, so the limit of a forward one hides that of
// the backward one. A short pattern can be read faster one way than the other.
func TestHuffmanStreamsStopAtBothEnds(t *testing.T) {
	var h huffmanCode
	h.add(255, 1)
	for symbol := range byte(128) {
		h.add(symbol, 8)
	}
	if !h.build() {
		t.Fatal("the code is incomplete")
	}
	const size = 1 << 10
	random, src, out := rand.New(rand.NewPCG(1, 2)), guarded.New(t, size), make([]byte, 8*size)
	for i := range 1000 {
		pattern := le.AppendUint32(nil, random.Uint32()&random.Uint32())[:1+random.IntN(4)]
		data := bytes.Repeat(pattern, size)[:size]
		le.PutUint16(data, uint16(random.IntN(4)))
		// Each stream needs at least a third of the data, and the first has hardly any.
		if h.table.decode(out, src.Copy(data, i%2 == 0), false, len(out)) {
			t.Errorf("%x: accepted", pattern)
		}
	}
}
