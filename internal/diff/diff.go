// Package diff finds what changed between two games: files by their content,
// and tables by their values.
package diff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/diff/values"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/progress"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// A Side is one of the two games.
type Side int

// The sides.
const (
	Old Side = iota
	New
)

var sides = [...]Side{Old, New}

func (s Side) String() string { return [...]string{"OLD", "NEW"}[s] }
func (s Side) other() Side    { return New - s }

// A Status is what became of a file.
type Status uint8

// The statuses. An unchanged file is not reported.
const (
	Added Status = iota
	Removed
	Changed
	NotCompared
)

// A File is a file that differs or, under the path of its JSON, a whole asset.
type File struct {
	Path   string
	Status Status
	// Parts are the paths of the stored files that differ, if Path stands for them.
	Parts []string
	// ByValues is set if Changes is the result of comparing JSON.
	ByValues bool
	Changes  []values.Change
	// Notes say what Changes does not show.
	Notes []string
	// Err is why it was not compared.
	Err error
}

// A Gap is a container that one side lacks, whole or in part.
type Gap struct {
	Side Side
	tree.Gap
}

// A Report is the outcome of a comparison.
type Report struct {
	// Files are sorted by path.
	Files []File
	Gaps  []Gap
	// Kinds are the only extensions compared, or nil for all. Uncovered counts the
	// selected files of other kinds.
	Kinds     []string
	Uncovered int
	// Elsewhere counts the files that are added only because an extracted folder
	// lacks their folder, or likewise removed.
	Elsewhere int
	// Undecoded names the assets that have equal bytes, and do not decode.
	Undecoded []string
}

var errChanged = errors.New("a source changed during the comparison; run it again once the update has finished")

type run struct {
	ctx   context.Context
	games [2]*Build
	meter progress.Meter
	scope scope
	gaps  gaps
	dirs  []directory
	// readsBulk is set if a change of bulk data can change a generated file.
	readsBulk bool

	mu     sync.Mutex
	report Report
}

// Run compares the files that a filter selects. It fails only if ctx ends, or a
// source changes on disk meanwhile.
func Run(ctx context.Context, games [2]*Build, filter *tree.Filter, meter progress.Meter) (Report, error) {
	r := &run{ctx: ctx, games: games, meter: meter}
	r.readsBulk = slices.ContainsFunc(views.Enabled(games[New].Views), func(v *views.View) bool { return v.ReadsBulk })
	r.scope.init(r.games, filter)
	r.report.Kinds, r.report.Gaps = r.scope.kinds, r.gaps.init(r.games)

	tasks := r.plan()
	var total int64
	for _, t := range tasks {
		total += t.weight
	}
	meter.Start(total)
	parallel.For(len(tasks), func(i int) {
		if ctx.Err() == nil {
			r.compare(tasks[i])
		}
	})
	r.scope.markUsed(r.games)

	slices.SortFunc(r.report.Files, func(a, b File) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Status, b.Status))
	})
	slices.Sort(r.report.Undecoded)
	if len(games[Old].Changed())+len(games[New].Changed()) > 0 {
		return r.report, errChanged
	}
	return r.report, context.Cause(ctx)
}

// record changes the report under its lock.
func (r *run) record(change func(*Report)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.report)
}

func (r *run) add(f File) {
	r.record(func(report *Report) { report.Files = append(report.Files, f) })
}
