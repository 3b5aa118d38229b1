package audio

import (
	"errors"
	"fmt"
	"io"
)

// Limits on what a header may claim.
const (
	// MaxChannels is the most that Ogg can describe.
	MaxChannels = 255
	// MaxRate is in frames a second.
	MaxRate = 768_000
)

// An error of the sound packages wraps one of these, or is one of package asset.
var (
	// ErrDamaged means that the bytes were read but break the format.
	ErrDamaged = errors.New("damaged audio")
	// ErrUnsupported means audio in a form that is not implemented.
	ErrUnsupported = errors.New("unsupported audio")
	// ErrNoAudio means that there is nothing to play, so a user misses nothing.
	ErrNoAudio = errors.New("it holds no audio")
)

// Damaged returns an ErrDamaged with its cause.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Unsupported returns an ErrUnsupported with its cause.
func Unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

// A Summary says what a sound is. A number that the stream does not tell is 0.
type Summary struct {
	// Format is the stored codec, such as "bink" or "wwise-vorbis".
	Format   string
	Channels int
	Rate     int
	Frames   int64
}

// Seconds returns the length, or 0 if that is unknown.
func (s Summary) Seconds() float64 {
	if s.Rate == 0 {
		return 0
	}
	return float64(s.Frames) / float64(s.Rate)
}

// Check refuses a count of channels or a rate that no sound has.
func (s Summary) Check() error {
	if s.Channels < 1 || s.Channels > MaxChannels || s.Rate < 1 || s.Rate > MaxRate {
		return Damaged("its header claims %d channels at %d Hz", s.Channels, s.Rate)
	}
	return nil
}

// A Sound is a file that players open. Making one reads only the stream's headers.
type Sound struct {
	// Extension is ".wav", ".ogg", ".opus" or ".rada".
	Extension string
	// File makes its bytes as they are read. Its ReadAt is safe for concurrent use.
	File *io.SectionReader
	// Summarize may read the end of the stream, where Ogg keeps its length.
	Summarize func() (Summary, error)
}

// NewSound returns a sound whose summary is known already.
func NewSound(extension string, file *io.SectionReader, s Summary) Sound {
	return Sound{Extension: extension, File: file, Summarize: func() (Summary, error) { return s, nil }}
}
