package tree

import (
	"cmp"
	"slices"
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
