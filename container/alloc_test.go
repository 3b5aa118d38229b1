//go:build !race

// The race detector makes sync.Pool drop what it is given.

package container_test

import (
	"testing"

	"github.com/uefs/uefs/internal/synth/pack"
)

func TestReadsAllocateNothing(t *testing.T) {
	file := pack.File{Path: "File", Blocks: krakenBlocks(t, engineBlock, engineBlock)[:4]}
	for _, path := range []string{
		writeStore(t, pack.IoStore{Method: "Oodle", Key: keyA}, file), writeStore(t, pack.IoStore{Key: keyA}, file),
		writePak(t, pack.Pak{Method: "Oodle", Key: keyA}, file), writePak(t, pack.Pak{}, file),
	} {
		c, reply := mustOpen(t, path, hexOf(keyA)), make([]byte, 2*engineBlock)
		if allocations := testing.AllocsPerRun(20, func() {
			_, _ = c.ReadAt(0, reply, 0)
			_, _ = c.ReadAt(0, reply, 5)
			_, _ = c.ReadOnce(0, reply[:100], 3*engineBlock)
		}); allocations > 0 {
			t.Errorf("%s: %v allocations", path, allocations)
		}
	}
}
