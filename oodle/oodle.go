// Package oodle decompresses the Oodle LZ codecs Kraken, Mermaid, Selkie,
// Leviathan and Hydra. It is an independent implementation and needs no
// library.
package oodle

import "github.com/uefs/uefs/internal/oodlestream"

var (
	// ErrCorrupt is wrapped by the error for a stream that breaks the format's
	// rules, or that does not decode to the size asked for.
	ErrCorrupt = oodlestream.ErrCorrupt
	// ErrUnsupported is wrapped by the error for a stream in another of Oodle's
	// codecs, such as LZNA or BitKnit.
	ErrUnsupported = oodlestream.ErrUnsupported
)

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
	return oodlestream.Decompress(dst, src)
}
