package audiotest

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
)

var le = binary.LittleEndian

// Samples are a decoded sound.
type Samples struct {
	Channels, Rate int
	// Values are interleaved.
	Values []int16
}

// Frames returns the length.
func (s Samples) Frames() int64 { return int64(len(s.Values) / s.Channels) }

// ParseWAV reads 16-bit samples. It takes all that follows the header, since a
// program that writes to a pipe cannot give the size.
func ParseWAV(t testing.TB, file []byte) Samples {
	t.Helper()
	_, data, found := bytes.Cut(file, []byte("data"))
	if !found || string(file[8:16]) != "WAVEfmt " || le.Uint16(file[34:]) != 16 {
		t.Fatalf("not a WAV of 16 bits: %.44q", file)
	}
	s := Samples{Channels: int(le.Uint16(file[22:])), Rate: int(le.Uint32(file[24:])), Values: make([]int16, len(data[4:])/2)}
	for i := range s.Values {
		s.Values[i] = int16(le.Uint16(data[4+2*i:]))
	}
	return s
}

// Compare returns the largest difference between samples, and the ratio of the
// signal to the differences in decibels. The lengths must be equal.
func Compare(t testing.TB, got, want []int16) (largest int, decibels float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d samples, want %d", len(got), len(want))
	}
	var signal, noise float64
	for i := range got {
		difference := int(got[i]) - int(want[i])
		largest = max(largest, difference, -difference)
		signal += float64(want[i]) * float64(want[i])
		noise += float64(difference * difference)
	}
	return largest, 10 * math.Log10(signal/noise)
}

// CheckRanges reads ranges of a file from several goroutines, and compares them with the whole.
func CheckRanges(t testing.TB, file io.ReaderAt, whole []byte) {
	t.Helper()
	var readers sync.WaitGroup
	for seed := range uint64(3) {
		readers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 4 {
				start := random.IntN(len(whole))
				got := make([]byte, 1+random.IntN(min(len(whole)-start, 20_000)))
				n, err := file.ReadAt(got, int64(start))
				if n != len(got) || !bytes.Equal(got, whole[start:start+n]) {
					t.Errorf("the %d bytes at %d differ from those of a whole read: %d, %v", len(got), start, n, err)
				}
			}
		})
	}
	readers.Wait()
}

// ReadEnds reads the start and the end of a file of any size, for a fuzz target.
// A read may fail, but not come up short in silence.
func ReadEnds(t testing.TB, file *io.SectionReader) {
	t.Helper()
	part := make([]byte, min(file.Size(), 32<<10))
	for _, offset := range []int64{file.Size() - int64(len(part)), 0} {
		if n, err := file.ReadAt(part, offset); n < len(part) && err == nil {
			t.Fatalf("read %d of %d bytes at %d, with no error", n, len(part), offset)
		}
	}
}

// A Counter counts the bytes that are read from a stream.
type Counter struct {
	atomic.Int64
	data *bytes.Reader
}

// Counted returns a reader of data, and its counter.
func Counted(data []byte) (*io.SectionReader, *Counter) {
	c := &Counter{data: bytes.NewReader(data)}
	return io.NewSectionReader(c, 0, int64(len(data))), c
}

// ReadAt implements io.ReaderAt.
func (c *Counter) ReadAt(p []byte, offset int64) (int, error) {
	c.Add(int64(len(p)))
	return c.data.ReadAt(p, offset)
}
