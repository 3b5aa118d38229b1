//go:build (windows && !cgo) || (linux && cgo && libfuse)

package winfsp

import (
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/uefs/uefs/internal/tree"
)

// find is Tree.Find with the case that Windows ignores. It also returns the path as
// the listings spell it.
func find(t *tree.Tree, path string) (entry tree.Entry, spelled string, err error) {
	entry = tree.Entry{Node: tree.Root, IsDir: true}
	for name := range strings.SplitSeq(path, "/") {
		if name == "" {
			continue
		}
		if !entry.IsDir {
			return tree.Entry{}, "", fs.ErrNotExist
		}
		entry, err = lookup(t, entry.Node, name)
		if err != nil {
			return tree.Entry{}, "", err
		}
		spelled = tree.Join(spelled, entry.Name)
	}
	return entry, "/" + spelled, nil
}

// lookup searches the listing for a name that is not ASCII, since the tree ignores
// only the case of A to Z, and Windows may ask for any name in capitals.
func lookup(t *tree.Tree, dir tree.Node, name string) (tree.Entry, error) {
	entry, err := t.Lookup(dir, name)
	isASCII := utf8.RuneCountInString(name) == len(name)
	if err != fs.ErrNotExist || isASCII { //nolint:errorlint // a wrapped one is a missing data file
		return entry, err
	}
	entries, err := t.Entries(dir)
	if err != nil {
		return tree.Entry{}, err
	}
	wanted := tree.FoldAsWindows(name)
	for _, entry := range entries {
		if tree.FoldAsWindows(entry.Name) == wanted {
			return entry, nil
		}
	}
	return tree.Entry{}, fs.ErrNotExist
}
