package game

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/tree"
)

// Extracted describes a folder of files that stands for a game, as `uefs
// extract` writes one. Its tree has every file, saved JSON included.
type Extracted struct {
	// Kinds are the extensions of its files, in lower case, with "" for none.
	Kinds []string
	// Packages is set if it holds any.
	Packages bool
}

func holdsExtracted(in *input) bool {
	return in.mayBeExtracted && in.single == "" && !holdsLin(in) && len(in.extractedNames()) > 0
}

// extractedNames leaves out what git, file managers and an interrupted extract
// put in a folder.
func (in *input) extractedNames() []string {
	assets := map[string]bool{}
	for _, name := range in.looseNames() {
		assets[name] = true
	}
	return slices.DeleteFunc(slices.Clone(in.names), func(name string) bool {
		if extension := extensionOf(name); extension == ".usmap" || extension == zenExtension {
			return !assets[name]
		}
		for part := range strings.SplitSeq(tree.Fold(name), "/") {
			if isClutter(part) {
				return true
			}
		}
		return false
	})
}

func isClutter(name string) bool {
	return slices.Contains([]string{".hg", ".svn", ".ds_store", "thumbs.db", "desktop.ini"}, name) ||
		strings.HasPrefix(name, ".git") || strings.HasPrefix(name, tree.MetaName) || strings.HasPrefix(name, "._")
}

func (g *Game) openExtracted(inputs []*input) ([]*Container, error) {
	source := g.looseSource(inputs[0], inputs[0].extractedNames())
	kinds := map[string]bool{}
	for _, path := range source.paths {
		kinds[extensionOf(path)] = true
	}
	g.Extracted = &Extracted{Kinds: slices.Sorted(maps.Keys(kinds)), Packages: kinds[".uasset"] || kinds[".umap"]}
	return []*Container{looseContainer(inputs[0], source)}, nil
}

// MatchShapes gives two games the options that an extracted one was written
// with, as far as its files show them, so that like is compared with like. It
// is for use before either tree is.
func MatchShapes(a, b *Game) error {
	if a.Extracted == nil && b.Extracted == nil {
		return nil
	}
	var found evidence
	found.gather(a, b)
	found.gather(b, a)
	for _, pair := range [][2]*Game{{a, b}, {b, a}} {
		g, other := pair[0], pair[1]
		found.apply(&g.options.Shape)
		var lender *resolver
		if g.Extracted != nil && other.Extracted == nil {
			lender = other.resolver
		}
		if err := g.newConverter(borrowing{g.resolver, lender}); err != nil {
			return err
		}
		g.Tree.Close()
		g.Tree = tree.New(g.Tree.Merged(), g.views(), g.status)
		g.cache.enabled = false // a borrowing game's sizes hold only with its lender
		if lender == nil {
			g.loadCache()
		}
	}
	return nil
}

// evidence is what extracted files show of the options that made them.
type evidence struct {
	json, fmodel, packageJSON, csv, exports, legacy bool
	// bare is set by a folder with no packages, from which no more can be generated.
	bare bool
}

func (e *evidence) apply(shape *Shape) {
	switch {
	case e.packageJSON:
		shape.JSONFor = JSONForAll
	case e.json && (e.bare || shape.JSONFor == JSONForNone):
		shape.JSONFor = JSONForTables
	}
	if e.fmodel {
		shape.JSONStyle = StyleFModel
	} else if e.json {
		shape.JSONStyle = StyleRows
	}
	shape.CSV = e.csv || shape.CSV && !e.bare
	shape.Exports = e.exports || shape.Exports && !e.bare
	shape.Legacy = e.legacy || shape.Legacy
}

func (e *evidence) gather(folder, other *Game) {
	if folder.Extracted == nil {
		return
	}
	e.bare = e.bare || !folder.Extracted.Packages
	index, formKnown := folder.Tree.Merged(), false
	for position := range index.Len() {
		s := index.At(position)
		extension := extensionOf(s.Name())
		switch {
		case s.IsDir():
			e.exports = e.exports || extension == ".exports"
		case extension == ".json" && !tree.HasSuffix(s.Parent().Name(), ".exports"):
			if !other.ships(s.Path()) {
				e.readJSON(s)
			}
		case extension == ".csv" && !e.csv:
			e.csv = !other.ships(s.Path()) && bytes.ContainsRune(startOf(s, 8), '$') // of $row
		case isPackage(s) && !formKnown:
			if twin, found := other.Tree.Merged().Root().Find(s.Path()); found && !twin.IsDir() {
				_, formKnown = chunkOf(other.layers, twin)
				e.legacy = e.legacy || formKnown && bytes.Equal(startOf(s, 4), []byte("\xC1\x83\x2A\x9E"))
			}
		}
	}
}

// ships reports whether a path is one of a game's own files.
func (g *Game) ships(path string) bool {
	_, found := g.Tree.Merged().Root().Find(path)
	return found && g.Extracted == nil
}

// readJSON looks for the fmodel style, and for a package that is no table.
func (e *evidence) readJSON(s tree.Stored) {
	if e.json = true; e.packageJSON {
		return
	}
	const enough, worthReading = 256, 64 << 10
	start := strings.Join(strings.Fields(string(bytes.TrimPrefix(startOf(s, enough), []byte("\uFEFF")))), "")
	switch {
	case strings.HasPrefix(start, `{"$exports":`):
		e.packageJSON = true
	case strings.HasPrefix(start, `[{"Type":`) && strings.Contains(start, `,"Name":`):
		e.fmodel = true
		if s.Size() <= worthReading {
			whole := string(startOf(s, worthReading))
			e.packageJSON = !strings.Contains(whole, `"Rows":`) && !strings.Contains(whole, `"StringTable":`)
		}
	}
}

// startOf passes over errors, which show when the file is compared.
func startOf(s tree.Stored, size int64) []byte {
	start := make([]byte, min(size, s.Size()))
	n, _ := s.ReadAt(start, 0)
	return start[:n]
}
