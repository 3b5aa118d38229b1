package tree

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/parallel"
)

// A File is a node with its path.
type File struct {
	Path string
	Node Node
}

// An Unknown is a path that may or may not exist, or a folder that could not
// be listed, because stored bytes could not be read.
type Unknown struct {
	File
	IsDir bool
	Err   error
}

// Walk visits the files that a filter selects, sorted by the bytes of their
// paths, and returns what it could not settle. It reads only the packages
// whose generated files the filter would select.
func (t *Tree) Walk(filter *Filter, visit func(File)) []Unknown {
	w := walker{tree: t, filter: filter, visit: visit}
	w.walk(Root, "")
	if filter != nil {
		for _, i := range filter.forMeta() {
			w.filter = &Filter{filter.patterns[i : i+1]}
			w.walk(spaceRoot(metaSpace), MetaName)
		}
	}
	return w.unknown
}

type walker struct {
	tree    *Tree
	filter  *Filter
	visit   func(File)
	unknown []Unknown
}

func (w *walker) walk(dir Node, path string) {
	selected := w.filter == nil || path != "" && w.filter.matchesItself(path, true)
	if len(w.tree.views) > 0 {
		w.settleAhead(dir, path, selected)
	}
	w.descend(dir, path, selected)
}

// settleAhead asks the views about all candidates on all cores, so that the
// ordered walk finds every answer ready.
func (w *walker) settleAhead(dir Node, path string, selected bool) {
	var files []Stored
	var collect func(dir Node, path string, selected bool)
	collect = func(dir Node, path string, selected bool) {
		parent, err := w.tree.Stored(dir)
		if err != nil {
			return
		}
		for s := range parent.Children() {
			if e := w.tree.storedEntry(s); e.IsDir {
				below := Join(path, e.Name)
				if all := selected || w.filter.matchesItself(below, false); all || w.filter.mayHold(below) {
					collect(e.Node, below, all)
				}
				continue
			}
			for view := range w.tree.viewsIn(parent) {
				if w.wants(s, view, path, selected) {
					files = append(files, s)
					break
				}
			}
		}
	}
	collect(dir, path, selected)
	parallel.For(len(files), func(i int) { settle(files[i], w.tree.views) })
}

// wants reports whether the filter would select what a view might make of s.
func (w *walker) wants(s Stored, view int, dirPath string, selected bool) bool {
	v := &w.tree.views[view]
	if v.considers(s) < 0 {
		return false
	}
	if selected {
		return true
	}
	path := Join(dirPath, v.nameFor(s))
	return w.filter.matchesItself(path, false) || v.Members != nil && w.filter.mayHold(path)
}

func (w *walker) descend(dir Node, path string, selected bool) {
	entries, err := w.entries(dir, path, selected)
	if err != nil {
		w.unknown = append(w.unknown, Unknown{File{path, dir}, true, err})
	}
	slices.SortFunc(entries, comparePaths)
	for _, e := range entries {
		below := Join(path, e.Name)
		matched := w.filter == nil || w.filter.matchesItself(below, true) || selected
		if !e.IsDir && matched {
			w.visit(File{below, e.Node})
		} else if e.IsDir && (matched || w.filter.mayHold(below)) {
			w.descend(e.Node, below, matched)
		}
	}
}

// entries is Tree.Entries without the generated files that are not wanted.
func (w *walker) entries(dir Node, path string, selected bool) ([]Entry, error) {
	if dir.IsGenerated() {
		return w.tree.Entries(dir)
	}
	parent, err := w.tree.Stored(dir)
	if err != nil {
		return nil, err
	}
	views := w.tree.viewsIn(parent)
	entries := make([]Entry, 0, parent.directory().count)
	for s := range parent.Children() {
		wanted := selected || s.IsDir() || s.index == w.tree.meta.index || w.filter.matchesItself(Join(path, s.Name()), false)
		if wanted && !isReplaced(s, views) {
			entries = append(entries, w.tree.storedEntry(s))
		}
		for view := range views {
			if !w.wants(s, view, path, selected) {
				continue
			}
			if applies, err := views[view].Applies(s); applies && views[view].owns(s) {
				entries = append(entries, w.tree.generatedEntry(s, view))
			} else if err != nil && views[view].Suffix != "" {
				e := w.tree.generatedEntry(s, view)
				w.unknown = append(w.unknown, Unknown{File{Join(path, e.Name), e.Node}, false, err})
			}
		}
	}
	return entries, nil
}

// comparePaths orders siblings as their paths sort: a folder's name goes on
// with a slash.
func comparePaths(a, b Entry) int {
	shared := min(len(a.Name), len(b.Name))
	if order := strings.Compare(a.Name[:shared], b.Name[:shared]); order != 0 {
		return order
	}
	next := func(e Entry) int {
		switch {
		case len(e.Name) > shared:
			return int(e.Name[shared])
		case e.IsDir:
			return '/'
		}
		return -1
	}
	return next(a) - next(b)
}
