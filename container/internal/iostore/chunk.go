package iostore

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"
)

// A Kind is what a chunk holds, whichever way its engine numbers types.
type Kind uint8

// The kinds, in the order of container.ChunkKind.
const (
	Other Kind = iota
	Package
	Bulk
	OptionalBulk
	MappedBulk
	ContainerHeader
	Global
)

type chunkType struct {
	kind  Kind
	label string
}

// The chunk types that tell the two numberings apart.
const (
	ue4GlobalNames     = 8
	ue4ContainerHeader = 10
	ue5ScriptObjects   = 5
	ue5ContainerHeader = 6
)

var ue4Types = []chunkType{
	1:                  {Other, "installmanifest"},
	2:                  {Package, "package"},
	3:                  {Bulk, "bulk"},
	4:                  {OptionalBulk, "optionalbulk"},
	5:                  {MappedBulk, "mappedbulk"},
	6:                  {Global, "loadermeta"},
	7:                  {Global, "scriptobjects"},
	ue4GlobalNames:     {Global, "names"},
	9:                  {Global, "namehashes"},
	ue4ContainerHeader: {ContainerHeader, "containerheader"},
	11:                 {Other, "shaderlibrary"},
	12:                 {Other, "shadercode"},
}

var ue5Types = []chunkType{
	1:                  {Package, "package"},
	2:                  {Bulk, "bulk"},
	3:                  {OptionalBulk, "optionalbulk"},
	4:                  {MappedBulk, "mappedbulk"},
	ue5ScriptObjects:   {Global, "scriptobjects"},
	ue5ContainerHeader: {ContainerHeader, "containerheader"},
	7:                  {Other, "external"},
	8:                  {Other, "shaderlibrary"},
	9:                  {Other, "shadercode"},
}

// A Chunk is a chunk's id, taken apart.
type Chunk struct {
	ID          uint64
	Index       uint16
	Group, Type uint8
	Kind        Kind
}

func (a *Archive) id(file int) []byte { return a.ids[file*idSize:][:idSize] }

// Chunk returns the id of a file.
func (a *Archive) Chunk(file int) Chunk {
	id := a.id(file)
	return Chunk{
		ID: binary.LittleEndian.Uint64(id), Index: binary.BigEndian.Uint16(id[8:]),
		Group: id[10], Type: id[11], Kind: a.typeOf(id[11]).kind,
	}
}

// Label implements format.Archive: the id's bytes as stored, and its type.
func (a *Archive) Label(file int) string {
	id := a.id(file)
	label := a.typeOf(id[11]).label
	if label == "" {
		label = "type" + strconv.Itoa(int(id[11]))
	}
	return hex.EncodeToString(id) + "." + label
}

func (a *Archive) typeOf(number uint8) chunkType {
	types := ue5Types
	if a.ue4Types {
		types = ue4Types
	}
	if int(number) < len(types) {
		return types[number]
	}
	return chunkType{}
}

// usesUE4Types tells the numbering from the chunks whose ids are predictable.
// The TOC version comes last, as mod tools write whichever they like.
func (a *Archive) usesUE4Types() bool {
	hasPackageType := false
	for file := range a.Len() {
		chunk := a.Chunk(file)
		own, global := chunk.ID == a.header.containerID, chunk.ID == 0
		switch {
		case own && chunk.Type == ue4ContainerHeader, global && chunk.Type == ue4GlobalNames:
			return true
		case own && !global && chunk.Type == ue5ContainerHeader, global && chunk.Type == ue5ScriptObjects:
			return false
		}
		// UE4 gives this number to a manifest that has no package id.
		hasPackageType = hasPackageType || chunk.Type == 1 && !global
	}
	return !hasPackageType && a.header.version < versionOverflow
}
