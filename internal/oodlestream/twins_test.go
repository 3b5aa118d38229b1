package oodlestream

import (
	"bytes"
	"cmp"
	"errors"
	"testing"
	"unsafe"

	"github.com/uefs/uefs/internal/guarded"
	"github.com/uefs/uefs/internal/oodlestream/internal/cpu"
	"github.com/uefs/uefs/internal/oodlestream/internal/entropy"
	"github.com/uefs/uefs/internal/oodlestream/internal/lz"
)

// twins decodes with and without assembly, with the input, the output and the
// decoder's lists each against a guard page.
type twins struct {
	decoder *lz.Decoder
	// scratch keeps the decoder's alive, as the collector does not look into guarded memory.
	scratch  []byte
	dst, src guarded.Region
	plain    []byte
}

func newTwins(t testing.TB, maxSize int) *twins {
	size := int(unsafe.Sizeof(lz.Decoder{}))
	memory := guarded.New(t, size).Cut(size, false)
	decoder := (*lz.Decoder)(unsafe.Pointer(&memory[0]))
	scratch, err := decoder.Arrays.Scratch(entropy.MaxScratch) // so it is never replaced
	if err != nil {
		t.Fatal(err)
	}
	return &twins{
		decoder: decoder,
		scratch: scratch,
		dst:     guarded.New(t, maxSize),
		src:     guarded.New(t, maxSize),
		plain:   make([]byte, maxSize),
	}
}

// decode returns what all the ways of decoding agree on. The result lasts until the next call.
func (w *twins) decode(t testing.TB, stream []byte, size int) ([]byte, error) {
	t.Helper()
	return w.decodePrefix(t, stream, size, size)
}

func (w *twins) decodePrefix(t testing.TB, stream []byte, size, wanted int) ([]byte, error) {
	t.Helper()
	assembly := cpu.Assembly
	cpu.Assembly = false
	want := w.plain[:size]
	clear(want)
	wantErr := decompress(w.decoder, want, stream, wanted)
	want = want[:wanted]
	cpu.Assembly = assembly
	if wantErr != nil && errors.Is(wantErr, ErrCorrupt) == errors.Is(wantErr, ErrUnsupported) {
		t.Fatalf("error of no one kind: %v", wantErr)
	}
	for _, front := range []bool{true, false} {
		src, got := w.src.Copy(stream, front), w.dst.Cut(size, front)
		// What dst held before must not show in the result.
		for n := copy(got, "\xA5"); n < size; n *= 2 {
			copy(got[n:], got[:n])
		}
		err := decompress(w.decoder, got, src, wanted)
		switch {
		case !bytes.Equal(src, stream):
			t.Fatal("src was written to")
		case wanted < size && (err != nil || wantErr != nil):
			// Whether damage is noticed depends on just where each twin stops.
			wantErr = cmp.Or(wantErr, err)
		case (err == nil) != (wantErr == nil):
			t.Fatalf("got %v, but plain Go gives %v", err, wantErr)
		case err == nil && !bytes.Equal(got[:wanted], want):
			t.Fatal("the bytes differ from plain Go's")
		}
	}
	return want, wantErr
}

// checkPrefix decodes any stream whole and in part. If the whole is valid, the part must agree with it.
func (w *twins) checkPrefix(t testing.TB, stream []byte, size, wanted int) {
	t.Helper()
	whole, wholeErr := w.decode(t, stream, size)
	want := bytes.Clone(whole[:wanted])
	if got, err := w.decodePrefix(t, stream, size, wanted); wholeErr == nil && (err != nil || !bytes.Equal(got, want)) {
		t.Fatalf("the first %d bytes are wrong, or an error: %v", wanted, err)
	}
}
