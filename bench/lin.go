package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/klauspost/compress/zlib"

	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/synth/linear"
)

// retail gives common.lin about the exports and the bytes of the retail menu's.
const retail = 100

func recordMenu(objects int) *linear.Recording {
	generated := linear.Generate(linear.Plan{Objects: objects, Assets: retail})
	return linear.Record(generated.Files, generated.Boots[linear.Menu])
}

func linReplay(l *lab) []report.Row {
	dir := l.built("lin", func(dir string) error { return recordMenu(retail).Write(dir) })
	args := []string{"info", "--format", "json", dir}
	l.checkReplay("loader", args)
	var replaying, inflating timing
	l.interleave(25,
		func() { replaying.add(timed(l.uefs(args...))) },
		func() { inflating.add(inflateFiles(filepath.Join(dir, "common.lin"), filepath.Join(dir, "menu.lin"))) })
	return []report.Row{compare("Replaying a `.lin` pair with no trace", replaying, "inflating it, on all cores", inflating, report.Within(4))}
}

// inflateFiles does only that, with the product's library and into one reused buffer a core.
func inflateFiles(paths ...string) time.Duration {
	start := time.Now()
	var blocks [][]byte
	for _, path := range paths {
		for rest := must(os.ReadFile(path)); len(rest) > 0; {
			end := 8 + binary.LittleEndian.Uint32(rest[4:])
			blocks, rest = append(blocks, rest[8:end]), rest[end:]
		}
	}
	inflaters, failures := make([]io.ReadCloser, runtime.GOMAXPROCS(0)), make([]error, len(blocks))
	for i := range inflaters {
		inflaters[i] = must(zlib.NewReader(bytes.NewReader(blocks[0])))
	}
	parallel.Workers(len(inflaters), len(blocks), func(worker, i int) {
		if failures[i] = inflaters[worker].(zlib.Resetter).Reset(bytes.NewReader(blocks[i]), nil); failures[i] == nil {
			_, failures[i] = io.Copy(io.Discard, inflaters[worker])
		}
	})
	check(errors.Join(failures...))
	return time.Since(start)
}

// linTrace uses operations alone, which take the most work for their size.
func linTrace(l *lab) []report.Row {
	const objects, leastSize = 8 * retail, 100e6
	dir := l.built("lin-traced", func(dir string) error {
		r := recordMenu(objects)
		check(r.Write(dir))
		file := must(os.Create(filepath.Join(dir, "reads.json")))
		return errors.Join(r.WriteTrace(file, linear.Schema{Operations: true, Handles: true, OpIndex: true, Archives: true}), file.Close())
	})
	trace := filepath.Join(dir, "reads.json")
	size := must(os.Stat(trace)).Size()
	if size < leastSize {
		check(fmt.Errorf("the trace has only %s", megabytes(size)))
	}
	args := []string{"info", "--format", "json", "--trace", trace, dir}
	l.checkReplay("raw_io_ops", args)
	var replaying, parsing timing
	contenders := []func(){func() { replaying.add(timed(l.uefs(args...))) }}
	lacking := l.lacks("jq", "--version")
	if lacking == "" {
		contenders = append(contenders, func() { parsing.add(timed(l.command("jq", "empty", trace))) })
	}
	l.interleave(3, contenders...)
	return []report.Row{
		unless(lacking, compare("Replaying from a trace of "+megabytes(size), replaying, "`jq empty`", parsing, report.Within(1))),
		memoryRow("Its peak memory", l.peak(args...), 300),
	}
}

// checkReplay keeps a replay that stops early from passing for a fast one.
func (l *lab) checkReplay(method string, args []string) {
	var info struct{ Containers []install.Description }
	_, output := l.captured(l.uefs(args...), 0)
	check(json.Unmarshal(output, &info))
	if c := info.Containers[0].Coverage; c.Method != method || c.Failure != nil {
		check(fmt.Errorf("the replay is by %s, and its failure is %v", c.Method, c.Failure))
	}
}
