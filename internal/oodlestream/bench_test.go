package oodlestream

import (
	"math"
	"path"
	"strings"
	"testing"
	"time"
)

// corpus names the vectors of one benchmark. All that match the pattern are
// decoded in turn, so that the CPU cannot learn one block's branches by heart,
// but only those within the sizes are counted.
type corpus struct {
	name, pattern    string
	minSize, maxSize int
}

var corpora = []corpus{
	{"Kraken/silesia", "silesia/*.kraken", 0, math.MaxInt},
	{"Kraken/unreal-64KiB", "unreal/*.kraken", 64 << 10, 64 << 10},
	{"Kraken/unreal-small", "unreal/*.kraken", 2 << 10, 16 << 10},
	{"Leviathan/silesia", "silesia/*.leviathan", 0, math.MaxInt},
	{"Leviathan/unreal-mappings", "unreal/*.leviathan", 0, math.MaxInt},
	{"Mermaid/silesia", "silesia/*.mermaid", 0, math.MaxInt},
	{"Selkie/silesia", "silesia/*.selkie", 0, math.MaxInt},
	// These come from ooz's encoder. The few far larger ones would outweigh the rest.
	{"Kraken/assorted", "blocks/*.kraken", 0, blockSize},
	{"Leviathan/assorted", "blocks/*.leviathan", 0, blockSize},
	{"Mermaid/assorted", "blocks/*.mermaid", 0, blockSize},
	{"Selkie/assorted", "blocks/*.selkie", 0, blockSize},
}

// oozRefuses starts the names of vectors with a Huffman code of one symbol, which ooz lacks.
const oozRefuses = "blocks/textfill-256k-l4-old."

type decompressor func(dst, src []byte) error

// race lets the decompressors take turns on a corpus, and returns the MB/s of
// each from its best time for every vector. The output of the first few is checked.
func (c corpus) race(b *testing.B, checked int, decompressors ...decompressor) []float64 {
	const peerSlop = 128 // a peer may read and write past the ends
	var vectors []vector
	largest := 0
	for _, v := range readVectors(b) {
		if matched, _ := path.Match(c.pattern, v.name); matched && !strings.HasPrefix(v.name, oozRefuses) {
			v.stream = append(make([]byte, 0, len(v.stream)+peerSlop), v.stream...)
			vectors, largest = append(vectors, v), max(largest, v.size)
		}
	}
	dst := make([]byte, largest+peerSlop)
	best := make([][]time.Duration, len(decompressors))
	for b.Loop() {
		for i, decompress := range decompressors {
			for j, v := range vectors {
				first := len(best[i]) == j
				if first {
					clear(dst)
					best[i] = append(best[i], math.MaxInt64)
				}
				start := time.Now()
				err := decompress(dst[:v.size], v.stream)
				best[i][j] = min(best[i][j], time.Since(start))
				if err != nil || first && i < checked && !v.matches(dst[:v.size]) {
					b.Fatalf("decompressor %d fails on %s: %v", i, v.name, err)
				}
			}
		}
	}
	speeds := make([]float64, len(decompressors))
	for i := range speeds {
		size, elapsed := 0, time.Duration(0)
		for j, v := range vectors {
			if c.minSize <= v.size && v.size <= c.maxSize {
				size, elapsed = size+v.size, elapsed+best[i][j]
			}
		}
		speeds[i] = float64(size) / 1e6 / elapsed.Seconds()
	}
	return speeds
}

// BenchmarkAgainstOoz reports the speed of each codec on one core. If UEFS_OOZ
// names a build of ooz as a shared library, it also reports the ratio to that.
func BenchmarkAgainstOoz(b *testing.B) {
	decompressors := append([]decompressor{Decompress}, loadOoz(b)...)
	for _, c := range corpora {
		b.Run(c.name, func(b *testing.B) {
			speeds := c.race(b, len(decompressors), decompressors...)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(speeds[0], "MB/s")
			if len(speeds) > 1 {
				b.ReportMetric(speeds[1], "ooz-MB/s")
				b.ReportMetric(speeds[0]/speeds[1], "x-ooz")
			}
		})
	}
}
