package tree

import (
	"context"
	"sync/atomic"

	"github.com/uefs/uefs/internal/parallel"
)

// A worker takes a run of files at a time, as neighbours share reads that one core had
// better do. There are enough runs to even out their costs.
const (
	maxRun      = 64
	runsPerCore = 16
)

// ForInDiskOrder is for a job that reads the start of those files that isUnread picks.
// It sorts the files, and calls job on all cores with the index of each, until ctx ends.
func ForInDiskOrder(ctx context.Context, files []Stored, isUnread func(Stored) bool, job func(i int)) {
	p := newPass(files, isUnread)
	parallel.For(min(parallel.Cores(), len(files)), func(int) {
		for i := range p.turns {
			if ctx.Err() != nil {
				return
			}
			job(i)
		}
	})
}

// A pass shares out files in disk order, among workers that may join at any time.
type pass struct {
	files    []Stored
	isUnread func(Stored) bool
	run      int
	// batch is how many files the disk is asked for at a time. It is more than all
	// workers have in hand.
	batch int
	taken atomic.Int64
}

func newPass(files []Stored, isUnread func(Stored) bool) *pass {
	SortByDiskOrder(files)
	cores := parallel.Cores()
	run := max(min(len(files)/(runsPerCore*cores), maxRun), 1)
	return &pass{files: files, isUnread: isUnread, run: run, batch: maxRun * (cores + 2)}
}

// turns yields one worker's share of the files, by their index.
func (p *pass) turns(yield func(i int) bool) {
	for {
		end := int(p.taken.Add(int64(p.run)))
		for i := end - p.run; i < end; i++ {
			if i >= len(p.files) {
				return
			}
			p.prefetchAhead(i)
			if !yield(i) {
				return
			}
		}
	}
}

// prefetchAhead keeps the disk a batch ahead. Left alone, the system would read one file
// at a time, and take a run of small packages as a reason to read the bulk data after them.
func (p *pass) prefetchAhead(i int) {
	if i%p.batch != 0 {
		return
	}
	from := i + p.batch
	if i == 0 {
		from = 0
	}
	batch := p.files[min(from, len(p.files)):min(i+2*p.batch, len(p.files))]
	numbers := make([]int, 0, len(batch))
	for at, s := range batch {
		if p.isUnread(s) {
			numbers = append(numbers, s.Number())
		}
		if at+1 < len(batch) && batch[at+1].Layer() == s.Layer() {
			continue
		}
		if s.shortcuts() != nil {
			s.shortcuts().PrefetchStarts(numbers)
		}
		numbers = numbers[:0]
	}
}
