package oodlestream

import (
	"bytes"
	"path"
	"testing"
)

func TestPrefixes(t *testing.T) {
	w := newTwins(t, maxFuzzSize)
	for _, v := range smallVectors(t, 64<<10, maxFuzzSize) {
		if path.Ext(v.name) != ".kraken" && path.Dir(v.name) != "constructed" {
			continue
		}
		whole := make([]byte, v.size)
		if err := Decompress(whole, v.stream); err != nil {
			t.Fatal(err)
		}
		for _, wanted := range []int{0, 1, 9, 100, 2048, v.size / 2, v.size/2 + 1, v.size - 1} {
			wanted = min(wanted, v.size)
			if got, err := w.decodePrefix(t, v.stream, v.size, wanted); err != nil || !bytes.Equal(got, whole[:wanted]) {
				t.Errorf("%s, %d bytes: wrong bytes, or an error: %v", v.name, wanted, err)
			}
		}
	}
}

// BenchmarkPrefix reports how much faster the first 2 KiB of the engine's Kraken
// blocks decode than the whole of them.
func BenchmarkPrefix(b *testing.B) {
	const wanted = 2 << 10
	for _, c := range corpora {
		if c.pattern != "unreal/*.kraken" {
			continue
		}
		b.Run(c.name, func(b *testing.B) {
			speeds := c.race(b, 1, Decompress, func(dst, src []byte) error { return DecompressPrefix(dst, src, wanted) })
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(speeds[1]/speeds[0], "x-whole")
		})
	}
}
