package bink

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/audio/audiotest"
	"github.com/uefs/uefs/internal/synth/sounds"
)

// Package soundwave tests this decoder on the engine's own streams.

func open(t testing.TB, stream *io.SectionReader) *io.SectionReader {
	t.Helper()
	sound, err := Open(stream)
	if err != nil {
		t.Fatal(err)
	}
	return sound.File
}

func TestEveryBlockSizeAndCountOfChannels(t *testing.T) {
	for _, c := range []struct{ rate, channels, frames int }{
		{8000, 1, 1000}, {8000, 2, 960}, {11025, 3, 500}, {16000, 4, 500}, {16000, 5, 500}, {22049, 6, 500}, {8000, 7, 1}, {8000, 8, 481},
		{22050, 1, 1000}, {96000, 1, 2000},
	} {
		signal := sounds.Tones(c.rate, c.channels, c.frames)
		file := open(t, assettest.Section(sounds.EncodeBink(signal, 16).Stream()))
		got := audiotest.ParseWAV(t, assettest.Bytes(t, file))
		// The step of 11.5 makes noise with a deviation of 5.
		if largest, _ := audiotest.Compare(t, got.Values, signal.Interleaved()); largest > 30 || got.Channels != c.channels || got.Rate != c.rate {
			t.Errorf("%+v: %d channels at %d Hz, and a sample is off by %d", c, got.Channels, got.Rate, largest)
		}
	}
}

func TestQuantizeRoundsAndClamps(t *testing.T) {
	values := []float32{0.49, -0.51, 32766.6, 32768, -32768.4, -32769, 5e6, -5e6, -13e6, 1e14, -1e14}
	want := sounds.U16(0, -1, 32767, 32767, -32768, -32768, 32767, -32768, -32768, 32767, -32768)
	got := make([]byte, len(want))
	quantize(got, 2, values)
	if !bytes.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
}

func TestButterfliesEqualTheirPlainTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size, transform := range transforms {
		for _, p := range transform().passes {
			var fast spectrum
			for i := range fast.re {
				fast.re[i], fast.im[i] = random.Float32(), random.Float32()
			}
			plain := fast
			butterflies(&fast, size/2, p.span, p.twiddles)
			plainButterflies(&plain, size/2, p.span, p.twiddles)
			for i := range fast.re {
				// A compiler may fuse the twin's multiplications and additions.
				if math.Hypot(float64(fast.re[i]-plain.re[i]), float64(fast.im[i]-plain.im[i])) > 1e-5 {
					t.Fatalf("size %d, span %d: point %d differs", size, p.span, i)
				}
			}
		}
	}
}

var short = sounds.EncodeBink(sounds.Tones(8000, 1, 7*480+100), 16)

func TestSeekingReadsLittle(t *testing.T) {
	long := short.Repeated(60_000)
	const lastRound = 59_990 / 7 * 7
	// The packets go round in sevens, so the end equals the second round.
	want := assettest.Bytes(t, io.NewSectionReader(open(t, assettest.Section(short.Repeated(14).Stream())), 44+7*960, 7*960))
	lyingTable := long.Stream()
	lyingTable[headerSize]++
	lyingBlock := long.Chunks(5000)
	lyingBlock[2][17]++
	for name, c := range map[string]struct {
		stream      []byte
		readsLittle bool
	}{
		"a seek table":       {long.Stream(), true},
		"seek blocks":        {slices.Concat(long.Chunks(5000)...), true},
		"a wrong seek table": {lyingTable, false},
		"a wrong seek block": {slices.Concat(lyingBlock...), false},
	} {
		stream, read := audiotest.Counted(c.stream)
		file := open(t, stream)
		if read.Load() != headerSize {
			t.Errorf("%s: opening read %d bytes", name, read.Load())
		}
		if got := assettest.Bytes(t, io.NewSectionReader(file, 44+lastRound*960, 7*960)); !bytes.Equal(got, want) {
			t.Errorf("%s: the end has other samples", name)
		}
		if c.readsLittle && read.Load() > stream.Size()/3 {
			t.Errorf("%s: read %d of %d bytes", name, read.Load(), stream.Size())
		}
		read.Store(0)
		if got := assettest.Bytes(t, io.NewSectionReader(file, 44+(lastRound-700)*960, 7*960)); !bytes.Equal(got, want) || read.Load() > 128<<10 {
			t.Errorf("%s: going back read %d bytes, or gave other samples", name, read.Load())
		}
	}
}

// engineStream is stereo from 5.4. It has seek blocks before packets 0 and 168, of 190.
func engineStream(t testing.TB) []byte {
	const stem = "sounds/ue5.4-bink/WaterDrips05"
	export := fixture.Read(t, stem+".uexp")
	return append(export[bytes.Index(export, []byte(Magic)):][:headerSize], fixture.Read(t, stem+".ubulk")...)
}

func TestTheEnginesSeekBlocksAreUsed(t *testing.T) {
	stream, read := audiotest.Counted(engineStream(t))
	file := open(t, stream)
	assettest.Bytes(t, io.NewSectionReader(file, file.Size()-4, 4))
	if read.Load() > stream.Size()/2 {
		t.Errorf("the last frame took %d of %d bytes", read.Load(), stream.Size())
	}
}

func TestABadPacketIsAReadError(t *testing.T) {
	for name, damage := range map[string]func(packet []byte) []byte{
		"no mark":         func(p []byte) []byte { return append([]byte{0}, p[1:]...) },
		"too few bits":    func(p []byte) []byte { return slices.Concat(sounds.U16(packetMark, len(p)-8), p[4:len(p)-4]) },
		"bytes left over": func(p []byte) []byte { return slices.Concat(sounds.U16(packetMark, len(p)), p[4:], sounds.U32(0)) },
		"only ones":       func(p []byte) []byte { return append(p[:4:4], bytes.Repeat([]byte{0xFF}, len(p)-4)...) },
		"empty":           func([]byte) []byte { return sounds.U16(packetMark, 0) },
		"short too soon":  func(p []byte) []byte { return append(sounds.U16(packetMark, shortPacket, len(p)-4, 479), p[4:]...) },
		"missing":         func([]byte) []byte { return nil },
	} {
		b := short
		b.Packets = slices.Clone(b.Packets)
		b.Packets[3] = damage(b.Packets[3])
		got, err := io.ReadAll(open(t, assettest.Section(b.Stream())))
		if !errors.Is(err, audio.ErrDamaged) || name != "missing" && len(got) != 44+3*960 {
			t.Errorf("%s: read %d bytes, then %v", name, len(got), err)
		}
	}
}

func TestBadHeaders(t *testing.T) {
	for name, c := range map[string]struct {
		offset int
		bytes  []byte
		want   error
	}{
		"version 2":    {4, []byte{2}, audio.ErrUnsupported},
		"variant 0":    {18, []byte{0}, audio.ErrUnsupported},
		"9 channels":   {5, []byte{9}, audio.ErrUnsupported},
		"no channels":  {5, []byte{0}, audio.ErrDamaged},
		"no rate":      {8, sounds.U32(0), audio.ErrDamaged},
		"no frames":    {12, sounds.U32(0), audio.ErrNoAudio},
		"days long":    {12, sounds.U32(1 << 30), audio.ErrDamaged},
		"a long table": {24, sounds.U16(0xFFFF), audio.ErrDamaged},
	} {
		stream := short.Stream()
		copy(stream[c.offset:], c.bytes)
		if _, err := Open(assettest.Section(stream)); !errors.Is(err, c.want) {
			t.Errorf("%s: %v, want %v", name, err, c.want)
		}
	}
}

func FuzzBink(f *testing.F) {
	f.Add(short.Stream())
	f.Add(slices.Concat(short.Chunks(2)...))
	f.Add(sounds.EncodeBink(sounds.Tones(22050, 3, 10), 60).Stream())
	f.Fuzz(func(t *testing.T, stream []byte) {
		if sound, err := Open(assettest.Section(stream)); err == nil {
			audiotest.ReadEnds(t, sound.File)
		}
	})
}
