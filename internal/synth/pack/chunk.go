package pack

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/go-faster/city"
)

// A ChunkID is the name by which the engine knows a file of an IoStore container.
type ChunkID struct {
	ID          uint64
	Index       uint16
	Group, Type uint8
}

// NameID returns the id of a package or container name.
func NameID(name string) uint64 { return city.Hash64(lowerUTF16(name)) }

// ContainerID returns the id of the container whose .utoc is at path.
func ContainerID(path string) uint64 {
	return NameID(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

// GlobalChunk returns a table of global.utoc, which is written with NoIndex. UE4
// has types 7, 8 and 9, and UE5 type 5.
func GlobalChunk(chunkType uint8, data []byte) File {
	return File{Chunk: ChunkID{Type: chunkType}, Data: data}
}

// HeaderChunk returns the header chunk of the container that goes to path.
func (s IoStore) HeaderChunk(path string, data []byte) File {
	const ue4Type, ue5Type = 10, 6
	chunk := ChunkID{ID: ContainerID(path), Type: ue5Type}
	if s.isUE4() {
		chunk.Type = ue4Type
	}
	return File{Chunk: chunk, Data: data}
}

// packageParts gives UE5's type for each side of a package; UE4's is one higher.
var packageParts = []struct {
	extension string
	chunkType uint8
}{{".uasset", 1}, {".umap", 1}, {".m.ubulk", 4}, {".ubulk", 2}, {".uptnl", 3}}

// chunkOf derives the id of the file at a whole path.
func (s IoStore) chunkOf(file string) ChunkID {
	const ue4ShaderLibrary, ue5ExternalFile = 11, 7
	for _, part := range packageParts {
		if stem, ok := strings.CutSuffix(file, part.extension); ok {
			chunk := ChunkID{ID: NameID(packageName(stem)), Type: part.chunkType}
			if s.isUE4() {
				chunk.Type++
			}
			return chunk
		}
	}
	if s.isUE4() {
		return ChunkID{ID: NameID(file), Type: ue4ShaderLibrary} // UE4 has no type for other files
	}
	return ChunkID{ID: NameID(file), Type: ue5ExternalFile}
}

func packageName(stem string) string {
	owner, name, found := strings.Cut(stem, "/Content/")
	switch {
	case !found:
		return path.Join("/", stem)
	case strings.Contains(owner, "/Plugins/"), path.Base(owner) == "Engine":
		return "/" + path.Base(owner) + "/" + name
	}
	return "/Game/" + name
}

func lowerUTF16(text string) []byte {
	wide := make(record, 0, 2*len(text))
	wide.utf16(strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text))
	return wide
}
