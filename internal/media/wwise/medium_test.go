package wwise

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/audio/audiotest"
	"github.com/uefs/uefs/internal/synth/sounds"
)

// smallVorbis is a whole .wem.
const smallVorbis = "sounds/wwise-packages/223697598.ubulk"

func loadCodebooks(t testing.TB) *Codebooks {
	t.Helper()
	codebooks, err := ReadCodebooks(bytes.NewReader(fixture.Read(t, audiotest.Codebooks)))
	if err != nil {
		t.Fatal(err)
	}
	return codebooks
}

func (c *Codebooks) given() (*Codebooks, error) { return c, nil }

func convert(t testing.TB, medium []byte, codebooks *Codebooks) (extension string, file []byte) {
	t.Helper()
	sound, err := Open(assettest.Section(medium), codebooks.given)
	if err != nil {
		t.Fatal(err)
	}
	return sound.Extension, assettest.Bytes(t, sound.File)
}

func play(t testing.TB, medium []byte, codebooks *Codebooks) audiotest.Samples {
	t.Helper()
	extension, file := convert(t, medium, codebooks)
	return audiotest.DecodeBytes(t, extension, file)
}

func TestVorbisIsMadeOnlyAsItIsRead(t *testing.T) {
	codebooks := loadCodebooks(t)
	wem := fixture.Read(t, "sounds/wwise-154-vorbis/883734590.wem")
	medium, read := audiotest.Counted(wem)
	sound, err := Open(medium, codebooks.given)
	if err != nil || read.Load() > 2<<10 {
		t.Fatalf("opening read %d bytes: %v", read.Load(), err)
	}
	_, whole := convert(t, wem, codebooks)
	audiotest.CheckRanges(t, sound.File, whole)
}

func opusMedium(channels, frames, skip int, family byte, packets [][]byte) []byte {
	var lengths []byte
	for _, packet := range packets {
		lengths = append(lengths, sounds.U16(len(packet))...)
	}
	extra := slices.Concat(sounds.U16(960), sounds.U32(channels, frames, len(packets)), sounds.U16(skip), []byte{1, family})
	return sounds.Format{Tag: tagOpus, Channels: channels, Rate: 48000, Extra: extra}.Wave(
		sounds.Chunk("odd ", []byte{1}), sounds.Chunk("seek", lengths), sounds.Chunk("data", packets...))
}

func TestOpusEqualsWhatOpusencWrote(t *testing.T) {
	const frames = 5000
	for _, c := range []struct {
		channels int
		family   byte
	}{{1, 0}, {2, 0}, {3, 1}, {4, 1}, {5, 1}, {6, 1}, {8, 1}, {9, 255}} {
		signal := sounds.Tones(48000, c.channels, frames)
		file, skip, packets := audiotest.EncodeOpus(t, signal.PCM(), "--raw", "--raw-chan", strconv.Itoa(c.channels), "--comp", "0")
		_, rebuilt := convert(t, opusMedium(c.channels, frames, skip, c.family, packets), nil)
		got, want := audiotest.Packets(rebuilt), audiotest.Packets(file)
		if !bytes.Equal(got[0], want[0]) || !slices.EqualFunc(got[2:], want[2:], bytes.Equal) {
			t.Errorf("%d channels: the header is % x, want % x, or the packets were changed", c.channels, got[0], want[0])
		}
		// opusdec does not play channels that have no speakers.
		if c.family != 255 && audiotest.DecodeBytes(t, ".opus", rebuilt).Frames() != frames {
			t.Errorf("%d channels: the length was changed", c.channels)
		}
		if _, passed := convert(t, sounds.Format{Tag: tagOggOpus, Channels: c.channels, Rate: 48000}.Wave(sounds.Chunk("data", file)), nil); !bytes.Equal(passed, file) {
			t.Errorf("%d channels: a whole Ogg file was changed", c.channels)
		}
	}
}

// The medium is a real one's setup with its long blocks, as standard packets.
func TestVorbisWithOneSizeOfBlock(t *testing.T) {
	codebooks := loadCodebooks(t)
	wem := fixture.Read(t, "sounds/wwise-packages/61388962.ubulk")
	wave, err := parse(assettest.Section(wem))
	if err != nil {
		t.Fatal(err)
	}
	_, rebuilt := convert(t, wem, codebooks)
	data := assettest.Bytes(t, wave.Data)[:le.Uint32(wave.Format[44:])]
	var kept [][]byte
	for _, packet := range audiotest.Packets(rebuilt)[3:] {
		const longBetweenLongs = 0b1110
		if packet[0]&0xF == longBetweenLongs {
			kept = append(kept, packet)
			data = slices.Concat(data, sounds.U16(len(packet)), packet)
		}
	}
	format := slices.Clone(wave.Format)
	format[64] = format[65]
	frames := (len(kept) - 1) << format[65] / 2
	copy(format[24:], sounds.U32(frames))
	extension, file := convert(t, sounds.Chunk("RIFF", []byte("WAVE"), sounds.Chunk("fmt ", format), sounds.Chunk("data", data)), codebooks)
	if got := audiotest.DecodeBytes(t, extension, file).Frames(); got != int64(frames) || frames < 10_000 || !slices.EqualFunc(audiotest.Packets(file)[3:], kept, bytes.Equal) {
		t.Errorf("%d frames, want %d, or the packets were changed", got, frames)
	}
}

func TestPlainPCMAndIMA(t *testing.T) {
	signal := sounds.Tones(8000, 3, 50)
	if got := play(t, signal.WAV(), nil); !slices.Equal(got.Values, signal.Interleaved()) {
		t.Error("PCM was changed")
	}
	ima := sounds.Format{Tag: tagIMA, Channels: 2, Rate: 8000, BlockSize: 72}.Wave(sounds.Chunk("data", make([]byte, 3*72)))
	if got, err := Summarize(assettest.Section(ima)); got != (audio.Summary{Format: "wwise-ima", Channels: 2, Rate: 8000, Frames: 3 * 64}) {
		t.Errorf("IMA is %+v, %v", got, err)
	}
}

func TestBadMedia(t *testing.T) {
	codebooks := loadCodebooks(t)
	vorbis := fixture.Read(t, smallVorbis)
	const format = 20
	data := bytes.Index(vorbis, []byte("data")) + 8
	firstPacket := data + int(le.Uint32(vorbis[format+44:]))
	patched := func(offset int, patch ...byte) []byte {
		return slices.Concat(vorbis[:offset], patch, vorbis[offset+len(patch):])
	}
	shifted := &Codebooks{books: slices.Concat(codebooks.books[1:], codebooks.books[:1])}
	for name, c := range map[string]struct {
		medium    []byte
		codebooks *Codebooks
		want      error
		text      string
	}{
		"wrong codebooks":  {vorbis, shifted, audio.ErrDamaged, CodebooksName},
		"too few":          {vorbis, &Codebooks{books: codebooks.books[:9]}, audio.ErrDamaged, "the table has 9"},
		"a prefetch":       {vorbis[:500], codebooks, audio.ErrNoAudio, "opening"},
		"a tiny prefetch":  {vorbis[:30], codebooks, audio.ErrNoAudio, "opening"},
		"MIDI":             {[]byte("MThd"), nil, audio.ErrNoAudio, "MIDI"},
		"big-endian":       {patched(3, 'X'), codebooks, audio.ErrUnsupported, "console"},
		"XMA":              {patched(format, 0x66, 0x01), codebooks, audio.ErrUnsupported, "0x0166"},
		"no channels":      {patched(format+2, 0), codebooks, audio.ErrDamaged, "0 channels"},
		"huge blocks":      {patched(format+65, 14), codebooks, audio.ErrDamaged, "2^14"},
		"a misplaced end":  {patched(format+47, 1), codebooks, audio.ErrDamaged, "setup"},
		"too many frames":  {patched(format+26, 9), codebooks, audio.ErrDamaged, "frames"},
		"a long packet":    {patched(firstPacket, 0xFF, 0xFF), codebooks, audio.ErrDamaged, "cut short"},
		"an empty packet":  {patched(firstPacket, 0, 0), codebooks, audio.ErrDamaged, "empty"},
		"24-bit PCM":       {sounds.Format{Tag: tagPCM, Channels: 1, Rate: 1, Bits: 24}.Wave(sounds.Chunk("data")), nil, audio.ErrUnsupported, "24"},
		"7 Opus speakers":  {opusMedium(7, 9, 0, 1, nil), nil, audio.ErrUnsupported, "7 channels"},
		"a bad Opus frame": {opusMedium(1, 9, 0, 0, [][]byte{{0xFF}}), nil, audio.ErrDamaged, "packet 0"},
	} {
		sound, err := Open(assettest.Section(c.medium), c.codebooks.given)
		if err == nil {
			_, err = io.ReadAll(sound.File)
		}
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%s: %v, want %v with %q", name, err, c.want, c.text)
		}
	}
}

func TestOtherFilesAreNoCodebooks(t *testing.T) {
	table := fixture.Read(t, audiotest.Codebooks)
	for _, data := range [][]byte{nil, table[1:], table[:len(table)-1], make([]byte, 4096), fixture.Read(t, smallVorbis)} {
		if _, err := parseCodebooks(data); !errors.Is(err, errNotCodebooks) {
			t.Errorf("%d bytes: %v", len(data), err)
		}
	}
}

func FuzzMedium(f *testing.F) {
	codebooks := loadCodebooks(f)
	f.Add(fixture.Read(f, smallVorbis))
	f.Add(opusMedium(4, 2000, 312, 1, slices.Repeat([][]byte{{0xFC, 0xFF, 0xFE}}, 3)))
	f.Add(sounds.Tones(8000, 1, 9).WAV())
	f.Fuzz(func(t *testing.T, medium []byte) {
		sound, err := Open(assettest.Section(medium), codebooks.given)
		if asset.IsReadError(err) {
			t.Fatalf("bytes in memory failed to be read: %v", err)
		}
		if err == nil {
			audiotest.ReadEnds(t, sound.File)
		}
	})
}

func FuzzCodebooks(f *testing.F) {
	table := fixture.Read(f, audiotest.Codebooks)
	offsets := table[le.Uint32(table[len(table)-4:]):]
	for _, id := range []int{0, 50, 400} {
		book := table[le.Uint32(offsets[4*id:]):le.Uint32(offsets[4*id+4:])]
		f.Add(slices.Concat(book, sounds.U32(0, len(book))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if codebooks, err := parseCodebooks(data); err == nil && len(codebooks.books) == 0 {
			t.Fatal("a table with no codebooks")
		}
	})
}
