package container_test

import (
	"fmt"
	"io"
	"iter"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/oodle"
)

const engineBlock = 64 << 10

// krakenBlocks returns the engine-made blocks whose sizes lie in a range.
func krakenBlocks(t testing.TB, least, most int) (blocks []pack.Block) {
	for line := range strings.Lines(string(fixture.Read(t, "oodle/vectors.tsv"))) {
		fields := strings.Split(line, "\t")
		if size, _ := strconv.Atoi(fields[3]); strings.HasPrefix(line, "unreal/") && size >= least && size <= most {
			b := pack.Block{Data: make([]byte, size), Compressed: fixture.Read(t, "oodle/"+fields[0])}
			must(t, oodle.Decompress(b.Data, b.Compressed))
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// againstDecoding reports the speed of work as a ratio to that of merely decoding
// its blocks on one core, taking the best of each.
func againstDecoding(b *testing.B, blocks []pack.Block, work func()) {
	dst := make([]byte, engineBlock)
	ours, bare := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
	b.ReportAllocs()
	for b.Loop() {
		start := time.Now()
		work()
		middle := time.Now()
		for _, block := range blocks {
			_ = oodle.Decompress(dst[:len(block.Data)], block.Compressed) // krakenBlocks has checked it
		}
		ours, bare = min(ours, middle.Sub(start)), min(bare, time.Since(middle))
	}
	b.ReportMetric(float64(bare)/float64(ours), "x-decoding")
	b.ReportMetric(float64(ours)/float64(len(blocks)), "ns/block")
}

// eachFormat runs a benchmark on encrypted Kraken files in both formats.
func eachFormat(b *testing.B, files []pack.File, run func(*testing.B, *container.Container)) {
	for _, path := range []string{
		writeStore(b, pack.IoStore{Method: "Oodle", Key: keyA}, files...), writePak(b, pack.Pak{Method: "Oodle", Key: keyA}, files...),
	} {
		b.Run(filepath.Ext(path)[1:], func(b *testing.B) { run(b, mustOpen(b, path, hexOf(keyA))) })
	}
}

func BenchmarkLargeFile(b *testing.B) {
	blocks := slices.Repeat(krakenBlocks(b, engineBlock, engineBlock), 32)
	eachFormat(b, []pack.File{{Path: "Large", Blocks: blocks}}, func(b *testing.B, c *container.Container) {
		for _, size := range []int64{128 << 10, 1 << 20} {
			b.Run(fmt.Sprint("ReadAt-", size>>10, "KiB"), func(b *testing.B) {
				reply := make([]byte, size)
				againstDecoding(b, blocks, func() {
					for off := int64(0); off+size <= c.Size(0); off += size {
						_, err := c.ReadAt(0, reply, off)
						must(b, err)
					}
				})
			})
		}
		b.Run("Stream", func(b *testing.B) {
			againstDecoding(b, blocks, func() {
				_, err := c.Stream(0, io.Discard)
				must(b, err)
			})
		})
	})
}

func BenchmarkSmallFiles(b *testing.B) {
	blocks := slices.Repeat(krakenBlocks(b, 4<<10, 16<<10), 500)
	var files []pack.File
	for i := range blocks {
		files = append(files, pack.File{Path: strconv.Itoa(i), Blocks: blocks[i : i+1]})
	}
	eachFormat(b, files, func(b *testing.B, c *container.Container) {
		head := make([]byte, 2<<10)
		for name, read := range map[string]func(file int) error{
			"ReadOnce": func(file int) error { _, err := c.ReadOnce(file, head, 0); return err },
			"Digest":   func(file int) error { c.Digest(file); return nil },
			"Stream":   func(file int) error { _, err := c.Stream(file, io.Discard); return err },
		} {
			b.Run(name, func(b *testing.B) {
				againstDecoding(b, blocks, func() {
					for file := range files {
						if err := read(file); err != nil {
							b.Fatal(err)
						}
					}
				})
			})
		}
	})
}

func manyFiles(count int) iter.Seq[pack.File] {
	return func(yield func(pack.File) bool) {
		for i := range count {
			if !yield(pack.File{Path: fmt.Sprintf("Game/Content/Folder%d/SM_Asset_%d.uasset", i/20, i), Data: []byte{1}}) {
				return
			}
		}
	}
}

type discard struct{}

func (discard) File(string, []byte, int) {}
func (discard) Deleted(string, []byte)   {}

// openAndList returns the containers as a mount keeps them.
func openAndList(t testing.TB, paths []string) []container.Result {
	results := container.Open(paths, container.Options{Keys: keysOf(t, hexOf(keyA))})
	for _, r := range results {
		must(t, r.Err)
		must(t, r.Container.List(discard{}))
		must(t, r.Container.Close())
	}
	return results
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func BenchmarkOpen(b *testing.B) {
	const containers, files = 100, 20_000
	for name, write := range map[string]func(string, iter.Seq[pack.File]) error{
		"utoc": pack.IoStore{Key: keyA}.WriteSeq, "pak": pack.Pak{Key: keyA}.WriteSeq,
	} {
		b.Run(name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "Test."+name)
			must(b, write(path, manyFiles(files)))
			var results []container.Result
			before := liveHeap()
			for b.Loop() {
				results = openAndList(b, slices.Repeat([]string{path}, containers))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*containers*files), "ns/file")
			b.ReportMetric(float64(liveHeap()-before)/float64(len(results)*files), "heap-B/file")
		})
	}
}
