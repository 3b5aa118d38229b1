package game

import (
	"io"

	"github.com/zeebo/blake3"

	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/tree"
)

// AssetExtensions are the endings of the files from which others are generated,
// in the order in which they get a short name such as X.json.
func AssetExtensions() []string { return assetExtensions }

// Generates reports whether the tree has any but stored files.
func (g *Game) Generates() bool { return len(g.views()) > 0 }

// ConvertsLike reports whether two games have the same options and mappings, so
// that equal bytes hold equal values.
func (g *Game) ConvertsLike(other *Game) bool {
	if g.options.Shape != other.options.Shape {
		return false
	}
	if g.mappings == nil || other.mappings == nil {
		return g.mappings == other.mappings
	}
	own, ownErr := hashOf(g.mappings)
	others, otherErr := hashOf(other.mappings)
	return ownErr == nil && otherErr == nil && own == others
}

func hashOf(file *diskfile.File) ([32]byte, error) {
	hash := blake3.New()
	_, err := io.Copy(hash, io.NewSectionReader(file, 0, file.Size()))
	return [32]byte(hash.Sum(nil)), err
}

// Relinked returns the packages whose references may lead elsewhere than in an
// earlier build, even if their bytes are the same.
func (g *Game) Relinked(earlier *Game) (packages []tree.Stored) {
	for _, id := range g.converter.Relinked(earlier.converter) {
		if s, found := g.resolver.byID(id); found {
			packages = append(packages, s)
		}
	}
	return packages
}
