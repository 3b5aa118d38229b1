package lin_test

import (
	"path/filepath"
	"testing"

	"github.com/uefs/uefs/internal/synth/linear"
	"github.com/uefs/uefs/lin"
)

// BenchmarkReplay is for profiling. The targets are measured by ./bench.
func BenchmarkReplay(b *testing.B) {
	game, dir := linear.Generate(linear.Plan{Objects: 100, Assets: 100}), b.TempDir()
	must(b, linear.Record(game.Files, game.Boots[linear.Menu]).Write(dir))
	b.ReportAllocs()
	for b.Loop() {
		results, err := lin.Open([]string{filepath.Join(dir, "menu.lin")}, lin.Options{})
		must(b, err)
		must(b, results[0].Source.Err())
		must(b, results[0].Source.Close())
	}
}
