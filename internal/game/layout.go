package game

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

const (
	contentFolder = "Content"
	// unnamedProject stands in where nothing tells the project's name.
	unnamedProject = "Game"
)

var packageExtensions = []string{".uasset", ".umap"}

func isPackage(s tree.Stored) bool {
	return !s.IsDir() && (tree.HasSuffix(s.Name(), ".uasset") || tree.HasSuffix(s.Name(), ".umap"))
}

func isEngine(top tree.Stored) bool { return strings.EqualFold(top.Name(), "Engine") }

func chunkOf(layers []*Container, s tree.Stored) (container.Chunk, bool) {
	if c := layers[s.Layer()].chunks; c != nil && !s.IsDir() {
		return c.Chunk(s.Number())
	}
	return container.Chunk{}, false
}

// A layout relates package names and ids to the paths of an index. Each of its
// tables is built on first use, so that mounting pays for none.
type layout struct {
	index  *tree.Index
	layers []*Container
	// contents gives the Content folders of a folded root, such as "game" for /Game.
	contents func() map[string][]tree.Stored
	chunkIDs func() []uint32
	looseIDs func() map[uint64]tree.Stored
	project  func() string
	// namedStems holds, by id, the packages that were given a path from their name.
	namedStems map[uint64]string
}

func newLayout(index *tree.Index, layers []*Container) *layout {
	l := &layout{index: index, layers: layers, namedStems: map[uint64]string{}}
	l.contents = sync.OnceValue(l.findContents)
	l.chunkIDs = sync.OnceValue(l.hashChunks)
	l.looseIDs = sync.OnceValue(l.identifyLoose)
	l.project = sync.OnceValue(l.findProject)
	return l
}

func (l *layout) findContents() map[string][]tree.Stored {
	contents := map[string][]tree.Stored{}
	var search func(dir tree.Stored, depth int)
	search = func(dir tree.Stored, depth int) {
		for child := range dir.Children() {
			switch {
			case !child.IsDir():
			case strings.EqualFold(child.Name(), contentFolder):
				root := tree.Fold(rootName(dir, depth))
				contents[root] = append(contents[root], child)
			default:
				search(child, depth+1)
			}
		}
	}
	search(l.index.Root(), 0)
	return contents
}

// rootName gives the first part of the package names below owner's Content.
func rootName(owner tree.Stored, depth int) string {
	for child := range owner.Children() {
		if tree.HasSuffix(child.Name(), ".uplugin") {
			return child.Stem()
		}
	}
	if depth == 0 || depth == 1 && !isEngine(owner) {
		return "Game"
	}
	return owner.Name()
}

// findProject names the top folder that holds /Game: the one that the Paks
// folder lies in, or else the one that the earliest container has.
func (l *layout) findProject() string {
	var onDisk string
	for _, c := range slices.Backward(l.layers) {
		parts := strings.Split(filepath.ToSlash(c.Path), "/")
		for i := 2; i < len(parts); i++ {
			if strings.EqualFold(parts[i], "Paks") && strings.EqualFold(parts[i-1], contentFolder) && !strings.EqualFold(parts[i-2], "Engine") {
				onDisk = parts[i-2]
			}
		}
	}
	project, earliest := onDisk, len(l.layers)
	for _, content := range l.contents()["game"] {
		name := content.Parent().Name()
		if name != "" && strings.EqualFold(name, onDisk) {
			return name
		}
		if layer := earliestLayer(content); name != "" && layer < earliest {
			project, earliest = name, layer
		}
	}
	if project == "" {
		return unnamedProject
	}
	return project
}

func earliestLayer(s tree.Stored) int {
	layer := s.Layer()
	if s.IsDir() {
		for child := range s.Children() {
			layer = min(layer, earliestLayer(child))
		}
	}
	return layer
}

// contentPath returns the folder that holds, or would hold, a root's packages.
func (l *layout) contentPath(root string) string {
	switch known := l.contents()[tree.Fold(root)]; {
	case strings.EqualFold(root, "Game"):
		return l.project() + "/" + contentFolder
	case len(known) > 0:
		return known[0].Path()
	case strings.EqualFold(root, "Engine"):
		return "Engine/" + contentFolder
	}
	return l.project() + "/Plugins/" + root + "/" + contentFolder
}

// stemFor returns the path, less its extension, at which a package belongs.
func (l *layout) stemFor(name string) string {
	if known, found := l.byChunkID(asset.PackageID(name)); found {
		return stemOf(known.Path())
	}
	root, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	return l.contentPath(root) + "/" + rest
}

// byPath finds a package at the path that its name suggests.
func (l *layout) byPath(name string) (best tree.Stored, found bool) {
	root, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	for _, content := range l.contents()[tree.Fold(root)] {
		for _, extension := range packageExtensions {
			if s, ok := content.Find(rest + extension); ok && !s.IsDir() && (!found || s.Layer() > best.Layer()) {
				best, found = s, true
			}
		}
	}
	return best, found
}

// byTail finds a loose package in a folder that was cut out of its tree, and so
// keeps only the last parts of the name.
func (l *layout) byTail(name string) (tree.Stored, bool) {
	for tail, more := name, true; more; _, tail, more = strings.Cut(tail, "/") {
		if s, found := l.index.Root().Find(tail + ".uasset"); found && !s.IsDir() && l.layers[s.Layer()].Info.Format == looseFormat {
			return s, true
		}
	}
	return tree.Stored{}, false
}
