package bink

import (
	"io"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
)

// BenchmarkDecode reports the speed of the WAV's bytes, for stereo from the engine.
func BenchmarkDecode(b *testing.B) {
	file := open(b, assettest.Section(engineStream(b)))
	b.SetBytes(file.Size())
	for b.Loop() {
		if _, err := io.Copy(io.Discard, io.NewSectionReader(file, 0, file.Size())); err != nil {
			b.Fatal(err)
		}
	}
}
