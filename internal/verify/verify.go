// Package verify reads every file of every container against its stored hash.
package verify

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/progress"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/lin"
)

// A Report is the outcome of a run.
type Report struct {
	// Matched counts the files that agree with their hash, and Unhashed those
	// that decode but have none.
	Matched, Unhashed int
	// Bytes totals both.
	Bytes int64
	// Damaged has what is wrong, and LeftOut what there is no way to judge.
	Damaged, LeftOut []tree.Gap
}

// Run covers the files that a patch hides and those with no path, too. known are
// the gaps that opening the sources left.
func Run(ctx context.Context, t *tree.Tree, known []tree.Gap, meter progress.Meter) (Report, error) {
	var report Report
	var faults []tree.Gap
	var total int64
	files := make([][]tree.Stored, len(t.Layers()))
	for i, layer := range t.Layers() {
		index, err := t.Alone(i)
		if err != nil {
			faults = append(faults, tree.Gap{Container: layer.Name, Err: err})
			continue
		}
		files[i] = inDiskOrder(index)
		for _, s := range files[i] {
			total += s.Size()
		}
	}
	meter.Start(total)

	var mu sync.Mutex
	all := slices.Concat(files...)
	parallel.For(len(all), func(i int) {
		if ctx.Err() != nil {
			return
		}
		s := all[i]
		hashed, err := check(s, &progress.Writer{Context: ctx, To: io.Discard, Meter: meter, Share: s.Size()})
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err != nil:
			faults = append(faults, tree.Gap{Container: t.Layers()[s.Layer()].Name, Path: s.Path(), Err: err})
			return
		case hashed:
			report.Matched++
		default:
			report.Unhashed++
		}
		report.Bytes += s.Size()
	})
	slices.SortFunc(faults, func(a, b tree.Gap) int {
		return cmp.Or(strings.Compare(a.Container, b.Container), strings.Compare(a.Path, b.Path))
	})
	report.classify(known, faults)
	return report, context.Cause(ctx)
}

func (r *Report) classify(known, faults []tree.Gap) {
	known = slices.DeleteFunc(slices.Clone(known), func(gap tree.Gap) bool {
		return errors.Is(gap.Err, install.ErrUnnamed) || slices.ContainsFunc(faults, func(fault tree.Gap) bool { return fault.Path == "" && fault.Container == gap.Container })
	})
	for _, gap := range append(known, faults...) {
		if isDamage(gap) {
			r.Damaged = append(r.Damaged, gap)
		} else {
			r.LeftOut = append(r.LeftOut, gap)
		}
	}
}

// isDamage tells bytes that are wrong from bytes that uefs has no way to judge.
func isDamage(fault tree.Gap) bool {
	if fault.Path == "" {
		return errors.Is(fault.Err, container.ErrDamaged) || errors.Is(fault.Err, lin.ErrDamaged)
	}
	return !errors.Is(fault.Err, container.ErrNoKey) && !errors.Is(fault.Err, container.ErrWrongKey) && !errors.Is(fault.Err, container.ErrUnsupported)
}

func inDiskOrder(index *tree.Index) []tree.Stored {
	files := make([]tree.Stored, 0, index.Files())
	for position := range index.Len() {
		if s := index.At(position); !s.IsDir() {
			files = append(files, s)
		}
	}
	tree.SortByDiskOrder(files)
	return files
}

func check(s tree.Stored, w *progress.Writer) (hashed bool, err error) {
	defer w.Finish()
	defer tree.Recover(&err)
	return tree.Stream(s.Source(), s.Number(), w)
}
