package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// Extracted describes a folder of files that stands for a game, as `uefs
// extract` writes one. Its tree has every file, saved JSON included.
type Extracted struct {
	// Kinds are the extensions of its files, in lower case, with "" for none.
	Kinds []string
	// Packages is set if it holds any.
	Packages bool
}

// describeExtracted returns nil for a game.
func describeExtracted(s *game.Sources) *Extracted {
	if !s.IsPlainFolder {
		return nil
	}
	kinds := map[string]bool{}
	for position := range s.Index.Len() {
		if file := s.Index.At(position); !file.IsDir() {
			kinds[kindOf(file.Name())] = true
		}
	}
	return &Extracted{Kinds: slices.Sorted(maps.Keys(kinds)), Packages: kinds[".uasset"] || kinds[".umap"]}
}

// kindOf returns a file's extension. A Blueprint's text is not of the kind .txt.
func kindOf(name string) string {
	if isBlueprintText(name) {
		return views.BlueprintSuffix
	}
	return tree.ExtensionOf(name)
}

// isExtractedFile leaves out what git, file managers and an interrupted extract
// put in a folder.
func isExtractedFile(path string) bool {
	return !slices.ContainsFunc(strings.Split(tree.Fold(path), "/"), isClutter)
}

func isClutter(name string) bool {
	return slices.Contains([]string{".hg", ".svn", ".ds_store", "thumbs.db", "desktop.ini"}, name) ||
		strings.HasPrefix(name, ".git") || strings.HasPrefix(name, tree.MetaName) || strings.HasPrefix(name, "._")
}
