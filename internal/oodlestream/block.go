package oodlestream

import (
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
	"github.com/uefs/uefs/internal/oodlestream/internal/entropy"
	"github.com/uefs/uefs/internal/oodlestream/internal/lz"
)

var (
	errBlockHeader   = errors.New("bad block header")
	errQuantumHeader = errors.New("bad quantum header")
	errChunkHeader   = errors.New("bad chunk header")
)

type chunkDecoder func(*lz.Decoder, lz.Chunk) error

// codecs holds every known codec by its number in a block header. Selkie shares
// Mermaid's number, and Hydra has none: it picks a codec for each block.
var codecs = [...]struct {
	name   string
	decode chunkDecoder
}{
	0:  {name: "LZHLW"},
	1:  {name: "LZNIB"},
	2:  {name: "LZB16"},
	3:  {name: "LZBLW"},
	4:  {name: "LZA"},
	5:  {name: "LZNA"},
	6:  {"Kraken", (*lz.Decoder).Kraken},
	7:  {name: "LZH"},
	10: {"Mermaid", (*lz.Decoder).Mermaid},
	11: {name: "BitKnit"},
	12: {"Leviathan", (*lz.Decoder).Leviathan},
}

func decoderOf(codec int) (chunkDecoder, error) {
	name := "unknown"
	if codec < len(codecs) && codecs[codec].name != "" {
		if decode := codecs[codec].decode; decode != nil {
			return decode, nil
		}
		name = codecs[codec].name
	}
	return nil, fmt.Errorf("%w %d (%s): name your own Oodle library with --oodle-lib", ErrUnsupported, codec, name)
}

// stream is the state that lasts from one block to the next.
type stream struct {
	decoder     *lz.Decoder
	dst         []byte
	src         bitstream.Bytes
	windowStart int
	wanted      int // how much of dst
}

// block decodes dst[start:end].
func (s *stream) block(start, end int) error {
	const (
		restartBit  = 1 << 15
		storedBit   = 1 << 14
		checksumBit = 1 << 7

		checksumSize = 3
		sizeMask     = 1<<18 - 1
		fillQuantum  = 1<<18 | sizeMask
	)
	out := s.dst[start:end]
	header, ok := s.src.BigEndian(2)
	if !ok {
		return bitstream.ErrTruncated
	}
	if header>>8&0x3F != 0x0C {
		return errBlockHeader
	}
	if header&restartBit != 0 {
		s.windowStart = start
	}
	if header&storedBit != 0 {
		stored, ok := s.src.Take(len(out))
		if !ok {
			return bitstream.ErrTruncated
		}
		copy(out, stored)
		return nil
	}
	decode, err := decoderOf(header & 0x7F)
	if err != nil {
		return err
	}

	quantumHeader, ok := s.src.BigEndian(3)
	if !ok {
		return bitstream.ErrTruncated
	}
	if quantumHeader == fillQuantum {
		value, ok := s.src.BigEndian(1)
		if !ok {
			return bitstream.ErrTruncated
		}
		entropy.Fill(out, byte(value))
		return nil
	}
	size := quantumHeader&sizeMask + 1
	if size > sizeMask || size > len(out) {
		return errQuantumHeader
	}
	if header&checksumBit != 0 {
		// The algorithm is not public, so the checksum goes unchecked.
		if _, ok := s.src.Take(checksumSize); !ok {
			return bitstream.ErrTruncated
		}
	}
	quantum, ok := s.src.Take(size)
	if !ok {
		return bitstream.ErrTruncated
	}
	if size == len(out) {
		copy(out, quantum)
		return nil
	}
	for ; start < end; start += chunkSize {
		if start >= s.wanted {
			return nil
		}
		window := s.dst[s.windowStart : start+min(chunkSize, end-start)]
		if err := s.chunk(decode, window, start-s.windowStart, &quantum); err != nil {
			return err
		}
	}
	if len(quantum) > 0 {
		return bitstream.ErrLeftOver
	}
	return nil
}

// chunk decodes window[start:] from the front of quantum.
func (s *stream) chunk(decode chunkDecoder, window []byte, start int, quantum *bitstream.Bytes) error {
	out := window[start:]
	s.decoder.Reset()
	if !quantum.HighBitNext() {
		return s.decoder.Arrays.Exactly(out, quantum)
	}
	header, ok := quantum.BigEndian(3)
	if !ok {
		return bitstream.ErrTruncated
	}
	mode := header >> 19 & 15
	payload, ok := quantum.Take(header & (1<<19 - 1))
	switch {
	case !ok:
		return bitstream.ErrTruncated
	case len(payload) < len(out):
		return decode(s.decoder, lz.Chunk{
			Window: window[:len(window):len(window)], Start: start, Stop: min(s.wanted-s.windowStart, len(window)),
			Payload: payload, Mode: mode,
		})
	case len(payload) == len(out) && mode == 0:
		copy(out, payload)
		return nil
	}
	return errChunkHeader
}
