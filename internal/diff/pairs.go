package diff

import (
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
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

// settle marks the pairs whose stored hashes prove them equal.
func (r *run) settle(pairs []pair) []bool {
	const batch = 2048
	settled := make([]bool, len(pairs))
	parallel.For((len(pairs)+batch-1)/batch, func(b int) {
		for i := b * batch; i < min((b+1)*batch, len(pairs)) && r.ctx.Err() == nil; i++ {
			settled[i] = pairs[i].has(Old) && pairs[i].has(New) && sameDigest(r.stored(pairs[i], Old), r.stored(pairs[i], New))
		}
	})
	return settled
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
	for _, extension := range game.AssetExtensions() {
		if tree.HasSuffix(name, extension) {
			return true
		}
	}
	return false
}

// The endings of what belongs to an asset.
const (
	exportDataSuffix = ".uexp"
	jsonSuffix       = ".json"
	csvSuffix        = ".csv"
	exportsSuffix    = ".exports"
)

// headOf returns the asset that a file belongs to, or else the file itself. A
// package has its .uexp, and whatever was generated from it and then extracted.
func (r *run) headOf(p pair) pair {
	name, dir := r.name(p), r.dirs[p.dir]
	var head pair
	found := false
	switch {
	case tree.HasSuffix(name, exportDataSuffix):
		head, found = r.assetFor(p.dir, name, exportDataSuffix)
	case !r.onlyExtracted(p):
	case tree.HasSuffix(dir.path, exportsSuffix):
		folder := dir.on[New]
		if folder == (tree.Stored{}) {
			folder = dir.on[Old]
		}
		head, found = r.assetFor(dir.parent, folder.Name(), exportsSuffix)
	case tree.HasSuffix(name, jsonSuffix):
		head, found = r.assetFor(p.dir, name, jsonSuffix)
	case tree.HasSuffix(name, csvSuffix):
		head, found = r.assetFor(p.dir, name, csvSuffix)
	}
	if !found {
		return p
	}
	return head
}

// onlyExtracted is false for a file that a game itself ships.
func (r *run) onlyExtracted(p pair) bool {
	return (!p.has(Old) || r.games[Old].Extracted != nil) && (!p.has(New) || r.games[New].Extracted != nil)
}

// assetFor leads from X.json, or from X.uasset.json where X.json is taken, to X.uasset.
func (r *run) assetFor(dir int32, name, suffix string) (pair, bool) {
	stem := name[:len(name)-len(suffix)]
	if head, found := r.find(dir, stem); found && isAsset(stem) {
		return head, true
	}
	for _, extension := range game.AssetExtensions() {
		if head, found := r.find(dir, stem+extension); found {
			_, hasLongName := r.find(dir, stem+extension+suffix)
			return head, !hasLongName
		}
	}
	return pair{}, false
}
