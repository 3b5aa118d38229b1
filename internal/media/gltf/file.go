package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/material"
)

var le = binary.LittleEndian

// MaxFileSize is the most that the format can hold.
const MaxFileSize = math.MaxUint32

var errTooLarge = errors.New("it would pass the 4 GiB that a .glb can hold")

// A builder collects a document and the parts that it refers to.
type builder struct {
	document
	parts []asset.Range
	size  int64
	// weight is roughly the most memory that the parts keep alive.
	weight int64
	// embedded has the images that are among the parts.
	embedded map[*material.Image]*textureReference
	// listed counts the bytes of the materials' lists of textures.
	listed int
	// measurements fill in the document's bounds.
	measurements []func() error
}

var padding = bytes.NewReader(make([]byte, 3))

// addView appends bytes to the binary part, and returns the number of their view.
func (b *builder) addView(data io.ReaderAt, view bufferView) int {
	view.ByteOffset = b.size
	b.BufferViews = append(b.BufferViews, view)
	b.parts = append(b.parts, asset.Range{From: data, Size: view.ByteLength})
	b.size += view.ByteLength
	if gap := -b.size & 3; gap > 0 {
		b.parts = append(b.parts, asset.Range{From: padding, Size: gap})
		b.size += gap
	}
	return len(b.BufferViews) - 1
}

func (b *builder) addAccessor(a accessor) int {
	b.Accessors = append(b.Accessors, a)
	return len(b.Accessors) - 1
}

// file ends the building.
func (b *builder) file() (*io.SectionReader, error) {
	b.Asset.Version = "2.0"
	b.Asset.Generator = "uefs"
	b.Buffers[0].ByteLength = b.size
	unmeasured, err := b.encodeHead()
	if err != nil {
		return nil, err
	}
	size := int64(len(unmeasured))
	// The document as structs, the parts and their closures take a few times its text.
	b.weight += 6 * size
	if size+b.size > MaxFileSize {
		return nil, errTooLarge
	}
	return asset.Concat(append([]asset.Range{{From: &head{builder: b}, Size: size}}, b.parts...)...), nil
}

// encodeHead returns all that stands before the binary part's bytes.
func (b *builder) encodeHead() ([]byte, error) {
	const headersSize, version = 12 + 8 + 8, 2
	text, err := json.Marshal(&b.document)
	if err != nil {
		return nil, err
	}
	text = append(text, "   "[:-len(text)&3]...)
	head := make([]byte, 0, headersSize+len(text))
	head = append(head, "glTF"...)
	head = le.AppendUint32(head, version)
	head = le.AppendUint32(head, uint32(int64(cap(head))+b.size))
	head = le.AppendUint32(head, uint32(len(text)))
	head = append(head, "JSON"...)
	head = append(head, text...)
	head = le.AppendUint32(head, uint32(b.size))
	return append(head, "BIN\x00"...), nil
}

// A head measures the bounds at its first read. One that fails is tried again.
type head struct {
	mutex   sync.Mutex
	builder *builder
	encoded []byte
}

func (h *head) ReadAt(p []byte, off int64) (int, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.encoded == nil {
		for _, measure := range h.builder.measurements {
			if err := measure(); err != nil {
				return 0, err
			}
		}
		encoded, err := h.builder.encodeHead()
		if err != nil {
			return 0, err
		}
		h.encoded = encoded
		h.builder = nil
	}
	return copy(p, h.encoded[off:]), nil
}
