package layout

import (
	"strings"

	"github.com/uefs/uefs/internal/tree"
)

// ExportsEnding is that of the file that holds a legacy package's exports.
const ExportsEnding = ".uexp"

// bulkEndings are ordered so that none ends an earlier one.
var bulkEndings = []string{".m.ubulk", ".ubulk", ".uptnl"}

// SplitSideFile splits the name of a .uexp or of bulk data, such as X.001.ubulk,
// into its package's stem and the rest.
func SplitSideFile(name string) (stem, ending string, isSideFile bool) {
	if tree.HasSuffix(name, ExportsEnding) {
		at := len(name) - len(ExportsEnding)
		return name[:at], name[at:], true
	}
	for _, ending := range bulkEndings {
		if !tree.HasSuffix(name, ending) {
			continue
		}
		at := len(name) - len(ending)
		const numberSize = len(".001")
		if at > numberSize && name[at-numberSize] == '.' && strings.Trim(name[at-numberSize+1:at], "0123456789") == "" {
			at -= numberSize
		}
		return name[:at], name[at:], true
	}
	return "", "", false
}

// PackageOf returns a package itself, or the package that a side file belongs to.
func PackageOf(s tree.Stored) (tree.Stored, bool) {
	stem, _, isSideFile := SplitSideFile(s.Name())
	if !isSideFile || s.IsDir() {
		return s, IsPackage(s)
	}
	for _, extension := range PackageExtensions {
		if owner, found := s.Parent().Child(stem + extension); found && !owner.IsDir() {
			return owner, true
		}
	}
	return tree.Stored{}, false
}

// mergedTwin finds the file at the same path as one in a container's own tree.
func (l *Layout) mergedTwin(s tree.Stored) (tree.Stored, bool) {
	if s.IsMerged() {
		return tree.Stored{}, false
	}
	twin, found := l.index.Root().Find(s.Path())
	return twin, found && !twin.IsDir()
}

// SideFile finds a package's file of some ending, which a patch may hold alone. A
// package in its container's own tree takes what that lacks from the merged one.
func (l *Layout) SideFile(of tree.Stored, ending string) (tree.Stored, bool) {
	if side, found := of.Sibling(ending); found {
		return side, true
	}
	if twin, found := l.mergedTwin(of); found {
		return twin.Sibling(ending)
	}
	return tree.Stored{}, false
}

// ExportsOf finds a legacy package's .uexp.
func (l *Layout) ExportsOf(s tree.Stored) (tree.Stored, bool) {
	if _, isChunk := l.ChunkOf(s); isChunk || !IsPackage(s) {
		return tree.Stored{}, false
	}
	return l.SideFile(s, ExportsEnding)
}

// SideFiles appends all that SideFile could find for a package.
func (l *Layout) SideFiles(files []tree.Stored, of tree.Stored) []tree.Stored {
	if !IsPackage(of) {
		return files
	}
	files = appendSideFiles(files, of, tree.Stored{})
	if twin, found := l.mergedTwin(of); found {
		files = appendSideFiles(files, twin, of)
	}
	return files
}

// appendSideFiles leaves out the endings that another package, if given, has.
func appendSideFiles(files []tree.Stored, of, unlessBeside tree.Stored) []tree.Stored {
	stemSize := len(of.Stem())
	for s := range of.SameStem() {
		stem, ending, isSideFile := SplitSideFile(s.Name())
		if !isSideFile || len(stem) != stemSize {
			continue
		}
		if unlessBeside != (tree.Stored{}) {
			if _, hidden := unlessBeside.Sibling(ending); hidden {
				continue
			}
		}
		files = append(files, s)
	}
	return files
}
