package tolegacy

import (
	"bytes"
	"io"

	"github.com/uefs/uefs/internal/asset"
)

const tagSize = 4

var tag = asset.Range{From: bytes.NewReader(le.AppendUint32(nil, asset.Tag)), Size: tagSize}

func (s *source) dataSize() (size int64) {
	for i := range s.Exports {
		size += s.Exports[i].Size
	}
	return size
}

// exportData is the .uexp: the exports in the order of their map, which up to
// 5.2 is not the order of the chunk, then whatever follows them and the tag.
func (s *source) exportData() *io.SectionReader {
	chunk := s.File.Main
	ranges := make([]asset.Range, 0, 2)
	add := func(offset, size int64) {
		if last := len(ranges) - 1; last >= 0 && ranges[last].Offset+ranges[last].Size == offset {
			ranges[last].Size += size
		} else if size > 0 {
			ranges = append(ranges, asset.Range{From: chunk, Offset: offset, Size: size})
		}
	}
	end := s.Zen.HeaderSize()
	for i := range s.Exports {
		e := &s.Exports[i]
		add(e.Offset, e.Size)
		end = max(end, e.Offset+e.Size)
	}
	rest := chunk.Size() - end
	add(end, rest)
	if hasTag := rest == tagSize || rest > tagSize && s.Layout >= asset.Zen53; !hasTag {
		ranges = append(ranges, tag)
	}
	return asset.Concat(ranges...)
}

// holdsFileOffsets looks for the header of inline bulk data, which up to 5.1
// ends with its own position in the original pair of files. Textures, meshes and
// sounds have such data; tables and Blueprints do not.
func (s *source) holdsFileOffsets(exports *io.SectionReader) (bool, error) {
	const window, offsetSize, worthSearching = 64 << 10, 8, 256 << 20
	if exports.Size() > worthSearching {
		return true, nil
	}
	buffer := make([]byte, min(window+offsetSize-1, exports.Size()))
	for start := int64(0); start < exports.Size(); start += window {
		data := buffer[:min(int64(len(buffer)), exports.Size()-start)]
		if n, err := exports.ReadAt(data, start); n < len(data) {
			return false, &asset.ReadError{Err: err}
		}
		for i := 0; i+offsetSize <= len(data); i++ {
			if le.Uint64(data[i:]) == uint64(s.Zen.LegacySize()+start+int64(i)+offsetSize) {
				return true, nil
			}
		}
	}
	return false, nil
}
