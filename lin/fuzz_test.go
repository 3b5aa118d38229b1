package lin

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/synth/linear"
	"github.com/uefs/uefs/lin/internal/rebuild"
	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/trace"
)

func fuzzBoot() *linear.Recording {
	game := linear.Generate(linear.Plan{Strays: true, ShortMesh: true})
	return linear.Record(game.Files, game.Boots[linear.Training])
}

// FuzzFiles tries the outer blocks. Their checksums keep it from going deeper.
func FuzzFiles(f *testing.F) {
	r := fuzzBoot()
	f.Add(r.Common.File(linear.GameBlock), r.Map.File(700))
	short := linear.Stream{Prefix: r.Map.Prefix, Body: r.Map.Body[:40]}
	f.Add(linear.Stream{Prefix: r.Common.Prefix, Body: r.Common.Body[:1500]}.File(300), short.File(16))
	f.Fuzz(func(t *testing.T, common, level []byte) { replayInMemory(t, common, level, nil) })
}

// FuzzStreams tries the tables, the loader and every class's layout.
func FuzzStreams(f *testing.F) {
	r := fuzzBoot()
	f.Add(slices.Concat(r.Common.Prefix, r.Common.Body), slices.Concat(r.Map.Prefix, r.Map.Body))
	f.Fuzz(func(t *testing.T, common, level []byte) {
		replayInMemory(t, uncompressed(common), uncompressed(level), nil)
	})
}

// FuzzTrace tries the decoder of traces, and each way of following one.
func FuzzTrace(f *testing.F) {
	game := linear.Generate(linear.Plan{ShortMesh: true})
	// So few loads keep the traces short enough to mutate quickly.
	r := linear.Record(game.Files, linear.Boot{Map: "none", StartUp: []string{
		"S0_0_2Voice.Play_Line", "S0_0_3Voice.Play_Line", "S0_0_Voice.Play_00_25_01", "Core.Object",
	}})
	common := r.Common.File(linear.GameBlock)
	for _, schema := range []linear.Schema{
		{Records: true}, {Operations: true}, {Loads: true}, {Operations: true, Handles: true, OpIndex: true, Archives: true, Queue: true},
	} {
		var text bytes.Buffer
		if err := r.WriteTrace(&text, schema); err != nil {
			f.Fatal(err)
		}
		f.Add(text.Bytes(), false)
		f.Add(text.Bytes(), true)
	}
	level := fuzzBoot().Map.File(linear.GameBlock)
	f.Fuzz(func(t *testing.T, text []byte, withMap bool) {
		if decoded, err := trace.Read(bytes.NewReader(text)); err == nil && withMap {
			replayInMemory(t, common, level, decoded)
		} else if err == nil {
			replayInMemory(t, common, nil, decoded)
		}
	})
}

// Mutated text is mostly not JSON, so this changes the decoded events themselves.
func TestDamagedEventsNeverBreakAReplay(t *testing.T) {
	r, random := fuzzBoot(), rand.New(rand.NewPCG(3, 3))
	common, level := uncompressed(slices.Concat(r.Common.Prefix, r.Common.Body)), uncompressed(slices.Concat(r.Map.Prefix, r.Map.Body))
	nudge := func(fields ...*uint32) {
		field := fields[random.IntN(len(fields))]
		*field = []uint32{0, *field - 1, *field + 1, *field + 200, *fields[0], 1 << 31, 1<<32 - 1}[random.IntN(7)]
	}
	for _, schema := range []linear.Schema{{Records: true}, {Operations: true}, {Operations: true, Handles: true, OpIndex: true}} {
		var text bytes.Buffer
		_ = r.WriteTrace(&text, schema)
		sound, err := trace.Read(&text)
		if err != nil {
			t.Fatal(err)
		}
		for range 30 {
			bad := *sound
			bad.Steps, bad.FileOps, bad.Records = slices.Clone(bad.Steps), slices.Clone(bad.FileOps), slices.Clone(bad.Records)
			switch stream, kind := random.IntN(2), random.IntN(4); {
			case schema.Records:
				bad.Records[stream] = slices.Clone(bad.Records[stream])
				record := &bad.Records[stream][random.IntN(len(bad.Records[stream]))]
				nudge(&record.Offset, &record.Position, &record.Length)
				record.Ignore = record.Ignore != (kind == 0)
			case kind == 0 && schema.OpIndex:
				nudge(&bad.FileOps[random.IntN(len(bad.FileOps))])
			case kind == 1:
				bad.Steps[random.IntN(len(bad.Steps))].Seeks = false
			default:
				step := &bad.Steps[random.IntN(len(bad.Steps))]
				nudge(&step.From, &step.To, &step.Length)
			}
			replayInMemory(t, common, level, &bad)
		}
	}
}

var storer, _ = zlib.NewWriterLevel(nil, zlib.NoCompression)

func uncompressed(stream []byte) (file []byte) {
	size := binary.LittleEndian.AppendUint32(nil, uint32(len(stream)))
	for _, block := range [][]byte{size, append(slices.Clone(stream), 0xB3)} {
		var stored bytes.Buffer
		storer.Reset(&stored)
		_, _ = storer.Write(block)
		_ = storer.Close()
		file = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(file, uint32(len(block))), uint32(stored.Len()))
		file = append(file, stored.Bytes()...)
	}
	return file
}

// replayInMemory demands that whatever a replay offers can be read.
func replayInMemory(t *testing.T, common, level []byte, recorded *trace.Trace) {
	op, tape := &opener{cache: reel.NewCache(), isAlone: true, trace: recorded}, &rebuild.Tape{}
	load := func(file []byte) (*replay.Stream, *reel.Reader) {
		r, err := reel.Read(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return nil, nil
		}
		s, _ := replay.NewStream("fuzzed.lin", r)
		return s, r.Reader("fuzzed.lin", bytes.NewReader(file), op.cache)
	}
	var first, second *replay.Stream
	if first, tape.Common = load(common); first == nil {
		return
	}
	second, tape.Map = load(level)
	pair, err := replay.NewPair(first, second, &op.shelf)
	if err != nil {
		return
	}
	r, method, err := op.run(pair)
	if tape.Split = pair.Split; err != nil {
		return
	}
	source := &Source{images: rebuild.Collect(r, tape, true)}
	for _, s := range cover(r, method, source.images).Streams {
		if s.Consumed > s.Size {
			t.Errorf("%d of %d bytes are consumed", s.Consumed, s.Size)
		}
	}
	merged, warnings := Merge([]*Source{source, source})
	if len(warnings) > 0 {
		t.Errorf("a replay disagrees with itself: %v", warnings)
	}
	const enough = 64 << 10 // a file may be mostly a hole
	for file := range merged.Len() {
		size := merged.Size(file)
		readers := []*io.SectionReader{io.NewSectionReader(merged.images[file], 0, size), io.NewSectionReader(merged.images[file], max(0, size-enough), min(size, enough))}
		for _, e := range merged.Exports(file) {
			readers = append(readers, e.Data)
		}
		for _, reader := range readers {
			if _, err := io.ReadFull(reader, make([]byte, min(reader.Size(), enough))); err != nil {
				t.Fatalf("%s: %v", merged.Path(file), err)
			}
		}
	}
}
