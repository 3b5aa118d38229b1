package oodlestream

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"

	"github.com/uefs/uefs/internal/guarded"
)

// maxFuzzSize is enough for two blocks.
const maxFuzzSize = 2 * blockSize

// smallVectors returns the vectors that are quick to decode many times over.
func smallVectors(t testing.TB, maxStream, maxSize int) (small []vector) {
	for _, v := range readVectors(t) {
		if len(v.stream) <= maxStream && v.size <= maxSize {
			small = append(small, v)
		}
	}
	return small
}

func TestWrongSizesAreRefused(t *testing.T) {
	w := newTwins(t, maxFuzzSize)
	for _, v := range smallVectors(t, 8<<10, 64<<10) {
		refuse := func(what string, stream []byte, size int) {
			if _, err := w.decode(t, stream, size); !errors.Is(err, ErrCorrupt) {
				t.Errorf("%s, %s: got %v", v.name, what, err)
			}
		}
		for cut := 1; cut <= len(v.stream); cut += 1 + cut/2 {
			refuse("cut short", v.stream[:len(v.stream)-cut], v.size)
			refuse("cut short", v.stream[:cut-1], v.size)
		}
		refuse("a byte added", append(bytes.Clone(v.stream), 0), v.size)
		// A fill is the same stream at any size.
		if !bytes.HasPrefix(v.stream[2:], []byte{0x07, 0xFF, 0xFF}) {
			refuse("dst too short", v.stream, v.size-1)
			refuse("dst too long", v.stream, v.size+1)
		}
	}
}

func TestDamageStaysInBounds(t *testing.T) {
	w, random := newTwins(t, maxFuzzSize), rand.New(rand.NewPCG(1, 2))
	refused, tried := 0, 0
	for _, v := range smallVectors(t, 24<<10, 64<<10) {
		for range 8 {
			stream := bytes.Clone(v.stream)
			stream[random.IntN(len(stream))] ^= 1 << random.IntN(8)
			if _, err := w.decode(t, stream, v.size); err != nil {
				refused++
			}
			tried++
		}
	}
	if refused < tried/4 {
		t.Errorf("only %d of %d damaged streams were refused", refused, tried)
	}
}

func TestRefusals(t *testing.T) {
	// chunk wraps the one chunk of a Kraken stream.
	chunk := func(data string) string { return "\x8C\x06\x00\x00" + string([]byte{byte(len(data) - 1)}) + data }
	// nest wraps an array of 300 bytes in a composite one, with an empty array.
	nest := func(array string) string {
		return "\x50\x04\xAC\x00" + string([]byte{byte(len(array) + 3)}) + "\x02\x80\x00" + array
	}
	deep := "\x30\x04\xAC\x00\x01x" // run-length: 300 times x
	for range 7 {
		deep = nest(deep)
	}
	w := newTwins(t, 300)
	if got, err := w.decode(t, []byte(chunk(deep)), 300); err != nil || string(got) != strings.Repeat("x", 300) {
		t.Errorf("arrays eight deep: got %q, %v", got, err)
	}
	for _, c := range []struct {
		stream string
		kind   error
		text   string
	}{
		{"\x8C\x05\x00\x10", ErrUnsupported, "5 (LZNA)"},
		{"\x8C\x0B\x00\x10", ErrUnsupported, "11 (BitKnit)"},
		{"\x8C\x08\x00\x10", ErrUnsupported, "8 (unknown)"},
		{"\x8C\x7F\x00\x10", ErrUnsupported, "--oodle-lib"},
		{"", ErrCorrupt, "cut short"},
		{"\x78\x9C\x00\x00", ErrCorrupt, "block header"},
		{"\x8C\x06\x0B\xFF\xFF\x00", ErrCorrupt, "quantum header"},
		{"\x8C\x06\x00\x01\x2C", ErrCorrupt, "quantum header"},
		{chunk("\x90\x00\x01x"), ErrCorrupt, "literal mode"},
		{chunk("\x60\x04\xAC\x00\x01x"), ErrCorrupt, "array header"},
		{chunk("\x20\x04\xAC\x00\x01\xC0"), ErrCorrupt, "Huffman code"},
		{chunk("\x10\x04\xAC\x00\x01\x80"), ErrCorrupt, "tANS weights"},
		{chunk("\x30\x04\xAC\x00\x01xy"), ErrCorrupt, "left over"},
		{chunk(nest(deep)), ErrCorrupt, "nesting"},
	} {
		if _, err := w.decode(t, []byte(c.stream), 300); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%x: got %v, want %q", c.stream, err, c.text)
		}
	}
}

// Memory within the capacity of a slice is not the decoder's to use.
func TestSpareCapacityIsUntouched(t *testing.T) {
	const spare = 64
	region := guarded.New(t, maxFuzzSize)
	for _, v := range smallVectors(t, 64<<10, 64<<10) {
		dst := bytes.Repeat([]byte{0xA5}, v.size+spare)
		// The spare capacity of src lies in the guard page.
		src := unsafe.Slice(&region.Copy(v.stream, false)[0], len(v.stream)+spare)[:len(v.stream)]
		if err := Decompress(dst[:v.size], src); err != nil || bytes.Count(dst[v.size:], []byte{0xA5}) != spare {
			t.Errorf("%s: %v, and %x follows dst", v.name, err, dst[v.size:])
		}
	}
}

func FuzzDecompress(f *testing.F) {
	for _, v := range smallVectors(f, 12<<10, maxFuzzSize) {
		f.Add(v.stream, uint32(v.size), uint16(2048))
	}
	// These have raw arrays, so a change reaches the command loops.
	for seed := range uint64(150) {
		if stream, decoded := generate(seed); len(stream) <= 2<<10 {
			f.Add(stream, uint32(len(decoded)), uint16(len(decoded)/2))
		}
	}
	w := newTwins(f, maxFuzzSize)
	f.Fuzz(func(t *testing.T, stream []byte, size uint32, wanted uint16) {
		stream, size = stream[:min(len(stream), maxFuzzSize)], size%(maxFuzzSize+1)
		w.checkPrefix(t, stream, int(size), min(int(wanted), int(size)))
	})
}
