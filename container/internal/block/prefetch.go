package block

import (
	"iter"
	"math"
	"slices"

	"github.com/uefs/uefs/internal/diskfile"
)

const (
	// storedStart is how much of a block that is stored as is may hold a header.
	storedStart = 16 << 10
	// diskGap is the most that a disk reads sooner than it skips.
	diskGap = 16 << 10
)

type diskRange struct {
	file       *diskfile.File
	start, end int64
	// isStored marks a block that is not compressed.
	isStored bool
}

// PrefetchStarts has the disk begin on the first blocks of some files, which should be
// in the order of their data. It does not wait.
func (r *Reader) PrefetchStarts(files []int, extentOf func(file int) (Extent, error)) {
	starts := make([]diskRange, 0, len(files))
	for _, file := range files {
		x, err := extentOf(file)
		if err != nil {
			continue
		}
		if start, found := startOf(x); found {
			starts = append(starts, start)
		}
	}
	for whole := range joined(starts, diskGap, math.MaxInt64) {
		whole.file.Prefetch(whole.start, whole.end-whole.start)
	}
	r.neighbours.expect(slices.DeleteFunc(starts, func(start diskRange) bool { return start.isStored }))
}

// startOf locates a file's first block. One that has a fault is left for its read to report.
func startOf(x Extent) (diskRange, bool) {
	if x.Size == 0 {
		return diskRange{}, false
	}
	b, err := x.Layout.Block(x.File, x.Start/x.BlockSize)
	if err != nil {
		return diskRange{}, false
	}
	start, size := b.Offset, min(int64(b.Stored), hugeBlock)
	if b.Method == nil {
		start += x.Start % x.BlockSize
		size = min(x.Size, storedStart)
	}
	return diskRange{b.File, start, start + b.Cipher.Padded(size), b.Method == nil}, true
}

// joined yields each run of ranges that lie at most gap apart, as one range of up to
// maxSize and as its parts. A larger range stands alone.
func joined(ranges []diskRange, gap, maxSize int64) iter.Seq2[diskRange, []diskRange] {
	return func(yield func(diskRange, []diskRange) bool) {
		for rest := ranges; len(rest) > 0; {
			whole, count := rest[0], 1
			for _, next := range rest[1:] {
				end := max(whole.end, next.end)
				if next.file != whole.file || next.start < whole.start || next.start > whole.end+gap || end-whole.start > maxSize {
					break
				}
				whole.end = end
				count++
			}
			if !yield(whole, rest[:count]) {
				return
			}
			rest = rest[count:]
		}
	}
}
