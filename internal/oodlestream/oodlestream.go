// Package oodlestream is the decoder behind package oodle. It can also stop
// early, which that package does not promise.
package oodlestream

import (
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/oodlestream/internal/entropy"
	"github.com/uefs/uefs/internal/oodlestream/internal/lz"
)

const (
	blockSize = 256 << 10
	chunkSize = entropy.ChunkSize
)

// Every error wraps one of these, which package oodle documents.
var (
	ErrCorrupt     = errors.New("corrupt Oodle stream")
	ErrUnsupported = errors.New("unsupported Oodle codec")
)

// Decompress is oodle.Decompress.
func Decompress(dst, src []byte) error {
	return DecompressPrefix(dst, src, len(dst))
}

// DecompressPrefix is Decompress for a caller that needs only dst[:wanted]. The
// rest of dst, which must still have the full decoded size, is left undefined.
// Kraken stops within a chunk, and the other codecs after one.
//
// Most damage shows only when a chunk fails to end as it should, so a prefix is
// fit for a guess at what a file is, and must never be served as its content.
func DecompressPrefix(dst, src []byte, wanted int) error {
	d := takeDecoder()
	defer returnDecoder(d)
	return decompress(d, dst, src, wanted)
}

func decompress(d *lz.Decoder, dst, src []byte, wanted int) error {
	// The layers below may read ahead as far as a slice's capacity.
	s := stream{decoder: d, dst: dst[:len(dst):len(dst)], src: src[:len(src):len(src)], wanted: min(wanted, len(dst))}
	for start := 0; start < s.wanted; start += blockSize {
		err := s.block(start, start+min(blockSize, len(dst)-start))
		if errors.Is(err, ErrUnsupported) {
			return err
		}
		if err != nil {
			return fmt.Errorf("%w: %w in block %d", ErrCorrupt, err, start/blockSize)
		}
	}
	if len(s.src) > 0 && s.wanted == len(dst) {
		return fmt.Errorf("%w: %d bytes follow the last block", ErrCorrupt, len(s.src))
	}
	return nil
}
