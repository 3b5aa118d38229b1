// Package collector sets the pace of the garbage collector.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// minHeadroom is how far the heap may always grow between collections, except in a small job.
const minHeadroom = 24 << 20

// A job is small while it holds less than smallHeap and has allocated less than smallJob.
// Its few collections keep the heap near smallHeap.
const (
	smallHeap     = 12 << 20
	smallJob      = 40 << 20
	smallHeadroom = 2 << 20
)

var frugal atomic.Bool

// BeFrugal halves the headroom, for a process that is left running.
func BeFrugal() {
	frugal.Store(true)
	setPercent()
}

// Pace ties the heap's growth to what a collection has to scan. Go's
// default lets it double, but the index and the caches hold no pointers: they
// cost nothing to collect around, and should not be paid for twice.
func Pace() {
	setPercent()
	// This garbage calls back after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { Pace() }, struct{}{})
}

func setPercent() {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	const smallestHeap = 4 << 20 // as the runtime assumes
	live := max(samples[0].Value.Uint64(), smallestHeap)
	scanned, allocated := samples[1].Value.Uint64(), samples[2].Value.Uint64()
	headroom := uint64(minHeadroom)
	switch {
	case frugal.Load():
		headroom /= 2
	case live < smallHeap && allocated < smallJob:
		headroom = max(smallHeap-live, smallHeadroom)
	}
	debug.SetGCPercent(int(max(5, 100*max(headroom, scanned)/live)))
}

// ReturnIdleMemory gives the system back what the caches have dropped. A process
// that allocates nothing never collects, so it would keep that for minutes.
func ReturnIdleMemory() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	if resident := samples[0].Value.Uint64() - samples[1].Value.Uint64(); resident > 4*minHeadroom {
		debug.FreeOSMemory()
	}
}
