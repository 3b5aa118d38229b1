package bink

import (
	"bytes"
	"io"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
)

// BenchmarkDecode reports the speed of the WAV's bytes, for stereo from the engine.
func BenchmarkDecode(b *testing.B) {
	const stem = "sounds/ue5.4-bink/WaterDrips05"
	export := fixture.Read(b, stem+".uexp")
	stream := append(export[bytes.Index(export, []byte(Magic)):][:headerSize], fixture.Read(b, stem+".ubulk")...)
	file := open(b, assettest.Section(stream))
	b.SetBytes(file.Size())
	for b.Loop() {
		if _, err := io.Copy(io.Discard, io.NewSectionReader(file, 0, file.Size())); err != nil {
			b.Fatal(err)
		}
	}
}
