// Package decompress decodes single blocks of known size in the general-purpose
// formats that containers and bulk data use.
package decompress

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// MaxBlockSize bounds one decoded block.
const MaxBlockSize = 64 << 20

var errLength = errors.New("it decodes to another length than the index says")

// An inflater keeps a deflate decoder's tables and window between blocks.
type inflater struct {
	source bytes.Reader
	zlib   io.ReadCloser
	gzip   gzip.Reader
	excess [1]byte
}

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// Zlib fills exactly dst from one block.
func Zlib(dst, src []byte) (err error) {
	z := inflaters.Get().(*inflater)
	z.source.Reset(src)
	if z.zlib == nil {
		z.zlib, err = zlib.NewReader(&z.source)
	} else {
		err = z.zlib.(zlib.Resetter).Reset(&z.source, nil)
	}
	if err != nil {
		return err // a decoder that failed to start is not fit for reuse
	}
	return z.finish(dst, z.zlib)
}

// Gzip fills exactly dst from one block.
func Gzip(dst, src []byte) error {
	z := inflaters.Get().(*inflater)
	z.source.Reset(src)
	if err := z.gzip.Reset(&z.source); err != nil {
		return err
	}
	z.gzip.Multistream(false)
	return z.finish(dst, &z.gzip)
}

// finish fills dst and reads on to the end, where the checksum is compared.
func (z *inflater) finish(dst []byte, stream io.Reader) error {
	defer inflaters.Put(z)
	for {
		target := dst
		if len(dst) == 0 {
			target = z.excess[:]
		}
		n, err := stream.Read(target)
		ended := errors.Is(err, io.EOF)
		switch {
		case n > len(dst), ended && n < len(dst):
			return errLength
		case ended:
			return nil
		case err != nil:
			return err
		}
		dst = dst[n:]
	}
}

// LZ4 fills exactly dst from one block.
func LZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst[:len(dst):len(dst)])
	if err == nil && n != len(dst) {
		return errLength
	}
	return err
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true),
		zstd.WithDecoderMaxMemory(2*MaxBlockSize))
})

// Zstd fills exactly dst from one block.
func Zstd(dst, src []byte) error {
	decoder, err := zstdDecoder()
	if err != nil {
		return err
	}
	out, err := decoder.DecodeAll(src, dst[:0:len(dst)])
	if err != nil {
		return err
	}
	if len(out) != len(dst) {
		return errLength
	}
	if len(out) > 0 && &out[0] != &dst[0] {
		copy(dst, out) // the decoder wanted room to spare, and moved
	}
	return nil
}
