// Package usmap reads mappings, the files that describe a game's types: a .usmap,
// or the JSON of a .jmap.
package usmap

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/oodle"
)

// MaxSize bounds a .usmap, and its content once decompressed. The largest games
// need about a tenth of it.
const MaxSize = 64 << 20

var (
	// ErrNewer means a format version or a compression method that is not known.
	ErrNewer = errors.New("it is of a newer format than this program reads")
	// ErrDamaged means that the file is neither a .usmap nor a .jmap, or breaks the format.
	ErrDamaged = errors.New("it is damaged or is no .usmap or .jmap")
)

// The format's versions, by what each added.
const (
	withEngineVersion = 1 + iota
	withLongNames
	withLargeEnums
	withEnumValues

	newestVersion = withEnumValues
)

// The compression methods.
const (
	methodNone = iota
	methodOodle
	methodBrotli
	methodZstd
)

const magic = 0x30C4

// Read reads mappings of any format, which it tells by their first bytes.
func Read(file *io.SectionReader) (*schema.Mappings, error) {
	stream := bufio.NewReader(source{io.NewSectionReader(file, 0, file.Size())})
	start, err := stream.Peek(2)
	switch {
	case asset.IsReadError(err):
		return nil, err
	case err != nil:
		return nil, ErrDamaged
	case binary.LittleEndian.Uint16(start) != magic:
		return readJmap(stream)
	case file.Size() > MaxSize:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", file.Size(), MaxSize)
	}
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(stream, data); err != nil {
		return nil, &asset.ReadError{Err: err}
	}
	return Parse(data)
}

// A source marks its failures, so that they do not pass for damage.
type source struct{ io.Reader }

func (s source) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = &asset.ReadError{Err: err}
	}
	return n, err
}

// Parse reads a whole .usmap.
func Parse(data []byte) (*schema.Mappings, error) {
	c := asset.NewCursor(data, nil)
	if c.U16() != magic {
		return nil, ErrDamaged
	}
	version := c.U8()
	if version > newestVersion {
		return nil, fmt.Errorf("%w (version %d; the newest known is %d)", ErrNewer, version, newestVersion)
	}
	if version >= withEngineVersion && c.Bool32() {
		c.Skip(4 + 4) // the engine's versions
		c.Array(20)   // custom versions
		c.Skip(4)     // changelist
	}
	method, storedSize, size := c.U8(), c.U32(), c.U32()
	if method > methodZstd {
		return nil, fmt.Errorf("%w (compression method %d)", ErrNewer, method)
	}
	// Some dumpers state wrong sizes when they do not compress.
	payload, err := c.Rest(), c.Err()
	if method != methodNone && err == nil {
		payload, err = decompress(method, payload[:min(int64(storedSize), int64(len(payload)))], size)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	mappings, err := parsePayload(payload, version)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	return mappings, nil
}

func decompress(method uint8, stored []byte, size uint32) ([]byte, error) {
	if size > MaxSize {
		return nil, fmt.Errorf("it claims %d bytes, and the limit is %d", size, MaxSize)
	}
	payload := make([]byte, size)
	var stream io.Reader
	switch method {
	case methodOodle:
		return payload, oodle.Decompress(payload, stored)
	case methodBrotli:
		stream = brotli.NewReader(bytes.NewReader(stored))
	default:
		decoder, err := zstd.NewReader(bytes.NewReader(stored), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*MaxSize))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		stream = decoder
	}
	_, err := io.ReadFull(stream, payload)
	return payload, err
}
