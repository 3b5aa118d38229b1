package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minHeadroom is how far the heap may always grow between collections.
const minHeadroom = 24 << 20

// paceCollector ties the heap's growth to what a collection has to scan. Go's
// default lets it double, but the index and the caches hold no pointers: they
// cost nothing to collect around, and should not be paid for twice.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(samples)
	live, scanned := samples[0].Value.Uint64(), samples[1].Value.Uint64()
	const smallestHeap = 4 << 20 // as the runtime assumes
	debug.SetGCPercent(int(max(5, 100*max(minHeadroom, scanned)/max(live, smallestHeap))))
	// This garbage calls back after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
