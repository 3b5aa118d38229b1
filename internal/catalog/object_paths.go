package catalog

import (
	"path"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// An ObjectPath is the engine's way to name a package or a folder of them, perhaps
// with more after it. It may hold wildcards.
type ObjectPath struct {
	// Package is such as "/Game/UI/Icons".
	Package string
	// Ending is what follows, from its dot: an object, as ".Icons", or a file's ending,
	// as ".png" or ".exports/Icons.json".
	Ending string
}

// ParseObjectPath reads /Game/X, /Game/X.X, Class'/Game/X.X' and /Game/X.png, and
// the paths below .uefs/packages.
func ParseObjectPath(text string) (ObjectPath, bool) {
	text = strings.ReplaceAll(text, `\`, "/")
	if _, quoted, found := strings.Cut(text, "'"); found && strings.HasSuffix(quoted, "'") {
		text = strings.Trim(quoted, `'"`)
	}
	const packages = tree.MetaName + "/" + tree.PackagesName
	if strings.HasPrefix(tree.Fold(text)+"/", packages+"/") {
		text = "/" + strings.TrimPrefix(text[len(packages):], "/")
	}
	if !strings.HasPrefix(text, "/") {
		return ObjectPath{}, false
	}
	text = strings.TrimRight(text, "/")
	dot := strings.IndexByte(text, '.')
	if dot < 0 {
		dot = len(text)
	}
	return ObjectPath{Package: text[:dot], Ending: text[dot:]}, true
}

// NamesPackage reports whether the path is that of a package or, by the engine's
// habits, of an object in it. FModel gives an export's number as its name.
func (o ObjectPath) NamesPackage() bool {
	leaf := tree.Fold(path.Base(o.Package))
	object := tree.Fold(o.object())
	return strings.Trim(object, "0123456789") == "" || slices.Contains([]string{leaf, leaf + "_c", "default__" + leaf + "_c"}, object)
}

// object returns the name of the outermost object.
func (o ObjectPath) object() string {
	object, _, _ := strings.Cut(strings.TrimPrefix(o.Ending, "."), ":")
	return object
}

// PackageAt finds the package that an object path names, or names an object of.
func (c *Catalog) PackageAt(text string) (tree.Stored, bool) {
	o, isObjectPath := ParseObjectPath(text)
	if !isObjectPath || !layout.IsPackageName(o.Package) {
		return tree.Stored{}, false
	}
	s, found := c.Install.Layout.ByName(o.Package)
	return s, found && (o.NamesPackage() || c.hasExport(s, o.object()))
}

func (c *Catalog) hasExport(s tree.Stored, name string) bool {
	p, err := c.Library.NewJob().Open(c.File(s))
	return err == nil && slices.ContainsFunc(p.Exports, func(e asset.Export) bool { return e.Outer == 0 && strings.EqualFold(e.Name, name) })
}

// Meanings returns the paths of the tree that a pattern stands for as an object path.
// A package stands for its side files and siblings too.
func (c *Catalog) Meanings(pattern string) (meanings []tree.Meaning) {
	o, isObjectPath := ParseObjectPath(pattern)
	if !isObjectPath {
		return nil
	}
	l := c.Install.Layout
	root, rest, _ := strings.Cut(strings.TrimPrefix(o.Package, "/"), "/")
	folders := l.ContentFolders(root)
	if strings.HasPrefix(pattern, tree.MetaName) && root == "" {
		for _, root := range l.Roots() {
			folders = append(folders, root.Folder)
		}
	}
	for _, folder := range folders {
		if rest+o.Ending == "" {
			meanings = append(meanings, tree.Meaning{Start: folder.Path()})
			continue
		}
		meanings = append(meanings, tree.Meaning{Start: folder.Path() + "/", Glob: rest + o.Ending})
		if o.Ending == "" && !strings.HasSuffix(rest, "*") {
			meanings = append(meanings, tree.Meaning{Start: folder.Path() + "/", Glob: rest + ".*"})
		}
	}
	if tree.HasWildcards(o.Package) || !layout.IsPackageName(o.Package) {
		return meanings
	}
	// A package need not lie where its name suggests.
	if s, found := c.PackageAt(pattern); found {
		return append(meanings, tree.Meaning{Start: tree.StemOf(s.Path()) + ".", Glob: "*"})
	}
	if s, found := l.ByName(o.Package); found {
		return append(meanings, tree.Meaning{Start: tree.StemOf(s.Path()), Glob: o.Ending})
	}
	return meanings
}
