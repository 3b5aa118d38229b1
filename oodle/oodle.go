// Package oodle decompresses the Oodle LZ codecs Kraken, Mermaid, Selkie,
// Leviathan and Hydra. It is an independent implementation and needs no
// library.
package oodle

import (
	"errors"
	"fmt"
	"sync"

	"github.com/uefs/uefs/oodle/internal/entropy"
	"github.com/uefs/uefs/oodle/internal/lz"
)

var (
	// ErrCorrupt is wrapped by the error for a stream that breaks the format's
	// rules, or that does not decode to the size asked for.
	ErrCorrupt = errors.New("corrupt Oodle stream")
	// ErrUnsupported is wrapped by the error for a stream in another of Oodle's
	// codecs, such as LZNA or BitKnit.
	ErrUnsupported = errors.New("unsupported Oodle codec")
)

var decoders = sync.Pool{New: func() any { return new(lz.Decoder) }}

// Decompress decodes the stream src into dst. A stream does not record its
// decoded size, so dst must have exactly that length, and src must end where
// the stream does. The two must not overlap. After an error the content of dst
// is undefined.
//
// Whatever src holds, Decompress does not panic and touches nothing beyond the
// lengths of dst and src. It is safe for concurrent use, and allocates only its
// pooled scratch memory. The format has no integrity check, so some damage
// decodes without error.
func Decompress(dst, src []byte) error {
	d := decoders.Get().(*lz.Decoder)
	defer decoders.Put(d)
	return decompress(d, dst, src)
}

func decompress(d *lz.Decoder, dst, src []byte) error {
	// The layers below may read ahead as far as a slice's capacity.
	s := stream{decoder: d, dst: dst[:len(dst):len(dst)], src: src[:len(src):len(src)]}
	for start := 0; start < len(dst); start += blockSize {
		err := s.block(start, start+min(blockSize, len(dst)-start))
		if errors.Is(err, ErrUnsupported) {
			return err
		}
		if err != nil {
			return fmt.Errorf("%w: %w in block %d", ErrCorrupt, err, start/blockSize)
		}
	}
	if len(s.src) > 0 {
		return fmt.Errorf("%w: %d bytes follow the last block", ErrCorrupt, len(s.src))
	}
	return nil
}

const (
	blockSize = 256 << 10
	chunkSize = entropy.ChunkSize
)
