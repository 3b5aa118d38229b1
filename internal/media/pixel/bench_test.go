package pixel

import "testing"

// BenchmarkRandomBlocks is for profiles. The suite "pixels" of bench/ uses real blocks.
func BenchmarkRandomBlocks(b *testing.B) {
	for _, name := range decodableNames() {
		b.Run(name, func(b *testing.B) {
			const count = 4096
			format := Named(name)
			blocks := randomBlocks(name, count)
			stride := count*format.BlockWidth*format.Layout.Size() + 1
			pixels := make([]byte, stride*format.BlockHeight)
			for b.Loop() {
				format.decode(pixels, stride, blocks)
			}
			b.ReportMetric(float64(b.N*count*format.BlockWidth*format.BlockHeight)/b.Elapsed().Seconds()/1e6, "Mpixel/s")
		})
	}
}
