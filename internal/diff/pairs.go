package diff

import (
	"path"
	"slices"

	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// A directory is one path in both games. It is zero on a side that lacks it.
type directory struct {
	on     [2]tree.Stored
	path   string
	parent int32
}

// A pair is one path's stored files, by their positions in the two indexes, so
// that millions are small. Position 0 is the root, and so means no file.
type pair struct {
	on  [2]int32
	dir int32
}

func (p pair) has(side Side) bool { return p.on[side] != 0 }

func (r *run) stored(p pair, side Side) tree.Stored {
	if !p.has(side) {
		return tree.Stored{}
	}
	return r.games[side].Tree.Merged().At(int(p.on[side]))
}

// latest returns the new file, or failing that the old one.
func (r *run) latest(p pair) (tree.Stored, Side) {
	if p.has(New) {
		return r.stored(p, New), New
	}
	return r.stored(p, Old), Old
}

func (r *run) name(p pair) string {
	s, _ := r.latest(p)
	return s.Name()
}

func (r *run) path(p pair) string { return tree.Join(r.dirs[p.dir].path, r.name(p)) }

// pairUp matches all stored files by path, ignoring case, and fills r.dirs.
func (r *run) pairUp() []pair {
	before, after := r.games[Old].Tree.Merged(), r.games[New].Tree.Merged()
	pairs := make([]pair, 0, max(before.Files(), after.Files()))
	r.dirs = []directory{{on: [2]tree.Stored{before.Root(), after.Root()}}}
	for dir := int32(0); int(dir) < len(r.dirs); dir++ {
		mergeChildren(r.dirs[dir].on, func(children [2]tree.Stored) {
			file, below := pair{dir: dir}, directory{parent: dir}
			for side, s := range children {
				switch {
				case s == tree.Stored{}:
				case s.IsDir():
					below.on[side], below.path = s, tree.Join(r.dirs[dir].path, s.Name())
				default:
					file.on[side] = int32(s.Position())
				}
			}
			if file.has(Old) || file.has(New) {
				pairs = append(pairs, file)
			}
			if below.path != "" {
				r.dirs = append(r.dirs, below)
			}
		})
	}
	return pairs
}

func mergeChildren(dirs [2]tree.Stored, visit func([2]tree.Stored)) {
	var next, count [2]int
	for side, dir := range dirs {
		if dir != (tree.Stored{}) {
			count[side] = dir.ChildCount()
		}
	}
	for next != count {
		var children [2]tree.Stored
		for side, dir := range dirs {
			if next[side] < count[side] {
				children[side] = dir.ChildAt(next[side])
			}
		}
		if next[Old] < count[Old] && next[New] < count[New] {
			if order := tree.CompareNames(children[Old].Name(), children[New].Name()); order < 0 {
				children[New] = tree.Stored{}
			} else if order > 0 {
				children[Old] = tree.Stored{}
			}
		}
		for side, s := range children {
			if s != (tree.Stored{}) {
				next[side]++
			}
		}
		visit(children)
	}
}

// markEqual marks the pairs whose stored hashes prove them equal.
func (r *run) markEqual(pairs []pair) []bool {
	const batch = 2048
	equal := make([]bool, len(pairs))
	parallel.For((len(pairs)+batch-1)/batch, func(b int) {
		for i := b * batch; i < min((b+1)*batch, len(pairs)) && r.ctx.Err() == nil; i++ {
			equal[i] = pairs[i].has(Old) && pairs[i].has(New) && sameDigest(r.stored(pairs[i], Old), r.stored(pairs[i], New))
		}
	})
	return equal
}

func sameDigest(a, b tree.Stored) bool {
	if a.Size() != b.Size() {
		return false
	}
	first, known := a.Digest()
	if !known {
		return false
	}
	second, known := b.Digest()
	return known && first == second
}

// find looks a file up on both sides.
func (r *run) find(dir int32, name string) (p pair, found bool) {
	p.dir = dir
	for side, parent := range r.dirs[dir].on {
		if parent == (tree.Stored{}) {
			continue
		}
		if s, ok := parent.Child(name); ok && !s.IsDir() {
			p.on[side], found = int32(s.Position()), true
		}
	}
	return p, found
}

func isAsset(name string) bool {
	for _, extension := range views.AssetExtensions {
		if tree.HasSuffix(name, extension) {
			return true
		}
	}
	return false
}

// isOrigin reports whether something may be generated from a file of some name.
func (r *run) isOrigin(name string) bool {
	return isAsset(name) || slices.ContainsFunc(r.games[New].Tree.Outputs(), func(o tree.Output) bool {
		return slices.ContainsFunc(o.Extensions, func(extension string) bool { return tree.HasSuffix(name, extension) })
	})
}

// headOf returns the file that another belongs to, or else that one itself. A
// package has its .uexp, its bulk data, and whatever was
// generated from it and then extracted.
func (r *run) headOf(p pair) pair {
	name, dir := r.name(p), r.dirs[p.dir]
	var head pair
	found := false
	switch _, ending, isSideFile := layout.SplitSideFile(name); {
	case isSideFile:
		head, found = r.originFor(p.dir, name, tree.Output{Suffix: ending, Extensions: views.AssetExtensions})
	case r.onlyExtracted(p):
		head, found = r.savedFrom(dir.parent, path.Base(dir.path), true)
		if !found {
			head, found = r.savedFrom(p.dir, name, false)
		}
	}
	if !found {
		return p
	}
	return head
}

// savedFrom finds the origin of a file or folder that `uefs extract` wrote.
func (r *run) savedFrom(dir int32, name string, isFolder bool) (pair, bool) {
	for _, output := range r.games[New].Tree.Outputs() {
		if output.IsFolder == isFolder && !output.Replaces && tree.HasSuffix(name, output.Suffix) {
			return r.originFor(dir, name, output)
		}
	}
	return pair{}, false
}

// onlyExtracted is false for a file that a game itself ships.
func (r *run) onlyExtracted(p pair) bool {
	return (!p.has(Old) || r.games[Old].Extracted != nil) && (!p.has(New) || r.games[New].Extracted != nil)
}

// originFor leads from X.json, or from X.uasset.json where X.json is taken, to X.uasset.
func (r *run) originFor(dir int32, name string, output tree.Output) (pair, bool) {
	stem := name[:len(name)-len(output.Suffix)]
	if head, found := r.find(dir, stem); found && slices.Contains(output.Extensions, tree.ExtensionOf(stem)) {
		return head, true
	}
	for _, extension := range output.Extensions {
		if head, found := r.find(dir, stem+extension); found {
			_, hasLongName := r.find(dir, stem+extension+output.Suffix)
			return head, !hasLongName
		}
	}
	return pair{}, false
}
