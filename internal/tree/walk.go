package tree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
)

// A File is a node with its path.
type File struct {
	Path string
	Node Node
}

// Walk visits the files that a filter selects, sorted by the bytes of their
// paths. It returns a Gap for each selected file that could not be generated and
// each folder that could not be listed. It reads only the packages whose
// generated files the filter would select, and stops early if ctx ends.
func (t *Tree) Walk(ctx context.Context, filter *Filter, visit func(File)) []Gap {
	w := walker{ctx: ctx, tree: t, filter: filter, visit: visit, keeps: filter.keepsIn(t)}
	return w.run()
}

// WalkSized is Walk for a caller that will Stat each file. It learns the size of each
// sibling as it examines the origin, so that a cold disk is crossed only once.
func (t *Tree) WalkSized(ctx context.Context, filter *Filter, visit func(File)) []Gap {
	w := walker{ctx: ctx, tree: t, filter: filter, visit: visit, keeps: filter.keepsIn(t), sized: true}
	return w.run()
}

func (w *walker) run() []Gap {
	filter := w.filter
	w.walk(Root, "")
	if filter != nil {
		for _, i := range filter.forMeta() {
			w.filter = &Filter{patterns: filter.patterns[i : i+1]}
			w.walk(spaceRoot(metaSpace), MetaName)
		}
	}
	return w.gaps
}

// WalkStored is Walk for the stored files alone, and so reads nothing.
func (t *Tree) WalkStored(ctx context.Context, filter *Filter, visit func(Stored)) {
	bare := &Tree{merged: t.merged, meta: t.meta, alone: t.alone}
	bare.Walk(ctx, filter, func(file File) {
		if s, err := t.Stored(file.Node); err == nil && file.Node.space() != metaSpace {
			visit(s)
		}
	})
}

type walker struct {
	ctx    context.Context
	tree   *Tree
	filter *Filter
	// keeps is nil unless the filter restricts this tree.
	keeps func(Stored) (bool, error)
	sized bool
	visit func(File)
	gaps  []Gap
}

func (w *walker) walk(dir Node, path string) {
	selected := w.filter == nil || path != "" && w.filter.matchesItself(path, true)
	if len(w.tree.outputs) > 0 || w.keeps != nil {
		w.examineAll(w.origins(nil, dir, path, selected))
	}
	w.descend(dir, path, selected)
}

// examineAll uses all cores, so that the ordered walk finds every answer ready.
// It goes in the order of the data, which spares a cold disk its seeks.
func (w *walker) examineAll(files []Stored) {
	if w.keeps == nil {
		files = slices.DeleteFunc(files, func(s Stored) bool { return w.tree.generator.IsExamined(s) && len(w.unsized(s)) == 0 })
	}
	ForInDiskOrder(w.ctx, files, w.tree.lookahead.isUnexamined, func(i int) {
		if kept, _ := w.isKept(files[i]); !kept { // entries gives the cause
			return
		}
		w.tree.generator.Examine(files[i])
		for _, node := range w.unsized(files[i]) {
			_, _ = w.tree.Stat(w.ctx, node) // the caller's own Stat gives the cause
			w.tree.generator.Release(w.tree.decode(node, files[i]))
		}
	})
}

// unsized returns the selected siblings of a file whose sizes are wanted, and unknown.
func (w *walker) unsized(s Stored) (nodes []Node) {
	if !w.sized {
		return nil
	}
	for output := range w.tree.outputsIn(s) {
		if makes, _ := w.tree.makes(s, output); !makes {
			continue
		}
		node := w.tree.generated(s, output, NoMember).Node
		if _, known := w.tree.KnownStat(node); !known && w.filter.WouldSelect(w.tree.Path(node)) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (w *walker) isKept(s Stored) (bool, error) {
	if w.keeps == nil || s.IsDir() || s.index == w.tree.meta.index && s.Number() > 0 { // those stand for folders
		return true, nil
	}
	return w.keeps(s)
}

// origins appends the files below a directory of which some output is wanted, or
// that a restriction has to judge.
func (w *walker) origins(files []Stored, dir Node, path string, selected bool) []Stored {
	parent, err := w.tree.Stored(dir)
	if err != nil {
		return files
	}
	for s := range parent.Children() {
		if e := w.tree.storedEntry(s); e.IsDir {
			below := Join(path, e.Name)
			all := selected || w.filter.matchesItself(below, false)
			if e.Node != packagesFolder && (all || w.filter.mayHold(below)) {
				files = w.origins(files, e.Node, below, all)
			}
			continue
		}
		if w.keeps != nil && (selected || w.filter.matchesIn(path, s.Name(), false)) || w.wantsAny(s, path, selected) {
			files = append(files, s)
		}
	}
	return files
}

func (w *walker) wantsAny(s Stored, dirPath string, selected bool) bool {
	for output := range w.tree.outputsIn(s) {
		if w.wants(s, output, dirPath, selected) {
			return true
		}
	}
	return false
}

// wants reports whether the filter would select an output of s, if it had one.
func (w *walker) wants(s Stored, output int, dirPath string, selected bool) bool {
	o := &w.tree.outputs[output]
	if o.extensionIndex(s) < 0 {
		return false
	}
	if selected || w.filter.selectsEvery(o.Suffix) {
		return true
	}
	name := o.nameFor(s)
	return w.filter.matchesIn(dirPath, name, false) || o.IsFolder && w.filter.mayHold(Join(dirPath, name))
}

func (w *walker) descend(dir Node, path string, selected bool) {
	if w.ctx.Err() != nil || dir == packagesFolder { // that only repeats the merged tree
		return
	}
	entries, err := w.entries(dir, path, selected)
	if err != nil {
		container, _ := w.tree.Container(dir)
		w.gaps = append(w.gaps, Gap{Container: container, Path: path, IsDir: true, Err: err})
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
	parent, err := w.tree.Stored(dir)
	if err != nil {
		return nil, err
	}
	if dir.IsGenerated() {
		w.noteMembersLeftOut(w.tree.decode(dir, parent), path, selected)
		return w.tree.Entries(dir)
	}
	entries := make([]Entry, 0, parent.directory().count)
	for s := range parent.Children() {
		wanted := selected || s.IsDir() || s.index == w.tree.meta.index || w.filter.matchesIn(path, s.Name(), false)
		if w.keeps != nil && (!wanted && !w.wantsAny(s, path, selected) || w.passesOver(s, path)) {
			continue
		}
		if wanted && !w.tree.isReplaced(s) {
			entries = append(entries, w.tree.storedEntry(s))
		}
		entries = w.appendOutputs(entries, s, path, selected)
	}
	return entries, nil
}

// passesOver applies the restriction to a file that the patterns want. They count
// as used all the same.
func (w *walker) passesOver(s Stored, dirPath string) bool {
	kept, err := w.isKept(s)
	if err != nil {
		container, _ := w.tree.Container(s.node())
		w.gaps = append(w.gaps, Gap{Container: container, Path: Join(dirPath, s.Name()), Err: err})
	}
	if !kept && len(w.filter.patterns) > 0 {
		for _, e := range append(w.tree.Candidates(s), s.Entry()) {
			w.filter.matchesIn(dirPath, e.Name, true)
		}
	}
	return !kept
}

// appendOutputs gives one Gap for each cause, under the first name that is wanted.
func (w *walker) appendOutputs(entries []Entry, s Stored, dirPath string, selected bool) []Entry {
	firstGap := len(w.gaps)
	for output := range w.tree.outputsIn(s) {
		if !w.wants(s, output, dirPath, selected) {
			continue
		}
		makes, err := w.tree.makes(s, output)
		isRepeat := func(gap Gap) bool { return gap.Err.Error() == err.Error() }
		if makes {
			entries = append(entries, w.tree.generatedEntry(s, output))
		} else if err != nil && w.tree.outputs[output].Suffix != "" && !slices.ContainsFunc(w.gaps[firstGap:], isRepeat) {
			w.gaps = append(w.gaps, w.tree.gapFor(s, output, dirPath, err))
		}
	}
	return entries
}

func (w *walker) noteMembersLeftOut(folder Generated, path string, selected bool) {
	members, err := w.tree.members(folder)
	if err != nil {
		return
	}
	container, _ := w.tree.Container(folder.Node)
	for _, member := range slices.Sorted(maps.Keys(members.leftOut)) {
		if below := Join(path, members.names[member]); selected || w.filter.matchesItself(below, false) {
			w.gaps = append(w.gaps, Gap{Container: container, Path: below, Err: members.leftOut[member]})
		}
	}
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

// ErrIsFolder is for a path that should have been that of a file.
var ErrIsFolder = errors.New("is a folder; `uefs ls` shows its files")

// FindFiles returns the file at a path that a user typed, or else those that match
// it as a pattern, with its further meanings.
func (t *Tree) FindFiles(ctx context.Context, path string, meanings func(string) []Meaning) (files []File, gaps []Gap) {
	entry, err := t.Find(strings.ReplaceAll(path, `\`, "/"))
	switch {
	case err == nil && entry.IsDir:
		return nil, []Gap{{Path: path, IsDir: true, Err: ErrIsFolder}}
	case err == nil:
		return []File{{Path: path, Node: entry.Node}}, nil
	case err != fs.ErrNotExist: //nolint:errorlint // one that wraps it has a cause to tell
		return nil, []Gap{{Path: path, Err: err}}
	}
	filter, err := NewFilter([]string{path})
	if err != nil {
		return nil, nil
	}
	filter.AddMeanings(meanings)
	gaps = t.Walk(ctx, filter, func(file File) { files = append(files, file) })
	return files, gaps
}
