package picture

import (
	"bytes"
	"context"
	"errors"
	"hash/adler32"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/pixel"
)

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{14}).Read(data) // it never fails
	return data
}

func randomPicture(name string, width, height, slices int) *Picture {
	format := pixel.Named(name)
	return FromSlices(format, width, height, slices, bytes.NewReader(randomBytes(int(format.SurfaceSize(width, height))*slices)))
}

func pixelsOf(t *testing.T, p *Picture) []byte {
	t.Helper()
	pixels := make([]byte, p.rowSize()*p.Height)
	if err := p.decodeRows(pixels, p.rowSize(), 0, p.Height); err != nil {
		t.Fatal(err)
	}
	return pixels
}

func compressed(t *testing.T, p *Picture) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := p.WriteCompressed(t.Context(), &file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// decodePNG returns the pixels of a file in a layout. It checks every checksum.
func decodePNG(t *testing.T, file []byte, layout pixel.Layout) (pixels []byte) {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	var samples []byte
	stored := 4
	switch m := decoded.(type) {
	case *image.Gray:
		return m.Pix
	case *image.Gray16:
		return m.Pix
	case *image.RGBA:
		samples = m.Pix
	case *image.NRGBA:
		samples = m.Pix
	case *image.RGBA64:
		samples = m.Pix
	case *image.NRGBA64:
		samples = m.Pix
	}
	for ; len(samples) > 0; samples = samples[stored*layout.Sample.Size():] {
		pixels = append(pixels, samples[:layout.Size()]...)
	}
	return pixels
}

func TestPNGHoldsThePixels(t *testing.T) {
	for _, c := range []struct {
		format                string
		width, height, slices int
	}{
		{"PF_G8", 1, 1, 1}, {"PF_G16", 7, 5, 3}, {"PF_G16R16", 9, 2, 1}, {"PF_A16B16G16R16", 3, 3, 1},
		{"PF_DXT1", 1022, 390, 1}, {"PF_ASTC_6x6", 50, 50, 6},
		// A row is longer than a piece, and then exactly one.
		{"PF_B8G8R8A8", 17000, 5, 1}, {"PF_G8", maxPiece - 1, 5, 1},
	} {
		p := randomPicture(c.format, c.width, c.height, c.slices)
		want := pixelsOf(t, p)
		for kind, file := range map[string][]byte{"stored": assettest.Bytes(t, p.File()), "compressed": compressed(t, p)} {
			if !bytes.Equal(decodePNG(t, file, p.Layout), want) {
				t.Errorf("the %s PNG of %v has other pixels", kind, c)
			}
		}
	}
}

func TestSizeNeedsNoPixels(t *testing.T) {
	for _, c := range []struct {
		format string
		side   int
		want   int64
	}{
		{"PF_DXT5", 64, 16_545}, {"PF_DXT1", 4096, 50_342_384}, {"PF_BC7", 4096, 67_123_974},
		{"PF_FloatRGBA", 16, 259 + 18*4 + 16*(16+2*4*16)}, {"PF_R16F", 16, 259 + 18 + 16*(16+2*16)},
	} {
		if got := FromSlices(pixel.Named(c.format), c.side, c.side, 1, nil).File().Size(); got != c.want {
			t.Errorf("%s of %d has %d bytes, want %d", c.format, c.side, got, c.want)
		}
	}
}

func TestConcurrentReadsEqualTheWhole(t *testing.T) {
	for _, format := range []string{"PF_DXT1", "PF_FloatRGBA"} {
		p := randomPicture(format, 520, 400, 1)
		whole := assettest.Bytes(t, p.File())
		file := p.File()
		var readers sync.WaitGroup
		for seed := range uint64(4) {
			readers.Go(func() {
				random := rand.New(rand.NewPCG(seed, 1))
				for range 20 {
					start := len(whole) - 1 - random.IntN(len(whole))>>random.IntN(20)
					want := whole[start:][:min(len(whole)-start, 1+random.IntN(2*bandSize))]
					got := make([]byte, len(want))
					if n, _ := file.ReadAt(got, int64(start)); !bytes.Equal(got[:n], want) {
						t.Errorf("%s: %d bytes at %d differ", format, len(want), start)
					}
				}
			})
		}
		readers.Wait()
	}
}

// counted returns a picture that counts the rows decoded.
func counted(p *Picture) (*Picture, *atomic.Int64) {
	rows := new(atomic.Int64)
	return p.Map(func([]byte) { rows.Add(1) }), rows
}

func TestAReadDecodesOnlyItsBands(t *testing.T) {
	p, rows := counted(randomPicture("PF_DXT1", 1024, 512, 1))
	const rowsInBand = 84
	file := p.File()
	read := func(start, size, want int64) {
		t.Helper()
		for at := start; at < start+size; at += 4096 {
			if _, err := file.ReadAt(make([]byte, min(4096, start+size-at)), at); err != nil {
				t.Fatal(err)
			}
		}
		if got := rows.Swap(0); got != want {
			t.Errorf("reading %d bytes at %d decoded %d rows, want %d", size, start, got, want)
		}
	}
	read(0, 33, 0)
	read(file.Size()/2, 20000, rowsInBand)
	read(0, file.Size(), 512-rowsInBand)
	read(file.Size()-pngEndSize, pngEndSize, 0)
}

func TestCompressionIsTheSameOnAnyNumberOfCores(t *testing.T) {
	p := randomPicture("PF_BC4", 2048, 1100, 1)
	want := compressed(t, p)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for takeSlot() {
		defer func() { <-aheadSlots() }()
	}
	if !bytes.Equal(compressed(t, p), want) {
		t.Error("the file differs when it is made by one goroutine")
	}
}

type failingWriter struct{ left int }

func (w *failingWriter) Write(p []byte) (int, error) {
	w.left--
	if w.left < 0 {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func TestFailuresStopTheWork(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	const side = 2000
	whole := FromSlices(pixel.Named("PF_G8"), side, side, 1, bytes.NewReader(make([]byte, side*side)))
	short := FromSlices(pixel.Named("PF_G8"), side, side, 1, bytes.NewReader(make([]byte, side*side-1)))
	_, readErr := io.Copy(io.Discard, short.File())
	for _, c := range []struct{ got, want error }{
		{whole.WriteCompressed(cancelled, io.Discard), context.Canceled},
		{whole.WriteCompressed(t.Context(), &failingWriter{left: 1}), io.ErrClosedPipe},
		{short.WriteCompressed(t.Context(), io.Discard), io.ErrUnexpectedEOF},
		{readErr, io.ErrUnexpectedEOF},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
	if held := len(aheadSlots()); held != 0 {
		t.Errorf("%d slots are still held", held)
	}
}

func TestAdlerEqualsTheStandardOne(t *testing.T) {
	for _, data := range [][]byte{randomBytes(70000), bytes.Repeat([]byte{255}, 70000)} {
		for _, size := range []int{0, 1, 31, 32, 33, 5535, 5536, 5537, 70000} {
			want := adler(adler32.Checksum(data[:size]))
			joined := adlerOf(data[:size/3]).join(adlerOf(data[size/3:size]), size-size/3)
			if got := adlerOf(data[:size]); got != want || joined != want {
				t.Errorf("%d bytes: got %x, and %x joined; want %x", size, got, joined, want)
			}
		}
	}
}
