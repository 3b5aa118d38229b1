package diff

import (
	"cmp"
	"slices"

	"github.com/uefs/uefs/internal/tree"
)

// A task is an asset with what belongs to it, or any other single file.
type task struct {
	head pair
	// unproven are those of its stored files that no hash proves equal.
	unproven []pair
	// reconvert is set if its values may differ even where its bytes do not.
	reconvert bool
	layer     int
	order     uint64
	// weight is its share of the progress.
	weight int64
}

// plan returns what has to be read, in the order of the data on disk.
func (r *run) plan() (tasks []*task) {
	pairs := r.pairUp()
	equal := r.markEqual(pairs)
	reconverts := r.reconversions()
	byHead := map[pair]*task{}
	for i, p := range pairs {
		reconvert := reconverts(p)
		if equal[i] && !reconvert {
			continue
		}
		head := r.headOf(p)
		t := byHead[head]
		if t == nil {
			t = &task{head: head}
			byHead[head] = t
			tasks = append(tasks, t)
		}
		t.reconvert = t.reconvert || reconvert
		if !equal[i] {
			t.unproven = append(t.unproven, p)
		}
	}
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return !r.mayMatter(t) })
	for _, t := range tasks {
		r.weigh(t)
	}
	slices.SortFunc(tasks, func(a, b *task) int { return cmp.Or(cmp.Compare(a.layer, b.layer), cmp.Compare(a.order, b.order)) })
	return tasks
}

// mayMatter reports, without reading, whether any of a task's files could be in
// scope. It counts those that are selected, but of a kind that is not covered.
func (r *run) mayMatter(t *task) (matters bool) {
	if r.scope.isEverything() {
		return true
	}
	for _, p := range t.unproven {
		switch path := r.path(p); {
		case !r.scope.selects(path):
		case r.scope.covers(path):
			matters = true
		default:
			r.report.Uncovered++
		}
	}
	if matters || !r.isOrigin(r.name(t.head)) {
		return matters
	}
	covered := r.scope.covers(r.name(t.head))
	if covered && r.scope.selects(r.path(t.head)) {
		return true
	}
	s, side := r.latest(t.head)
	return slices.ContainsFunc(r.games[side].Tree.Candidates(s), func(e tree.Entry) bool {
		return e.IsDir || (covered || r.scope.covers(e.Name)) && r.scope.wouldSelect(tree.Join(r.dirs[t.head.dir].path, e.Name))
	})
}

func (r *run) weigh(t *task) {
	const headerCost = 64 << 10
	s, _ := r.latest(t.head)
	t.layer, t.order, t.weight = s.Layer(), tree.DiskOrder(s.Source(), s.Number()), min(s.Size(), headerCost)
	for _, p := range t.unproven {
		if p.has(Old) && p.has(New) {
			t.weight += r.stored(p, Old).Size() + r.stored(p, New).Size()
		}
	}
}
