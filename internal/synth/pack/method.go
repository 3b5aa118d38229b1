package pack

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// A compressor appends one compressed block to dst. None can fail, as they all
// write to memory.
type compressor func(dst, src []byte) []byte

// newCompressor copies blocks unchanged under a name that it does not know.
func newCompressor(method string) compressor {
	switch strings.ToLower(method) {
	case "":
		return nil
	case "oodle":
		return storeAsOodle
	case "zlib":
		return streamCompressor(zlib.NewWriter(nil))
	case "gzip":
		return streamCompressor(gzip.NewWriter(nil))
	case "zstd":
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false))
		return func(dst, src []byte) []byte { return encoder.EncodeAll(src, dst) }
	case "lz4":
		var state lz4.Compressor
		return func(dst, src []byte) []byte {
			dst = slices.Grow(dst, lz4.CompressBlockBound(len(src)))
			n, _ := state.CompressBlock(src, dst[len(dst):cap(dst)])
			return dst[:len(dst)+n]
		}
	}
	return func(dst, src []byte) []byte { return append(dst, src...) }
}

type streamWriter interface {
	io.WriteCloser
	Reset(io.Writer)
}

func streamCompressor(w streamWriter) compressor {
	return func(dst, src []byte) []byte {
		out := bytes.NewBuffer(dst)
		w.Reset(out)
		_, _ = w.Write(src)
		_ = w.Close()
		return out.Bytes()
	}
}

// storeAsOodle writes a valid Kraken stream that compresses nothing, for want of
// an encoder. File.Blocks takes real streams.
func storeAsOodle(dst, src []byte) []byte {
	const oodleBlock, storedWithRestart, kraken = 256 << 10, 0xCC, 0x06
	for block := range slices.Chunk(src, oodleBlock) {
		dst = append(append(dst, storedWithRestart, kraken), block...)
	}
	return dst
}
