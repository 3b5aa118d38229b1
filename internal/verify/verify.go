// Package verify reads every file of every container against its stored hash.
package verify

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// A Fault is a file that could not be read, or whose hash is wrong. Its Path is
// empty if the container could not even be listed.
type Fault struct {
	Container, Path string
	Err             error
}

// A Report is the outcome of a run.
type Report struct {
	// Matched counts the files that agree with their hash, and Unhashed those
	// that decode but have none.
	Matched, Unhashed int
	// Bytes totals both.
	Bytes  int64
	Faults []Fault
}

// Run covers the files that a patch hides and those with no path, too.
func Run(ctx context.Context, t *tree.Tree, meter tree.Meter) (Report, error) {
	var report Report
	var total int64
	files := make([][]tree.Stored, len(t.Layers()))
	for i, layer := range t.Layers() {
		index, err := t.Alone(i)
		if err != nil {
			report.Faults = append(report.Faults, Fault{layer.Name, "", err})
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
		hashed, err := check(s, &tree.MeteredWriter{Context: ctx, To: io.Discard, Meter: meter, Share: s.Size()})
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err != nil:
			report.Faults = append(report.Faults, Fault{t.Layers()[s.Layer()].Name, s.Path(), err})
			return
		case hashed:
			report.Matched++
		default:
			report.Unhashed++
		}
		report.Bytes += s.Size()
	})
	slices.SortFunc(report.Faults, func(a, b Fault) int {
		return cmp.Or(strings.Compare(a.Container, b.Container), strings.Compare(a.Path, b.Path))
	})
	return report, context.Cause(ctx)
}

func inDiskOrder(index *tree.Index) []tree.Stored {
	files := make([]tree.Stored, 0, index.Files())
	for position := range index.Len() {
		if s := index.At(position); !s.IsDir() {
			files = append(files, s)
		}
	}
	slices.SortFunc(files, func(a, b tree.Stored) int {
		return cmp.Compare(tree.DiskOrder(a.Source(), a.Number()), tree.DiskOrder(b.Source(), b.Number()))
	})
	return files
}

func check(s tree.Stored, w *tree.MeteredWriter) (hashed bool, err error) {
	defer w.Finish()
	defer tree.Recover(&err)
	return tree.Stream(s.Source(), s.Number(), w)
}
