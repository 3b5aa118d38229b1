// Package audiotest gives tests the figures of the fixture sounds, and outside
// programs to judge a sound by.
package audiotest

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/audio"
)

// Codebooks is the fixture that Wwise Vorbis needs.
const Codebooks = "sounds/codebooks/packed_codebooks_aoTuV_603.bin"

// A Row has what vgmstream made of one fixture sound.
type Row struct {
	// Path is below the fixtures or, after "ue5.8/IoStore:", in those containers.
	Path string
	// Medium is the id within a bank or file package, or "".
	Medium string
	audio.Summary
	// Extension is "" for a medium that gets no sibling.
	Extension string
	// RMS is of all samples, and StepRMS of the differences within the first channel.
	RMS, StepRMS float64
	// StreamHash starts the SHA-256 of the stored stream.
	StreamHash string
}

// Rows returns those of all the fixture sounds.
func Rows(t testing.TB) (rows []Row) {
	t.Helper()
	_, table, _ := strings.Cut(string(fixture.Read(t, "sounds/expected.tsv")), "\n")
	for line := range strings.Lines(table) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		number := func(i int) float64 {
			value, _ := strconv.ParseFloat(cells[i], 64) // "-" is 0
			return value
		}
		row := Row{Path: cells[0], Medium: strings.TrimPrefix(cells[1], "-"), RMS: number(7), StepRMS: number(8), StreamHash: cells[10]}
		row.Summary = audio.Summary{Format: cells[2], Channels: int(number(4)), Rate: int(number(5)), Frames: int64(number(6))}
		if cells[3] != "-" {
			row.Extension = "." + cells[3]
		}
		rows = append(rows, row)
	}
	return rows
}

// Check compares decoded samples with the row. Lossy decoders may round differently.
func (r Row) Check(t testing.TB, got Samples) {
	t.Helper()
	if got.Channels != r.Channels || got.Rate != r.Rate || got.Frames() != r.Frames {
		t.Fatalf("%s %s: %d frames of %d channels at %d Hz, want %+v", r.Path, r.Medium, got.Frames(), got.Channels, got.Rate, r.Summary)
	}
	var sum, stepSum float64
	for i, value := range got.Values {
		sum += float64(value) * float64(value)
		if i > 0 && i%got.Channels == 0 {
			step := float64(value) - float64(got.Values[i-got.Channels])
			stepSum += step * step
		}
	}
	rms := math.Sqrt(sum / float64(len(got.Values)))
	stepRMS := math.Sqrt(stepSum / float64(r.Frames-1))
	tolerance := 1.0
	if strings.HasSuffix(r.Format, "pcm") {
		tolerance = 0.0051 // the table has two decimals
	}
	if math.Abs(rms-r.RMS) > tolerance || math.Abs(stepRMS-r.StepRMS) > tolerance {
		t.Errorf("%s %s: RMS %.2f and of steps %.2f, want %.2f and %.2f", r.Path, r.Medium, rms, stepRMS, r.RMS, r.StepRMS)
	}
}
