package install

import (
	"path"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// An overlay is loose files laid over a game. Their folder may be anywhere, so
// they move to where the game would have them.
type overlay struct{ *loose }

func (o *overlay) namePackages(l *layout.Layout, _ map[uint64]string) {
	plugins, byOwnName := map[string]string{}, map[string]string{}
	for number, name := range o.paths {
		switch tree.ExtensionOf(name) {
		case ".uplugin":
			plugins[path.Dir(name)] = tree.StemOf(path.Base(name))
		case ".uasset", ".umap":
			if identity, err := asset.Identify(tree.Reader(o, number)); err == nil && layout.IsPackageName(identity.Name) {
				byOwnName[tree.Fold(packageStem(name))] = l.StemFor(identity.Name)
			}
		}
	}
	for number, name := range o.paths {
		if placed, inPlugin := inPlugin(l, plugins, name); inPlugin {
			o.paths[number] = placed
		} else if stem, named := byOwnName[tree.Fold(packageStem(name))]; named {
			o.paths[number] = stem + name[len(packageStem(name)):]
		} else {
			o.paths[number] = byFolders(l, name)
		}
	}
}

func (o *overlay) nameBulkData(*layout.Layout, map[uint64]string) {} // it moved with its package

// inPlugin places a file that lies beside or below a .uplugin.
func inPlugin(l *layout.Layout, plugins map[string]string, name string) (string, bool) {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		if plugin, found := plugins[dir]; found {
			return path.Dir(l.ContentPath(plugin)) + "/" + strings.TrimPrefix(name, dir+"/"), true
		}
		if dir == "." {
			return "", false
		}
	}
}

// byFolders places a file whose package does not tell its name, as in UE4.
func byFolders(l *layout.Layout, name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts[:len(parts)-1] {
		if top, found := l.Root().Child(part); found && top.IsDir() {
			return strings.Join(parts[i:], "/")
		}
		if strings.EqualFold(part, layout.ContentFolder) {
			root := "Game"
			if i > 0 {
				root = parts[i-1]
			}
			return l.ContentPath(root) + "/" + strings.Join(parts[i+1:], "/")
		}
	}
	return name
}
