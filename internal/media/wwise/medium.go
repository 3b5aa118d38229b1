package wwise

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/uefs/uefs/internal/media/adpcm"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/ogg"
)

var le = binary.LittleEndian

// The tags of the codecs.
const (
	tagPCM           = 0x0001
	tagIMA           = 0x0002
	tagOggOpus       = 0x3040
	tagOpus          = 0x3041
	tagPTADPCM       = 0x8311
	tagExtensiblePCM = 0xFFFE
	tagVorbis        = 0xFFFF
)

const riffMagic = "RIFF"

var (
	errPrefetch = fmt.Errorf("%w, but for the opening of a sound that is stored elsewhere", audio.ErrNoAudio)
	errNotWave  = fmt.Errorf("%w: it is data for a plug-in, or MIDI", audio.ErrNoAudio)
)

// Open returns the sound of a medium. Only Vorbis calls codebooks. A prefetch, and
// a medium that is not audio, are audio.ErrNoAudio.
func Open(medium *io.SectionReader, codebooks func() (*Codebooks, error)) (audio.Sound, error) {
	wave, err := parse(medium)
	if err != nil {
		return audio.Sound{}, err
	}
	return open(wave, codebooks)
}

// Summarize describes a medium. It needs no codebooks.
func Summarize(medium *io.SectionReader) (audio.Summary, error) {
	wave, err := parse(medium)
	if err != nil {
		return audio.Summary{}, err
	}
	if wave.Tag == tagVorbis {
		v, err := parseVorbis(wave)
		return v.Summary, err
	}
	sound, err := open(wave, nil)
	if err != nil {
		return audio.Summary{}, err
	}
	return sound.Summarize()
}

func parse(medium *io.SectionReader) (*audio.Wave, error) {
	medium, err := audio.KeepHead(medium)
	if err != nil {
		return nil, err
	}
	var head [12]byte
	n, _ := medium.ReadAt(head[:], 0) // from memory
	switch magic := string(head[:4]); {
	case magic == "RIFX":
		return nil, audio.Unsupported("it is the big-endian form of an old console")
	case magic != riffMagic || n == len(head) && string(head[8:]) != "WAVE":
		return nil, errNotWave
	}
	wave, err := audio.ParseWave(medium, false)
	if errors.Is(err, audio.ErrPartial) {
		return nil, errPrefetch
	}
	return wave, err
}

func open(wave *audio.Wave, codebooks func() (*Codebooks, error)) (audio.Sound, error) {
	switch wave.Tag {
	case tagVorbis:
		return openVorbis(wave, codebooks)
	case tagOpus:
		return openOpus(wave)
	case tagOggOpus:
		return ogg.Open(wave.Data)
	case tagPTADPCM:
		return adpcm.OpenPT(wave)
	case tagIMA:
		return adpcm.OpenIMA(wave)
	case tagPCM, tagExtensiblePCM:
		frames, err := wave.PCMFrames()
		if err != nil {
			return audio.Sound{}, err
		}
		return audio.NewWAV(wave.Summary("wwise-pcm", frames), wave.Data)
	}
	return audio.Sound{}, audio.Unsupported("its Wwise codec 0x%04X is one that uefs lacks, as a console's is; a PC build has one that plays", wave.Tag)
}
