package layout

import (
	"maps"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/tree"
)

// Roots returns the main folder of each root, sorted by name.
func (l *Layout) Roots() []tree.PackageRoot { return l.roots() }

// ContentFolders returns every folder that holds packages of a root. A mod that was
// cooked in a project of another name brings one of its own.
func (l *Layout) ContentFolders(root string) []tree.Stored { return l.contents()[tree.Fold(root)] }

func (l *Layout) findRoots() (roots []tree.PackageRoot) {
	for _, root := range slices.Sorted(maps.Keys(l.contents())) {
		folder, found := l.Root().Find(l.ContentPath(root))
		if !found || l.rootNames()[folder] == "" {
			folder = l.contents()[root][0]
		}
		// A file named "..uplugin" must not give a folder that leads out of its parent.
		if name := l.rootNames()[folder]; strings.Trim(name, ".") != "" {
			roots = append(roots, tree.PackageRoot{Name: name, Folder: folder})
		}
	}
	return roots
}

func (l *Layout) findRootNames() map[tree.Stored]string {
	names := map[tree.Stored]string{}
	for _, folders := range l.contents() {
		for _, content := range folders {
			names[content] = rootName(content.Parent(), strings.Count(content.Path(), "/"))
		}
	}
	return names
}

// EnginePath returns the engine's path of a file of the merged tree, with its
// extension, such as "/Game/X.uasset". A file outside any Content folder has none.
func (l *Layout) EnginePath(s tree.Stored) (string, bool) {
	path := s.Path()
	below := len(s.Name()) + 1
	for dir := s.Parent(); dir != dir.Parent(); dir = dir.Parent() {
		if strings.EqualFold(dir.Name(), ContentFolder) {
			if root, isRoot := l.rootNames()[dir]; isRoot {
				return "/" + root + path[len(path)-below:], true
			}
		}
		below += len(dir.Name()) + 1
	}
	return "", false
}

// Packages returns all the packages of the index.
func (l *Layout) Packages() []tree.Stored {
	packages := make([]tree.Stored, 0, l.index.Files())
	for position := range l.index.Len() {
		if s := l.index.At(position); IsPackage(s) {
			packages = append(packages, s)
		}
	}
	return packages
}
