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

func TestPrefetchTakesFirstBlocksAndJoinsNeighbours(t *testing.T) {
	const blockSize, large = 64 << 10, 1 << 30
	a, b := new(diskfile.File), new(diskfile.File)
	compressed := func(file *diskfile.File, offset int64, stored int) oneBlock {
		return oneBlock{block: Block{File: file, Offset: offset, Stored: stored, Method: &Method{}}}
	}
	var p Prefetch
	for _, layout := range []oneBlock{
		compressed(a, 0, 1000),
		compressed(a, 1000+smallGap, 500),
		{err: errors.New("damaged")},
		compressed(a, 1_000_000, 3000),
		compressed(b, 1_003_000, 100),
		compressed(b, 0, large),
		{block: Block{File: b, Offset: 5_000_000, Stored: blockSize}},
	} {
		p.Add(Extent{Layout: layout, Size: large, BlockSize: blockSize})
	}
	p.Add(Extent{Layout: compressed(a, 9_000_000, 10), BlockSize: blockSize}) // an empty file
	want := Prefetch{
		{a, 0, 1500 + smallGap}, {a, 1_000_000, 1_003_000},
		{b, 1_003_000, 1_003_100}, {b, 0, hugeBlock}, {b, 5_000_000, 5_000_000 + storedStart},
	}
	if !slices.Equal(p, want) {
		t.Errorf("got %v, want %v", p, want)
	}
}
