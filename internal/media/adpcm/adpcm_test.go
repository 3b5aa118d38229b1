package adpcm

import (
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

func parse(t testing.TB, file []byte) *audio.Wave {
	t.Helper()
	wave, err := audio.ParseWave(assettest.Section(file), true)
	if err != nil {
		t.Fatal(err)
	}
	return wave
}

func decode(t testing.TB, file []byte, open func(*audio.Wave) (audio.Sound, error)) []int16 {
	t.Helper()
	sound, err := open(parse(t, file))
	if err != nil {
		t.Fatal(err)
	}
	return audiotest.ParseWAV(t, assettest.Bytes(t, sound.File)).Values
}

func inline(w *audio.Wave) (audio.Sound, error)   { return OpenEngine(w, false) }
func streamed(w *audio.Wave) (audio.Sound, error) { return OpenEngine(w, true) }

const engineBlock = 512

func engineFile(channels int, blocks ...[]byte) []byte {
	extra := sounds.U16(2*(engineBlock-6), 7, 256, 0, 512, -256, 0, 0, 192, 64, 240, 0, 460, -208, 392, -232)
	return sounds.Format{Tag: 2, Channels: channels, Rate: 44100, BlockSize: engineBlock, Bits: 4, Extra: extra}.Wave(sounds.Chunk("data", blocks...))
}

// The blocks are those of a real stereo sound, which is stored by channel.
func TestTheOrderOfBlocksIsFound(t *testing.T) {
	stored := parse(t, fixture.Read(t, "sounds/ue4.27-adpcm/balloonPop.m.ubulk"))
	blocks := slices.Collect(slices.Chunk(assettest.Bytes(t, stored.Data), engineBlock))
	silence := slices.Repeat([][]byte{make([]byte, engineBlock)}, 20)
	left, right := slices.Concat(silence, blocks[:len(blocks)/2]), slices.Concat(silence, blocks[len(blocks)/2:])
	for _, channels := range [][][][]byte{{left, right}, {left, right, slices.Concat(blocks[:len(blocks)/2], silence)}} {
		var byRow [][]byte
		var alone sounds.Signal
		for row := range left {
			for _, channel := range channels {
				byRow = append(byRow, channel[row])
			}
		}
		for _, channel := range channels {
			var samples []float64
			for _, value := range decode(t, engineFile(1, channel...), inline) {
				samples = append(samples, float64(value))
			}
			alone.Channels = append(alone.Channels, samples)
		}
		// Each is opened as the form that suggests the other order.
		if !slices.Equal(decode(t, engineFile(len(channels), byRow...), inline), alone.Interleaved()) {
			t.Errorf("%d channels stored by row were misread", len(channels))
		}
		if !slices.Equal(decode(t, engineFile(len(channels), slices.Concat(channels...)...), streamed), alone.Interleaved()) {
			t.Errorf("%d channels stored by channel were misread", len(channels))
		}
	}
}

// The expected samples in these were worked out apart from the decoders.
func TestBlocksByHand(t *testing.T) {
	block := make([]byte, engineBlock)
	copy(block, slices.Concat([]byte{5}, sounds.U16(16, -101, 50), []byte{0x7F}))
	// (460×-101 - 208×50) / 256 rounds down to -223, and 7×16 is added. The step becomes 38.
	if got, want := decode(t, engineFile(1, block), inline)[:4], []int16{50, -101, -111, -156}; !slices.Equal(got, want) {
		t.Errorf("engine: %d, want %d", got, want)
	}
	block = make([]byte, 36)
	copy(block, slices.Concat(sounds.U16(32000, 32700), []byte{3, 0x0F}))
	if got, want := decode(t, wwiseFile(1, block), OpenPT)[:4], []int16{32000, 32700, math.MaxInt16, 32386}; !slices.Equal(got, want) {
		t.Errorf("PTADPCM: %d, want %d", got, want)
	}
}

func wwiseFile(channels int, blocks ...[]byte) []byte {
	return sounds.Format{Tag: 0x11, Channels: channels, Rate: 48000, BlockSize: 36 * channels, Bits: 4, Extra: sounds.U16(65)}.Wave(sounds.Chunk("data", blocks...))
}

// A mono block is one of standard IMA ADPCM, but for its unused last nibble.
func TestIMAEqualsFFmpegs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var blocks [][]byte
	for index := range imaSteps {
		block := sounds.U16(random.IntN(2000)-1000, index)
		for range 32 {
			block = append(block, byte(random.Uint32())&0xBB|byte(random.IntN(8)/7*4))
		}
		blocks = append(blocks, block)
	}
	judged := audiotest.ParseWAV(t, audiotest.Run(t, wwiseFile(1, blocks...), "ffmpeg", "-v", "error", "-i", "-", "-f", "wav", "-")).Values
	stereo := decode(t, wwiseFile(2, blocks[:88]...), OpenIMA)
	for block := range 88 {
		for i := range 64 {
			if got, want := stereo[2*(block/2*64+i)+block%2], judged[block*65+i]; got != want {
				t.Fatalf("sample %d of block %d is %d, want %d", i, block, got, want)
			}
		}
	}
}

func TestBadInput(t *testing.T) {
	ones := slices.Repeat([]byte{0xFF}, engineBlock)
	tooLong := engineFile(1, make([]byte, engineBlock))
	tooLong = slices.Concat(tooLong[:16], sounds.U32(54), tooLong[20:70], sounds.U32(1013), tooLong[70:])
	for name, c := range map[string]struct {
		file []byte
		open func(*audio.Wave) (audio.Sound, error)
	}{
		"an unknown pair":    {engineFile(1, ones), inline},
		"one in stereo":      {engineFile(2, ones, ones, ones, ones), inline},
		"too many frames":    {tooLong, inline},
		"no weights":         {wwiseFile(1, ones), inline},
		"a level past 11":    {wwiseFile(1, ones), OpenPT},
		"an index past 88":   {wwiseFile(1, ones), OpenIMA},
		"blocks of no bytes": {sounds.Format{Channels: 1, Rate: 1}.Wave(sounds.Chunk("data", ones)), OpenPT},
		"uneven blocks":      {sounds.Format{Channels: 5, Rate: 1, BlockSize: 72}.Wave(sounds.Chunk("data", ones)), OpenIMA},
	} {
		sound, err := c.open(parse(t, c.file))
		if err == nil {
			_, err = io.ReadAll(sound.File)
		}
		if !errors.Is(err, audio.ErrDamaged) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzADPCM(f *testing.F) {
	f.Add(engineFile(2, make([]byte, 4*engineBlock)))
	f.Add(wwiseFile(2, make([]byte, 4*36)))
	f.Fuzz(func(t *testing.T, file []byte) {
		wave, err := audio.ParseWave(assettest.Section(file), len(file)%2 == 0)
		if err != nil {
			return
		}
		for _, open := range []func(*audio.Wave) (audio.Sound, error){inline, OpenPT, OpenIMA} {
			if sound, err := open(wave); err == nil {
				audiotest.ReadEnds(t, sound.File)
			}
		}
	})
}
