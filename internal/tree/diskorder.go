package tree

import (
	"cmp"
	"slices"

	"github.com/uefs/uefs/internal/parallel"
)

// DiskOrder is Streamer.DiskOrder for any source.
func DiskOrder(source Source, file int) uint64 {
	if streamer, ok := source.(Streamer); ok {
		return streamer.DiskOrder(file)
	}
	return uint64(file)
}

// SortByDiskOrder sorts files by their layer, and then by where their data lies.
func SortByDiskOrder(files []Stored) {
	type placed struct {
		order uint64
		layer int32
		index int32
	}
	places := make([]placed, len(files))
	for i, s := range files {
		places[i] = placed{DiskOrder(s.Source(), s.Number()), int32(s.Layer()), int32(i)}
	}
	slices.SortFunc(places, func(a, b placed) int {
		if a.layer != b.layer {
			return int(a.layer - b.layer)
		}
		return cmp.Compare(a.order, b.order)
	})
	unsorted := slices.Clone(files)
	for i, place := range places {
		files[i] = unsorted[place.index]
	}
}

// prefetchBatch is how many files the disk is asked for at a time. It is more than
// all workers have in hand.
func prefetchBatch() int { return parallel.MaxRun * (parallel.Cores() + 2) }

// PrefetchAhead is for a pass that reads the start of each of some files, in disk
// order, and calls it as it comes to number i. It keeps the disk a batch ahead, with
// those that isUnread picks. Left alone, the system would read one at a time, and
// take a run of small packages as a reason to read the bulk data after them.
func PrefetchAhead(files []Stored, i int, isUnread func(Stored) bool) {
	if i%parallel.MaxRun != 0 { // counting the cores takes a lock
		return
	}
	size := prefetchBatch()
	if i%size != 0 {
		return
	}
	from := i + size
	if i == 0 {
		from = 0
	}
	batch := files[min(from, len(files)):min(i+2*size, len(files))]
	numbers := make([]int, 0, len(batch))
	for at, s := range batch {
		if isUnread(s) {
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
