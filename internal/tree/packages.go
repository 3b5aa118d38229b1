package tree

import (
	"io/fs"
	"slices"
)

// PackagesName is the folder in .uefs that has packages under the engine's paths.
const PackagesName = "packages"

// packagesFolder is .uefs/packages. The files below it are the very nodes of the
// merged tree. Its folders have nodes of their own, as a kernel allows a folder
// only one name.
const packagesFolder = Node(packagesSpace)<<spaceShift | Root

// A PackageRoot is a folder with the name that the engine's paths give it.
type PackageRoot struct {
	Name   string
	Folder Stored
}

// SetPackageRoots says what .uefs/packages holds. It is for use before the index
// is shared.
func (x *Index) SetPackageRoots(roots func() []PackageRoot) { x.packageRoots = roots }

func (t *Tree) packageRoots() []PackageRoot {
	if t.merged.packageRoots == nil {
		return nil
	}
	return t.merged.packageRoots()
}

func (n Node) inSpace(space int) Node { return n&(1<<spaceShift-1) | Node(space)<<spaceShift }

func (r PackageRoot) entry() Entry {
	return Entry{r.Name, r.Folder.node().inSpace(packagesSpace), true}
}

func inPackages(e Entry) Entry {
	if e.IsDir {
		e.Node = e.Node.inSpace(packagesSpace)
	}
	return e
}

func (t *Tree) lookupInPackages(dir Node, name string) (Entry, error) {
	if dir != packagesFolder {
		entry, err := t.Lookup(dir.inSpace(mergedSpace), name)
		return inPackages(entry), err
	}
	for _, root := range t.packageRoots() {
		if compareFolded(root.Name, name) == 0 {
			return root.entry(), nil
		}
	}
	return Entry{}, fs.ErrNotExist
}

func (t *Tree) listInPackages(dir Node, from Cursor, yield func(Entry, Cursor) bool) error {
	if dir != packagesFolder {
		return t.List(dir.inSpace(mergedSpace), from, func(e Entry, next Cursor) bool { return yield(inPackages(e), next) })
	}
	roots := t.packageRoots()
	for at := from; at < Cursor(len(roots)); at++ {
		if !yield(roots[at].entry(), at+1) {
			break
		}
	}
	return nil
}

func (t *Tree) parentInPackages(dir Node) Node {
	if dir == packagesFolder {
		return spaceRoot(metaSpace)
	}
	if slices.ContainsFunc(t.packageRoots(), func(root PackageRoot) bool { return root.entry().Node == dir }) {
		return packagesFolder
	}
	return t.Parent(dir.inSpace(mergedSpace)).inSpace(packagesSpace)
}
