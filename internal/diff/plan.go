package diff

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// A task is an asset with what belongs to it, or any other single file.
type task struct {
	head pair
	// unsettled are those of its stored files that no hash proves equal.
	unsettled []pair
	layer     int
	order     uint64
	// weight is its share of the progress.
	weight int64
}

// plan returns what has to be read, in the order of the data on disk.
func (r *run) plan() []*task {
	pairs := r.pairUp()
	settled := r.settle(pairs)
	var unsettled, tasks []*task
	byHead := map[pair]*task{}
	for i, p := range pairs {
		if settled[i] {
			continue
		}
		head := r.headOf(p)
		if byHead[head] == nil {
			byHead[head] = &task{head: head}
			unsettled = append(unsettled, byHead[head])
		}
		byHead[head].unsettled = append(byHead[head].unsettled, p)
	}
	for _, t := range unsettled {
		if r.mayMatter(t) {
			tasks = append(tasks, t)
		}
	}
	if r.ripples = r.mayRipple(unsettled, len(pairs)); r.ripples {
		for i, p := range pairs {
			if settled[i] && isAsset(r.name(p)) && byHead[p] == nil {
				if t := (&task{head: p}); r.mayMatter(t) {
					tasks = append(tasks, t)
				}
			}
		}
	}
	for _, t := range tasks {
		r.weigh(t)
	}
	slices.SortFunc(tasks, func(a, b *task) int { return cmp.Or(cmp.Compare(a.layer, b.layer), cmp.Compare(a.order, b.order)) })
	return tasks
}

// mayRipple reports whether unchanged assets have to be converted too, because
// something that they can draw on differs. That holds for assets outside the
// patterns as well.
func (r *run) mayRipple(unsettled []*task, files int) bool {
	before, after := r.games[Old], r.games[New]
	if !after.Generates() {
		return false
	}
	// With most files to be read anyway, finding out would cost more than it saves.
	const fewFiles = 1000
	if before.Extracted != nil || after.Extracted != nil || len(unsettled) > max(files/2, fewFiles) {
		return true
	}
	if r.alike = after.ConvertsLike(before); !r.alike {
		return true
	}
	var found atomic.Bool
	parallel.For(len(unsettled), func(i int) {
		head := unsettled[i].head
		if !found.Load() && r.ctx.Err() == nil && isAsset(r.name(head)) && after.Influences(r.stored(head, New), before, r.stored(head, Old)) {
			found.Store(true)
		}
	})
	return found.Load()
}

// mayMatter reports, without reading, whether any of a task's files could be in
// scope. It counts those that are selected, but of a kind that is not covered.
func (r *run) mayMatter(t *task) (matters bool) {
	if r.scope.isEverything() {
		return true
	}
	for _, p := range t.unsettled {
		switch path := r.path(p); {
		case !r.scope.selects(path):
		case r.scope.covers(path):
			matters = true
		default:
			r.report.Uncovered++
		}
	}
	if matters || !isAsset(r.name(t.head)) {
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
	for _, p := range t.unsettled {
		if p.has(Old) && p.has(New) {
			t.weight += r.stored(p, Old).Size() + r.stored(p, New).Size()
		}
	}
}
