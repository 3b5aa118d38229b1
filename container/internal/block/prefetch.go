package block

import "github.com/uefs/uefs/internal/diskfile"

const (
	// storedStart is how much of a block that is stored as is may hold a header.
	storedStart = 16 << 10
	// smallGap is the most that is better read than skipped.
	smallGap = 16 << 10
)

// A Prefetch is the ranges on disk that hold the first blocks of some files.
type Prefetch []diskRange

type diskRange struct {
	file       *diskfile.File
	start, end int64
}

// Add joins a file's first block to the range before, if that is near. One that has
// a fault is left for its read to report.
func (p *Prefetch) Add(x Extent) {
	if x.Size == 0 {
		return
	}
	b, err := x.Layout.Block(x.File, x.Start/x.BlockSize)
	if err != nil {
		return
	}
	start, size := b.Offset, min(int64(b.Stored), hugeBlock)
	if b.Method == nil {
		start += x.Start % x.BlockSize
		size = min(x.Size, storedStart)
	}
	end := start + b.Cipher.Padded(size)
	if len(*p) > 0 {
		if last := &(*p)[len(*p)-1]; last.file == b.File && last.start <= start && start <= last.end+smallGap {
			last.end = max(last.end, end)
			return
		}
	}
	*p = append(*p, diskRange{b.File, start, end})
}

// Start has the disk read the ranges, and does not wait.
func (p *Prefetch) Start() {
	for _, r := range *p {
		r.file.Prefetch(r.start, r.end-r.start)
	}
}
