package asset

import (
	"io"
	"sort"
)

// A Range is a run of another reader's bytes.
type Range struct {
	From         io.ReaderAt
	Offset, Size int64
}

// Concat serves ranges back to back, with no buffer.
func Concat(ranges ...Range) *io.SectionReader {
	c := &concatenation{ranges: ranges, ends: make([]int64, len(ranges))}
	var size int64
	for i, r := range ranges {
		size += r.Size
		c.ends[i] = size
	}
	return io.NewSectionReader(c, 0, size)
}

type concatenation struct {
	ranges []Range
	ends   []int64
}

// ReadAt relies on the SectionReader around it to stay within the total.
func (c *concatenation) ReadAt(p []byte, off int64) (int, error) {
	done := 0
	for i := sort.Search(len(c.ends), func(i int) bool { return c.ends[i] > off }); done < len(p); i++ {
		r, left := c.ranges[i], c.ends[i]-off
		part := p[done:][:min(int64(len(p)-done), left)]
		if err := ReadFull(r.From, part, r.Offset+r.Size-left); err != nil {
			return done, err
		}
		done, off = done+len(part), off+int64(len(part))
	}
	return done, nil
}
