// Package parallel spreads numbered jobs over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

var cores = runtime.GOMAXPROCS(0)

// Cores returns how many jobs can run at once. It stays as it was at the start,
// as a daemon raises GOMAXPROCS for threads that only wait.
func Cores() int { return cores }

// For calls job once for each of 0 to n-1, starting them in that order, and
// returns when all are done.
func For(n int, job func(i int)) {
	Workers(cores, n, func(_, i int) { job(i) })
}

// Workers is For with a chosen number of workers. A job learns which worker
// runs it, so that workers can keep state of their own.
func Workers(workers, n int, job func(worker, i int)) {
	var next atomic.Int64
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}
