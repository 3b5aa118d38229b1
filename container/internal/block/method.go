package block

import (
	"cmp"
	"fmt"
	"slices"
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
	// candidates are what a method of uncertain name may be, the likeliest first.
	candidates []*Method
}

// Method looks a name up, without case. An unknown one fails only the blocks
// that use it.
func (r *Reader) Method(name string) *Method {
	method := &Method{Name: name}
	switch strings.ToLower(name) {
	case "oodle":
		method.decode = r.oodle
		if r.oodle == nil {
			method.decode = oodlestream.Decompress
			method.prefix = oodlestream.DecompressPrefix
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

// UncertainMethod is Method for a name that is only a hint. It decodes a block
// with whichever known method gives exactly the block's size.
func (r *Reader) UncertainMethod(hint string) *Method {
	// LZ4 comes last, as it alone has no header to check.
	names := []string{"Oodle", "Zlib", "Gzip", "Zstd", "LZ4"}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, hint) }); i >= 0 {
		names = slices.Concat(names[i:i+1], names[:i], names[i+1:])
	}
	method := &Method{Name: hint}
	for _, name := range names {
		method.candidates = append(method.candidates, r.Method(name))
	}
	method.decode = method.decodeAny
	return method
}

// decodeAny fails with the error of the likeliest candidate.
func (m *Method) decodeAny(dst, src []byte) error {
	var first error
	for _, candidate := range m.candidates {
		err := candidate.decodeStart(dst, src, len(dst))
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

// Identify returns the candidate of an uncertain method that decodes b, or nil.
func Identify(b Block) *Method {
	content := newBuffer(b.Size)
	defer content.free()
	for _, candidate := range b.Method.candidates {
		b.Method = candidate
		if b.read(content.data, 0, nil) == nil {
			return candidate
		}
	}
	return nil
}

// decodeStart defines at least dst[:wanted]. A panic becomes an error, as other
// readers wait for the block, and nothing guards the workers that decode ahead.
func (m *Method) decodeStart(dst, src []byte, wanted int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its decoder panicked: %v", cause)
		}
	}()
	if wanted < len(dst) && m.prefix != nil {
		return m.prefix(dst, src, wanted)
	}
	return m.decode(dst, src)
}
