package soundwave

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/audio/audiotest"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/sounds"
)

var ue427 = assets.Format{Release: 427}

func openPackage(t testing.TB, format assets.Format, p assets.Package, ubulk []byte) (audio.Sound, error) {
	t.Helper()
	cooked := p.Write(format)
	f := assettest.File("Game/Content/Sound.uasset", append(cooked.Main, cooked.Exports...))
	g := assettest.New(f)
	if ubulk != nil {
		g.AddSideFile(assettest.File("Game/Content/Sound.ubulk", ubulk))
	}
	return openFile(t, g, f)
}

func openStream(t testing.TB, format string, stream []byte) (audio.Sound, error) {
	t.Helper()
	p, _ := assets.SoundWave("/Game/Sound", assets.Sound{Format: format, Chunks: [][]byte{stream}, Inline: true})
	return openPackage(t, ue427, p, nil)
}

var wav = sounds.Tones(8000, 2, 100).WAV()

func TestEveryFormInEveryRelease(t *testing.T) {
	for _, format := range assets.Formats() {
		forms := map[string]assets.Sound{
			"inline":   {Format: "ADPCM10000-1-1-1-1-1", Chunks: [][]byte{wav}, Inline: true},
			"streamed": {Format: "PCM", Chunks: [][]byte{wav[:60], wav[60:201], wav[201:]}},
			"numbered": {Format: "PCM_3", Chunks: [][]byte{wav}},
			"renamed":  {Format: "PLUGIN", Chunks: [][]byte{wav[:60], wav[60:]}},
		}
		if format.Release >= 419 {
			forms["padded"] = assets.Sound{Format: "PCM", Chunks: [][]byte{wav[:60], wav[60:201], wav[201:]}, Padding: 33}
		}
		for name, form := range forms {
			for _, appended := range [][]byte{nil, []byte("a game's own bytes")} {
				if name == "renamed" && appended != nil {
					continue
				}
				// The sound's own name looks like a format's.
				p, ubulk := assets.SoundWave("/Game/OGG_Theme", form)
				p.Exports[0].Properties = assets.Fields{{Name: "Count", Value: assets.Int(1)}, {Name: "Lure", Value: assets.ArrayOf[assets.Name]("OGG_Theme")}}
				p.Exports[0].Native = appended
				sound, err := openPackage(t, format, p, ubulk)
				if err != nil || !bytes.Equal(assettest.Bytes(t, sound.File), wav) {
					t.Fatalf("%s, %s, with %q appended: %v", format, name, appended, err)
				}
			}
		}
	}
}

func TestWhatGetsNoSound(t *testing.T) {
	streamed := func(format string, chunks ...[]byte) assets.Package {
		p, _ := assets.SoundWave("/Game/Sound", assets.Sound{Format: format, Chunks: chunks})
		return p
	}
	changed := assets.Asset("/Game/Sound", "/Script/Engine.SoundWave", nil, bytes.Repeat([]byte{0xEE}, 99))
	changed.Exports[0].Tail = []assets.Value{assets.Int(2), assets.Name("BINKA")}
	for name, c := range map[string]struct {
		p     assets.Package
		ubulk []byte
		want  error
		text  string
	}{
		"a source bus":    {assets.Asset("/Game/PCM_Bus", "/Script/Engine.SoundSourceBus", nil, append(sounds.U32(1), make([]byte, 20)...)), nil, audio.ErrNoAudio, ""},
		"an empty stream": {streamed("OGG", nil), nil, audio.ErrNoAudio, ""},
		"XMA":             {streamed("XMA2", []byte("\x00\x01 console")), nil, audio.ErrUnsupported, "XMA2"},
		"AT9":             {streamed("AT9", sounds.Format{Tag: 0xFFFE, Channels: 2, Rate: 48000}.Wave(sounds.Chunk("data"))), nil, audio.ErrUnsupported, "AT9"},
		"encrypted":       {streamed("BINKA", []byte("scrambled")), nil, audio.ErrDamaged, "encrypt"},
		"cut PCM":         {streamed("PCM", wav[:99]), nil, audio.ErrDamaged, "ends before"},
		"no .ubulk":       {streamed("PCM", wav[:60], wav[60:]), nil, asset.ErrNoSideFile, ".ubulk"},
		"a short .ubulk":  {streamed("PCM", wav[:60], wav[60:]), wav[:9], asset.ErrMalformed, "cut short"},
		"a changed list":  {changed, nil, audio.ErrDamaged, "no known form"},
	} {
		if _, err := openPackage(t, ue427, c.p, c.ubulk); !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%s: %v, want %v with %q", name, err, c.want, c.text)
		}
	}
}

// opusPackets puts the length before each, and then the given bytes.
func opusPackets(packets [][]byte, afterLength []byte) (data []byte) {
	for _, packet := range packets {
		data = slices.Concat(data, sounds.U16(len(packet)), afterLength, packet)
	}
	return data
}

func ue4Opus(rate, frames, channels int, packets [][]byte, afterLength []byte) []byte {
	return slices.Concat([]byte(ue4OpusMagic), sounds.U16(rate), sounds.U32(frames), []byte{byte(channels)}, sounds.U16(len(packets)), opusPackets(packets, afterLength))
}

func ue5Opus(rate, frames, delay, behind int, packets [][]byte) []byte {
	return slices.Concat([]byte(ue5OpusMagic+"\x00\x02"), sounds.U32(rate, rate, frames, 0, len(packets), delay, 0, behind), opusPackets(packets, nil))
}

func TestOpusOfUE4AndOfOtherRates(t *testing.T) {
	const rate, frames, packetFrames = 24000, 12000, 960
	file, skip, packets := audiotest.EncodeOpus(t, sounds.Tones(rate, 2, frames).WAV())
	want := audiotest.DecodeBytes(t, ".opus", file).Values
	behind := len(packets)*packetFrames - skip - 2*frames
	// UE4 stores no delay, so its sound starts with the part of the encoder's that is left.
	const assumedSkip = packetFrames / 8
	for name, c := range map[string]struct {
		stream       []byte
		lead, frames int
	}{
		"UE5":             {ue5Opus(rate, frames, skip/2, behind/2, packets), 0, 2 * frames},
		"UE4":             {ue4Opus(rate, frames, 2, packets, nil), skip - assumedSkip, 2*frames - assumedSkip},
		"UE4 with frames": {ue4Opus(rate, frames, 2, packets, sounds.U16(packetFrames/2)), skip - assumedSkip, 2*frames - assumedSkip},
	} {
		sound, err := openStream(t, "OPUS", c.stream)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := samplesOf(t, sound)
		if got.Frames() != int64(c.frames) || !slices.Equal(got.Values[2*c.lead:], want[:2*(c.frames-c.lead)]) {
			t.Errorf("%s: its %d frames are not %d of opusenc's", name, got.Frames(), c.frames)
		}
	}
}

// silence is an Opus packet of 20 ms.
var silence = []byte{0xFC, 0xFF, 0xFE}

func TestBadOpus(t *testing.T) {
	good := slices.Repeat([][]byte{silence}, 50)
	if _, err := openStream(t, "OPUS", ue4Opus(48000, 48000, 6, good, nil)); !errors.Is(err, audio.ErrUnsupported) {
		t.Errorf("six channels: %v", err)
	}
	whole := ue5Opus(48000, 48000, 0, 0, good)
	for name, stream := range map[string][]byte{
		"cut in a packet":     whole[:len(whole)-1],
		"cut between packets": whole[:len(whole)-25*5],
		"an empty packet":     ue5Opus(48000, 48000, 0, 0, append(good, nil)),
		"all silence behind":  ue5Opus(48000, 48000, 0, 99000, good),
	} {
		sound, err := openStream(t, "OPUS", stream)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if _, err := io.ReadAll(sound.File); !errors.Is(err, audio.ErrDamaged) {
			t.Errorf("%s: read with %v", name, err)
		}
	}
}

func fuzzSound(t *testing.T, sound audio.Sound, err error) {
	if err == nil {
		audiotest.ReadEnds(t, sound.File)
		_, err = sound.Summarize()
	}
	if asset.IsReadError(err) {
		t.Fatalf("bytes in memory failed to be read: %v", err)
	}
}

// FuzzExport changes the bytes after the properties.
func FuzzExport(f *testing.F) {
	for _, inline := range []bool{true, false} {
		p, _ := assets.SoundWave("/Game/Sound", assets.Sound{Format: "PCM", Chunks: [][]byte{wav[:60], wav[60:]}, Inline: inline})
		f.Add(p.Write(ue427).Exports[12:])
	}
	f.Fuzz(func(t *testing.T, native []byte) {
		p := assets.Asset("/Game/Sound", "/Script/Engine.SoundWave", assets.Fields{{Name: "PCM", Value: assets.Name("OGG")}}, native)
		sound, err := openPackage(t, ue427, p, wav[60:])
		fuzzSound(t, sound, err)
	})
}

func FuzzStream(f *testing.F) {
	packets := slices.Repeat([][]byte{silence}, 5)
	f.Add(wav)
	f.Add(ue5Opus(48000, 4000, 312, 488, packets))
	f.Add(ue4Opus(24000, 2000, 1, packets, sounds.U16(480)))
	f.Add([]byte(radMagic))
	f.Fuzz(func(t *testing.T, stream []byte) {
		sound, err := openStream(t, "OGG", stream)
		fuzzSound(t, sound, err)
	})
}
