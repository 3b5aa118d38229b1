package block

import (
	"strings"

	"github.com/uefs/uefs/internal/decompress"
	"github.com/uefs/uefs/internal/oodlestream"
)

// A Decoder fills exactly dst from one compressed block.
type Decoder func(dst, src []byte) error

// A Method is a way of compressing blocks, under the name that a container uses.
type Method struct {
	Name   string
	decode Decoder // nil if the name is unknown
	// prefix, if there is one, decodes only the wanted start of dst.
	prefix func(dst, src []byte, wanted int) error
}

// Method looks a name up, without case. An unknown one fails only the blocks
// that use it.
func (r *Reader) Method(name string) *Method {
	method := &Method{Name: name}
	switch strings.ToLower(name) {
	case "oodle":
		if method.decode = r.oodle; r.oodle == nil {
			method.decode, method.prefix = oodlestream.Decompress, oodlestream.DecompressPrefix
		}
	case "zlib":
		method.decode = decompress.Zlib
	case "gzip":
		method.decode = decompress.Gzip
	case "lz4":
		method.decode = decompress.LZ4
	case "zstd":
		method.decode = decompress.Zstd
	}
	return method
}

// decodeStart defines at least dst[:wanted].
func (m *Method) decodeStart(dst, src []byte, wanted int) error {
	if wanted < len(dst) && m.prefix != nil {
		return m.prefix(dst, src, wanted)
	}
	return m.decode(dst, src)
}
