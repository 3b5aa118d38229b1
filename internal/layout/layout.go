// Package layout relates the engine's names and ids of packages to paths in a
// tree. A root is the first part of a package name, such as Game in /Game/X.
package layout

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
	// ContentFolder holds the packages of a project, of a plugin or of the engine.
	ContentFolder = "Content"
	// unnamedProject stands in where nothing tells the project's name.
	unnamedProject = "Game"
)

// PackageExtensions are the endings of packages.
var PackageExtensions = []string{".uasset", ".umap"}

// IsPackage reports whether a file has one of the PackageExtensions.
func IsPackage(s tree.Stored) bool {
	return !s.IsDir() && (tree.HasSuffix(s.Name(), ".uasset") || tree.HasSuffix(s.Name(), ".umap"))
}

// IsEngine reports whether a folder in the root is the engine's own.
func IsEngine(top tree.Stored) bool { return strings.EqualFold(top.Name(), "Engine") }

// A Layer is what a Layout needs to know of one layer of its index.
type Layer struct {
	// Path is on disk.
	Path string
	// Chunks is set for IoStore and pak containers.
	Chunks *container.Container
	Loose  bool
}

// ChunkOf returns a file's id, if it is from an IoStore container.
func (l *Layout) ChunkOf(s tree.Stored) (container.Chunk, bool) {
	if c := l.layers[s.Layer()].Chunks; c != nil && !s.IsDir() {
		return c.Chunk(s.Number())
	}
	return container.Chunk{}, false
}

// A Layout relates package names and ids to the paths of an index. Each of its
// tables is built on first use, so that mounting pays for none.
type Layout struct {
	index  *tree.Index
	layers []Layer
	// contents gives the Content folders of a folded root, such as "game" for /Game.
	contents func() map[string][]tree.Stored
	// roots gives the main folder of each root, and rootNames the root of every one.
	roots     func() []tree.PackageRoot
	rootNames func() map[tree.Stored]string
	chunkIDs  func() []uint32
	looseIDs  func() map[uint64]tree.Stored
	project   func() string
}

// New reads nothing. It tells the index its package roots.
func New(index *tree.Index, layers []Layer) *Layout {
	l := &Layout{index: index, layers: layers}
	l.contents = sync.OnceValue(l.findContents)
	l.roots = sync.OnceValue(l.findRoots)
	l.rootNames = sync.OnceValue(l.findRootNames)
	index.SetPackageRoots(l.roots)
	l.chunkIDs = sync.OnceValue(l.hashChunks)
	l.looseIDs = sync.OnceValue(l.identifyLoose)
	l.project = sync.OnceValue(l.findProject)
	return l
}

func (l *Layout) findContents() map[string][]tree.Stored {
	contents := map[string][]tree.Stored{}
	var search func(dir tree.Stored, depth int)
	search = func(dir tree.Stored, depth int) {
		for child := range dir.Children() {
			switch {
			case !child.IsDir():
			case strings.EqualFold(child.Name(), ContentFolder):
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
	if depth == 0 || depth == 1 && !IsEngine(owner) {
		return "Game"
	}
	return owner.Name()
}

// findProject names the top folder that holds /Game: the one that the Paks
// folder lies in, or else the one that the earliest container has.
func (l *Layout) findProject() string {
	var onDisk string
	for _, c := range slices.Backward(l.layers) {
		parts := strings.Split(filepath.ToSlash(c.Path), "/")
		for i := 2; i < len(parts); i++ {
			if strings.EqualFold(parts[i], "Paks") && strings.EqualFold(parts[i-1], ContentFolder) && !strings.EqualFold(parts[i-2], "Engine") {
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

// ContentPath returns the folder that holds, or would hold, a root's packages.
func (l *Layout) ContentPath(root string) string {
	switch known := l.contents()[tree.Fold(root)]; {
	case strings.EqualFold(root, "Game"):
		return l.project() + "/" + ContentFolder
	case len(known) > 0:
		return known[0].Path()
	case strings.EqualFold(root, "Engine"):
		return "Engine/" + ContentFolder
	}
	return l.project() + "/Plugins/" + root + "/" + ContentFolder
}

// StemFor returns the path, less its extension, at which a package belongs.
func (l *Layout) StemFor(name string) string {
	if known, found := l.ByChunkID(asset.PackageID(name)); found {
		return tree.StemOf(known.Path())
	}
	root, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	return l.ContentPath(root) + "/" + rest
}

// Root returns the top folder of the index.
func (l *Layout) Root() tree.Stored { return l.index.Root() }

// ByName finds a package such as "/Game/X".
func (l *Layout) ByName(name string) (tree.Stored, bool) {
	// The path is quick and nearly always right. The id also finds a plugin whose
	// folder has another name, and a loose package laid over the game.
	s, found := l.byPath(name)
	if !found {
		s, found = l.ByID(asset.PackageID(name))
	}
	if !found {
		s, found = l.byTail(name)
	}
	return s, found
}

// byPath finds a package at the path that its name suggests.
func (l *Layout) byPath(name string) (best tree.Stored, found bool) {
	root, rest, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	for _, content := range l.contents()[tree.Fold(root)] {
		for _, extension := range PackageExtensions {
			if s, ok := content.Find(rest + extension); ok && !s.IsDir() && (!found || s.Layer() > best.Layer()) {
				best, found = s, true
			}
		}
	}
	return best, found
}

// byTail finds a loose package in a folder that was cut out of its tree, and so
// keeps only the last parts of the name.
func (l *Layout) byTail(name string) (tree.Stored, bool) {
	for tail, more := name, true; more; _, tail, more = strings.Cut(tail, "/") {
		if s, found := l.index.Root().Find(tail + ".uasset"); found && !s.IsDir() && l.layers[s.Layer()].Loose {
			return s, true
		}
	}
	return tree.Stored{}, false
}
