// Package diff finds what changed between two games: files by their content,
// tables by their values, and text by its lines.
package diff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/diff/lines"
	"github.com/uefs/uefs/internal/diff/values"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/progress"
	"github.com/uefs/uefs/internal/tree"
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
	// Lines are those that changed in a Blueprint's text or a text file.
	Lines []lines.Hunk
	// Exports names those whose native data differs, where values were compared.
	Exports []string
	// Pictures are by side, and nil unless they were asked for.
	Pictures [2]*Picture
	// Notes say what the rest does not show.
	Notes []string
	// Err is why it was not compared.
	Err error

	// head is the stored file that it is or belongs to. nodes are set if it is one file.
	head  pair
	nodes [2]tree.Node
}

func (f *File) note(due bool, text string) {
	if due {
		f.Notes = append(f.Notes, text)
	}
}

// Options say what to compare.
type Options struct {
	// Filter selects the files, or is nil for all.
	Filter *tree.Filter
	Meter  progress.Meter
	// PictureBytes is about the most that all pictures may take, or 0 for none.
	PictureBytes int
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

	mu     sync.Mutex
	report Report
}

// Run compares two games. It fails only if ctx ends, or a
// source changes on disk meanwhile.
func Run(ctx context.Context, games [2]*Build, o Options) (Report, error) {
	r := &run{ctx: ctx, games: games, meter: o.Meter}
	r.scope.init(r.games, o.Filter)
	r.report.Kinds, r.report.Gaps = r.scope.kinds, r.gaps.init(r.games)

	tasks := r.plan()
	var total int64
	for _, t := range tasks {
		total += t.weight
	}
	r.meter.Start(total)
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
	if o.PictureBytes > 0 {
		r.addPictures(o.PictureBytes)
	}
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

func (c *comparison) add(f File) {
	f.head = c.head
	c.record(func(report *Report) { report.Files = append(report.Files, f) })
}
