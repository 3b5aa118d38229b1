// Package parallel spreads numbered jobs over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// spareThreads is how far GOMAXPROCS exceeds the cores.
var spareThreads int

// Cores returns how many jobs can run at once.
func Cores() int { return runtime.GOMAXPROCS(0) - spareThreads }

// AddSpareThreads is for a program that lives in system calls, and must come
// before its other work. With no thread to spare, the runtime wakes every 20 µs
// to hand the place of a blocked one to another.
func AddSpareThreads() {
	spareThreads = 4
	runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareThreads)
}

// For calls job once for each of 0 to n-1, starting them in that order, and
// returns when all are done.
func For(n int, job func(i int)) {
	Workers(Cores(), n, func(_, i int) { job(i) })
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
