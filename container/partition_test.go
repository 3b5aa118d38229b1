//go:build linux || darwin

package container_test

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"syscall"
	"testing"

	"github.com/uefs/uefs/internal/synth/pack"
)

func limitDescriptors(t *testing.T, limit uint64) {
	var saved syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &saved))
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: limit, Max: saved.Max}))
	t.Cleanup(func() { must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &saved)) })
}

// The shape of the largest games, in sparse files. Each file starts at the end of
// one partition and ends in the next.
func TestSixtySixPartitionsWithFewDescriptors(t *testing.T) {
	const partitions, partitionSize = 66, 2 << 30
	files := make([]pack.File, partitions-1)
	for i := range files {
		files[i] = pack.File{Path: fmt.Sprint("Game/Content/", i), Gap: partitionSize - 4*testBlock, Data: noise(byte(i), 5*testBlock)}
	}
	path := writeStore(t, pack.IoStore{Method: "Oodle", Key: keyA, BlockSize: testBlock, PartitionSize: partitionSize}, files...)
	limitDescriptors(t, 40)

	r, warnings := open(t, path, hexOf(keyA))
	must(t, r.Err)
	c := r.Container
	if last := c.DiskOrder(len(files) - 1); r.Info.Partitions != partitions || last < 128<<30 || len(warnings) > 0 {
		t.Fatalf("%d partitions, the last file at %d, warnings %q", r.Info.Partitions, last, warnings)
	}
	var readers sync.WaitGroup
	for reader := range 32 {
		readers.Go(func() {
			for turn := range 12 {
				file := (7*reader + turn) % len(files)
				if data, err := readFile(c, file); err != nil || !bytes.Equal(data, files[file].Data) {
					t.Errorf("file %d is wrong: %v", file, err)
				}
			}
		})
	}
	readers.Wait()
	wantHashesToMatch(t, path, c)

	spare, err := os.Open(path)
	must(t, err)
	must(t, spare.Close())
	must(t, c.Close())
	wantReadsToFail(t, c, 0, os.ErrClosed)
}
