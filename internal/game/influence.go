package game

import (
	"io"

	"github.com/zeebo/blake3"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/tree"
)

// AssetExtensions are the endings of the files from which others are generated,
// in the order in which they get a short name such as X.json.
func AssetExtensions() []string { return assetExtensions }

// Influences reports whether the files generated from other assets might differ
// between two games because one asset does. The zero Stored stands for none.
func (g *Game) Influences(s tree.Stored, earlier *Game, old tree.Stored) (might bool) {
	var err error
	defer func() { might = might || err != nil }()
	defer tree.Recover(&err)
	return g.converter.Influences(g.fileOrNil(s), earlier.converter, earlier.fileOrNil(old))
}

func (g *Game) fileOrNil(s tree.Stored) *convert.File {
	if s == (tree.Stored{}) {
		return nil
	}
	return new(g.resolver.file(s))
}

// Generates reports whether the tree has any but stored files.
func (g *Game) Generates() bool { return len(g.views()) > 0 }

// ConvertsLike reports whether two games agree in all that conversions draw on
// beside assets: options, mappings, native objects and container headers.
func (g *Game) ConvertsLike(other *Game) bool {
	return g.options.Shape == other.options.Shape && g.hasMappingsOf(other) && g.hasGlobalOf(other) &&
		g.converter.LinksLike(other.converter)
}

func (g *Game) hasMappingsOf(other *Game) bool {
	a, b := g.mappings, other.mappings
	if a == nil || b == nil {
		return a == b
	}
	return sameBytes(io.NewSectionReader(a, 0, a.Size()), io.NewSectionReader(b, 0, b.Size()))
}

func (g *Game) hasGlobalOf(other *Game) bool {
	const scriptObjects5, scriptObjects4, names4 = 5, 7, 8
	for _, chunkType := range []uint8{scriptObjects5, scriptObjects4, names4} {
		a, inA := g.resolver.GlobalChunk(chunkType)
		b, inB := other.resolver.GlobalChunk(chunkType)
		if inA != inB || inA && !sameBytes(a.Main, b.Main) {
			return false
		}
	}
	return true
}

// sameBytes is false for what cannot be read.
func sameBytes(a, b *io.SectionReader) bool {
	sum := func(r io.Reader) (string, bool) {
		hash := blake3.New()
		_, err := io.Copy(hash, r)
		return string(hash.Sum(nil)), err == nil
	}
	if a.Size() != b.Size() {
		return false
	}
	sumA, readA := sum(a)
	sumB, readB := sum(b)
	return readA && readB && sumA == sumB
}
