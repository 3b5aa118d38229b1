// Package extract copies files of a tree into a folder.
package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"sync/atomic"

	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/progress"
	"github.com/uefs/uefs/internal/tree"
)

// Events are how a run reports, from many goroutines.
type Events struct {
	Meter progress.Meter
	// Failed names a file that was left out, or that holds only an explanation.
	Failed func(path string, err error)
}

// A Summary counts the files of a run.
type Summary struct {
	Written, Current, Failed int64
	// Bytes totals the files that were written.
	Bytes int64
}

// A job is one file. Files made from one stored file are adjacent, so that its
// blocks and its parsed header are still cached.
type job struct {
	tree.File
	layer int
	order uint64
	// weight stands in for the size, which a generated file does not have yet.
	weight int64
}

type run struct {
	tree   *tree.Tree
	events Events
	dest   *destination
	stop   context.CancelCauseFunc

	written, current, failed, bytes atomic.Int64
}

// Run writes files below dest, in parallel and in the order of their data on
// disk. It stops early, with no partial file left, if ctx ends or dest can take
// no more.
func Run(ctx context.Context, t *tree.Tree, files []tree.File, dest string, events Events) (Summary, error) {
	d, err := openDestination(dest)
	if err != nil {
		return Summary{}, err
	}
	defer d.close()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{tree: t, events: events, dest: d, stop: stop}

	jobs := r.plan(files)
	batches := batch(jobs, parallel.Cores())
	workers := make([]worker, parallel.Cores())
	holds := make([]tree.Hold, len(workers))
	parallel.Workers(len(workers), len(batches), func(w, i int) {
		for _, j := range batches[i] {
			if ctx.Err() == nil {
				holds[w].Take(t, j.Node)
				r.extract(ctx, &workers[w], j)
			}
		}
	})
	for i := range workers {
		workers[i].close()
		holds[i].Release()
	}
	return Summary{r.written.Load(), r.current.Load(), r.failed.Load(), r.bytes.Load()}, context.Cause(ctx)
}

func (r *run) plan(files []tree.File) []job {
	jobs := make([]job, len(files))
	var total int64
	for i, file := range files {
		jobs[i].File = file
		if s, err := r.tree.Stored(file.Node); err == nil && !r.tree.IsVolatile(file.Node) {
			jobs[i].layer, jobs[i].order, jobs[i].weight = s.Layer(), tree.DiskOrder(s.Source(), s.Number()), s.Size()
		}
		total += jobs[i].weight
	}
	slices.SortFunc(jobs, func(a, b job) int {
		return cmp.Or(cmp.Compare(a.layer, b.layer), cmp.Compare(a.order, b.order), cmp.Compare(a.Node, b.Node))
	})
	r.events.Meter.Start(total)
	return jobs
}

// batch groups neighbours, which tend to share a folder: the kernel lets only
// one worker at a time create files in it.
func batch(jobs []job, workers int) (batches [][]job) {
	const maxBytes = 4 << 20
	maxJobs := min(256, len(jobs)/(4*workers)+1)
	for start, end := 0, 0; start < len(jobs); start = end {
		var bytes int64
		for end < len(jobs) && end-start < maxJobs && bytes < maxBytes {
			bytes += jobs[end].weight
			end++
		}
		batches = append(batches, jobs[start:end])
	}
	return batches
}

func (r *run) extract(ctx context.Context, w *worker, j job) {
	out := &progress.Writer{Context: ctx, Meter: r.events.Meter, Share: j.weight}
	defer out.Finish()
	problem, err := r.place(ctx, w, j, out)
	switch {
	case ctx.Err() != nil:
	case isFull(err):
		r.stop(fmt.Errorf("%s: %w while writing %s; make room and run the command again, which resumes", r.dest.path, diskfile.BareCause(err), j.Path))
	case err != nil || problem != nil:
		r.failed.Add(1)
		r.events.Failed(j.Path, cmp.Or(err, problem))
	}
}

func (r *run) place(ctx context.Context, w *worker, j job, out *progress.Writer) (problem, err error) {
	attr, sizeIsFinal, err := r.attributes(ctx, j.Node)
	if err != nil {
		return nil, err
	}
	name := path.Base(j.Path)
	dir, err := w.enter(r.dest, path.Dir(j.Path))
	if err != nil {
		return nil, err
	}
	// Size and time prove nothing: another mod, or other options, can give other
	// bytes with the same of both.
	if size, found := dir.sizeIfDated(name, attr.ModTime); found && (size == attr.Size || !sizeIsFinal) {
		if same, problem := r.holds(ctx, dir.root, name, j.Node); same {
			r.current.Add(1)
			return problem, nil
		}
	}
	err = dir.write(name, attr.ModTime, func(file io.Writer) (err error) {
		out.To = file
		problem, err = r.tree.Copy(ctx, j.Node, out)
		return err
	})
	if err == nil {
		r.written.Add(1)
		r.bytes.Add(out.Written)
	}
	return problem, err
}

// attributes also reports whether the size is that of what will be written.
func (r *run) attributes(ctx context.Context, n tree.Node) (attr tree.Attr, sizeIsFinal bool, err error) {
	if !n.IsGenerated() {
		attr, err = r.tree.Stat(ctx, n)
		return attr, true, err
	}
	content, err := r.tree.Open(ctx, n)
	if err != nil {
		return attr, false, err
	}
	return content.Attr(), content.Compact == nil, nil
}

// holds reports whether a file on disk has a node's bytes.
func (r *run) holds(ctx context.Context, dir *os.Root, name string, node tree.Node) (same bool, problem error) {
	file, err := dir.Open(name)
	if err != nil {
		return false, nil
	}
	defer file.Close()
	problem, err = r.tree.Copy(ctx, node, &comparer{ctx: ctx, with: file})
	more, _ := file.Read(make([]byte, 1))
	return err == nil && more == 0, problem
}

var errDiffers = errors.New("differs")

// A comparer fails at the first write that differs from what it reads.
type comparer struct {
	ctx    context.Context
	with   io.Reader
	buffer []byte
}

func (c *comparer) Write(p []byte) (int, error) {
	c.buffer = slices.Grow(c.buffer[:0], len(p))[:len(p)]
	if _, err := io.ReadFull(c.with, c.buffer); err != nil || string(c.buffer) != string(p) {
		return 0, errDiffers
	}
	return len(p), c.ctx.Err()
}
