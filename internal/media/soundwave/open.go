package soundwave

import (
	"io"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/adpcm"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/bink"
	"github.com/uefs/uefs/internal/media/ogg"
)

const radMagic = "ADAR"

var soundWaves = asset.NewNativeClasses("/Script/Engine", "SoundWave")

// Exports lists the sounds of a package: its SoundWaves, and top-level exports of
// other classes that prove to end in the same form, as a game's subclasses do. The
// error is an asset.ReadError.
func Exports(p *asset.Package) (exports []int, err error) {
	searchesLeft := 0
	if slices.ContainsFunc(p.Names, isKnownFormat) {
		searchesLeft = maxSearchedExports
	}
	for export := range p.Exports {
		isSound := soundWaves.Has(p, export)
		if !isSound && searchesLeft > 0 && p.Exports[export].TopLevel() {
			searchesLeft--
			s := newSearch(p, export)
			_, isSound = s.find(isKnownFormat)
			if asset.IsReadError(s.r.Err()) {
				return nil, s.r.Err()
			}
		}
		if isSound {
			exports = append(exports, export)
		}
	}
	return exports, nil
}

// Open returns the sound of a SoundWave export. In UE5 it reads nothing from a side
// file. An export with neither form, such as a source bus, is audio.ErrNoAudio.
func Open(job *asset.Job, p *asset.Package, export int) (audio.Sound, error) {
	s := newSearch(p, export)
	if err := s.r.Err(); err != nil {
		return audio.Sound{}, err
	}
	if found, exact := s.find(isKnownFormat); exact {
		return found.open(job, p)
	}
	for _, found := range s.early {
		if sound, err := found.open(job, p); err == nil || asset.IsReadError(err) {
			return sound, err
		}
	}
	// A platform or a plug-in may have a name of its own, even for a codec that plays.
	if found, exact := s.find(func(string) bool { return true }); exact {
		return found.open(job, p)
	}
	switch err := s.r.Err(); {
	case asset.IsReadError(err):
		return audio.Sound{}, err
	case s.sawFormat || s.tried >= maxTried:
		return audio.Sound{}, audio.Damaged("its list of audio data is in no known form; the game may have changed it")
	}
	return audio.Sound{}, audio.ErrNoAudio
}

// open goes by the stream's first bytes, since a format's name can mislead: 5.8
// stores PCM under the name ADPCM.
func (s reading) open(job *asset.Job, p *asset.Package) (audio.Sound, error) {
	stream, err := s.join(job, p)
	if err != nil {
		return audio.Sound{}, err
	}
	head, err := audio.Head(stream, len(ue5OpusMagic))
	switch magic := string(head); {
	case err != nil:
		return audio.Sound{}, err
	case magic == "":
		return audio.Sound{}, audio.ErrNoAudio
	case strings.HasPrefix(magic, bink.Magic):
		return bink.Open(stream)
	case strings.HasPrefix(magic, ogg.Magic):
		return ogg.Open(stream)
	case strings.HasPrefix(magic, "RIFF"):
		return s.openWave(stream)
	case magic == ue5OpusMagic:
		return openUE5Opus(stream)
	case magic == ue4OpusMagic:
		return openUE4Opus(stream)
	case strings.HasPrefix(magic, radMagic):
		return audio.NewSound(".rada", stream, audio.Summary{Format: "rada"}), nil
	case isKnownFormat(s.format):
		return audio.Sound{}, audio.Damaged("its %s stream starts with %q, as none does; the game may encrypt its audio", s.format, magic)
	}
	return audio.Sound{}, s.unknownCodec()
}

func (s reading) unknownCodec() error {
	return audio.Unsupported("its format %.60q has a codec that uefs lacks, as a console's may; a PC build has one that plays", s.format)
}

func (s reading) openWave(stream *io.SectionReader) (audio.Sound, error) {
	const tagPCM, tagADPCM = 1, 2
	wave, err := audio.ParseWave(stream, true)
	if err != nil {
		return audio.Sound{}, err
	}
	switch wave.Tag {
	case tagPCM:
		frames, err := wave.PCMFrames()
		return audio.NewSound(".wav", stream, wave.Summary("pcm", frames)), err
	case tagADPCM:
		return adpcm.OpenEngine(wave, s.streamed)
	}
	return audio.Sound{}, s.unknownCodec()
}
