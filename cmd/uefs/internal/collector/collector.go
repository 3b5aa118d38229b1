// Package collector sets the pace of the garbage collector.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// The heap may always grow between collections by a share of all that has been
// allocated, within these bounds. So a short job stays small, and a long one
// collects seldom.
const (
	firstHeadroom = 2 << 20
	fullHeadroom  = 24 << 20
	headroomShare = 16
)

// smallHeap is the size up to which no collection is worth its pause.
const smallHeap = 12 << 20

var frugal atomic.Bool

// BeFrugal keeps the headroom at half of the full one, for a process that is left running.
func BeFrugal() { frugal.Store(true) }

// Pace ties the heap's growth to what a collection has to scan. Go's
// default lets it double, but the index and the caches hold no pointers: they
// cost nothing to collect around, and should not be paid for twice.
func Pace() {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	live, scanned, allocated := samples[0].Value.Uint64(), samples[1].Value.Uint64(), samples[2].Value.Uint64()
	const smallestHeap = 4 << 20 // as the runtime assumes
	live = max(live, smallestHeap)
	headroom := min(max(allocated/headroomShare, firstHeadroom), fullHeadroom)
	if frugal.Load() {
		headroom = fullHeadroom / 2
	}
	headroom = max(headroom, scanned, smallHeap-min(live, smallHeap))
	debug.SetGCPercent(int(max(5, 100*headroom/live)))
	// This garbage calls back after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { Pace() }, struct{}{})
}

// ReturnIdleMemory gives the system back what the caches have dropped. A process
// that allocates nothing never collects, so it would keep that for minutes.
func ReturnIdleMemory() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	if resident := samples[0].Value.Uint64() - samples[1].Value.Uint64(); resident > 4*fullHeadroom {
		debug.FreeOSMemory()
	}
}
