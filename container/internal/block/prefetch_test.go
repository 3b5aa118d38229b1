package block

import (
	"errors"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/diskfile"
)

// oneBlock is a layout whose every block is the same.
type oneBlock struct {
	block Block
	err   error
}

func (o oneBlock) Block(int, int64) (Block, error) { return o.block, o.err }

func TestOnlyTheStartOfAFileIsPrefetched(t *testing.T) {
	const blockSize, large = 64 << 10, 1 << 30
	for name, c := range map[string]struct {
		layout      oneBlock
		start, size int64
		want        diskRange
	}{
		"compressed": {oneBlock{block: Block{Offset: 100, Stored: 500, Method: &Method{}}}, 0, large, diskRange{start: 100, end: 600}},
		"too large":  {oneBlock{block: Block{Stored: large, Method: &Method{}}}, 0, large, diskRange{end: hugeBlock}},
		"stored":     {oneBlock{block: Block{Offset: 100, Stored: blockSize}}, blockSize + 5, large, diskRange{nil, 105, 105 + storedStart, true}},
		"empty":      {oneBlock{block: Block{Stored: 10}}, 0, 0, diskRange{}},
		"damaged":    {oneBlock{Block{Stored: 10}, errors.New("damaged")}, 0, large, diskRange{}},
	} {
		if got, _ := startOf(Extent{Layout: c.layout, Start: c.start, Size: c.size, BlockSize: blockSize}); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestOnlyNearRangesOfOneFileAreJoined(t *testing.T) {
	const gap, maxSize = 10, 1000
	a, b := new(diskfile.File), new(diskfile.File)
	span := func(file *diskfile.File, start, end int64) diskRange {
		return diskRange{file: file, start: start, end: end}
	}
	ranges := []diskRange{
		span(a, 0, 100), span(a, 110, 200), span(a, 120, 130), span(a, 211, 300),
		span(b, 300, 400), span(b, 0, 900), span(b, 900, 1001),
	}
	var got []diskRange
	var counts []int
	for whole, parts := range joined(ranges, gap, maxSize) {
		got = append(got, whole)
		counts = append(counts, len(parts))
	}
	if want := append([]diskRange{span(a, 0, 200)}, ranges[3:]...); !slices.Equal(got, want) || !slices.Equal(counts, []int{3, 1, 1, 1, 1}) {
		t.Errorf("got %v of %v, want %v", got, counts, want)
	}
}

func TestBlocksThatAreNeverAskedForAreForgotten(t *testing.T) {
	var n neighbours
	const size = maxSharedRead / 2
	for start := int64(0); start < 10*maxPending; start += 2 * size {
		n.expect([]diskRange{{start: start, end: start + size}, {start: start + size, end: start + 2*size}})
	}
	if held := len(n.expected) * size; held == 0 || held > maxPending {
		t.Errorf("%d bytes are expected", held)
	}
}
