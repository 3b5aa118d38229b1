package assets

import (
	"bytes"
	"io"
	"sync/atomic"

	"github.com/uefs/uefs/internal/asset"
)

var lastKey atomic.Uint64

// NewFile holds bytes in memory. Exports is nil unless there is a .uexp.
func NewFile(path string, main, exports []byte) asset.File {
	section := func(data []byte) *io.SectionReader {
		return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	f := asset.File{Key: lastKey.Add(1), Path: path, Main: section(main)}
	if exports != nil {
		f.Exports = section(exports)
	}
	return f
}

// A Game is cooked packages in memory, with no containers. It is an asset.Resolver.
// A test may change its maps before using it.
type Game struct {
	// Packages are by id, Global by chunk type and Locres by language.
	Packages map[uint64]asset.File
	Global   map[uint8]asset.File
	Locres   map[string][]asset.File
	// Mappings is a .usmap of all the packages' types.
	Mappings asset.File

	// Headers are those of the containers.
	Headers []asset.File
}

// NewGame cooks packages as the project "Sample".
func NewGame(f Format, packages ...Package) *Game {
	g := &Game{Packages: map[uint64]asset.File{}, Global: map[uint8]asset.File{}, Locres: map[string][]asset.File{}}
	cooked := make([]Cooked, len(packages))
	for i, p := range packages {
		cooked[i] = p.Write(f)
		g.Packages[cooked[i].ID] = NewFile(p.Path("Sample")+".uasset", cooked[i].Main, cooked[i].Exports)
	}
	if f.Zen {
		for _, chunk := range Global(f.Release, cooked...) {
			g.Global[chunk.Type] = NewFile("global.utoc", chunk.Data, nil)
		}
		g.Headers = []asset.File{NewFile("Sample.utoc", ContainerHeader(f.Release, 1, cooked...), nil)}
	}
	g.Mappings = NewFile("Sample.usmap", MappingsOf(packages...).Write(4, Stored), nil)
	return g
}

// File returns a package that the game is known to have.
func (g *Game) File(name string) asset.File { return g.Packages[asset.PackageID(name)] }

// PackageByID implements asset.Resolver.
func (g *Game) PackageByID(id uint64) (asset.File, bool) {
	f, found := g.Packages[id]
	return f, found
}

// PackageByName implements asset.Resolver.
func (g *Game) PackageByName(name string) (asset.File, bool) {
	return g.PackageByID(asset.PackageID(name))
}

// GlobalChunk implements asset.Resolver.
func (g *Game) GlobalChunk(chunkType uint8) (asset.File, bool) {
	f, found := g.Global[chunkType]
	return f, found
}

// ContainerHeaders implements asset.Resolver.
func (g *Game) ContainerHeaders() []asset.File { return g.Headers }

// Translations implements asset.Resolver.
func (g *Game) Translations(lang string) []asset.File { return g.Locres[lang] }
