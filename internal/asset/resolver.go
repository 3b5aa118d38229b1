package asset

import (
	"io"
	"time"
)

// A File is a package, or another asset, as the game stores it.
type File struct {
	// Key identifies this copy for the life of the Resolver, for use in caches.
	Key uint64
	// Origin is equal for the files of one container, or 0 if that is unknown.
	Origin int
	// Path is the place in the tree, such as "MK12/Content/X.uasset".
	Path string
	// Main is the zen chunk, the legacy header or the .locres. Read it only
	// with ReadAt, since it may be shared.
	Main *io.SectionReader
	// Exports is the .uexp that goes with a legacy header, or nil.
	Exports *io.SectionReader
	// ModTime is the newer time of the two.
	ModTime time.Time
}

// SideFiles is a Resolver that also finds the files which hold bulk data.
type SideFiles interface {
	// SideFile finds the file that has a package's stem and an ending such as
	// ".ubulk" or ".001.uptnl". It may be in another container than the package.
	SideFile(of File, ending string) (File, bool)
}

// A Resolver reaches the rest of the game. Packages are the copies that win in
// the merged tree. It is safe for concurrent use.
type Resolver interface {
	// PackageByID finds a package by the hash of its name.
	PackageByID(id uint64) (File, bool)
	// PackageByName finds a package such as "/Game/X", zen or legacy.
	PackageByName(name string) (File, bool)
	// GlobalChunk returns the global container's chunk of a type: 5 in UE5,
	// 7 and 8 in UE4.
	GlobalChunk(chunkType uint8) (File, bool)
	// ContainerHeaders returns the header chunk of every IoStore container,
	// highest precedence first.
	ContainerHeaders() []File
	// Translations returns the .locres files of a language, in the order in
	// which they should be searched.
	Translations(lang string) []File
}
