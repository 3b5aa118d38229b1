package main

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

// cue4parseVariable names a program made with CUE4Parse, the library inside
// FModel. It is run in two ways:
//
//	PROGRAM --version
//	PROGRAM GAME DEST KEY RELEASE
//
// The first prints one line. The second saves each DataTable, CurveTable and
// StringTable in the folder GAME as DEST/PATH.json, in the form of FModel's
// "Save Properties". KEY is 0x and 64 hex digits, and RELEASE is such as 5.8.
const cue4parseVariable = "UEFS_CUE4PARSE"

// A tableExport is one program's way to save every table, and its best results.
type tableExport struct {
	commandLine func(dest string) []string
	time        timing
	peak        int64
}

func everyTable(l *lab) []report.Row {
	const peer = "CUE4Parse"
	game := l.built("loadable", l.material.WriteLoadable)
	program := os.Getenv(cue4parseVariable)
	ours := tableExport{commandLine: func(dest string) []string {
		return []string{l.program, "extract", "--no-cache", "--json-style", "fmodel", game, dest, "*.json"}
	}}
	theirs := tableExport{commandLine: func(dest string) []string {
		return []string{program, game, dest, "0x" + hex.EncodeToString([]byte(corpus.Key)), corpus.Release}
	}}
	lacking := "no " + cue4parseVariable
	if program != "" {
		lacking = l.lacks(program, "--version")
	}

	ourTables := l.savedTables(&ours)
	contenders := []func(){l.savingTables(&ours)}
	if lacking == "" {
		check(sameTables(ourTables, l.savedTables(&theirs)))
		contenders = append(contenders, l.savingTables(&theirs))
	}
	l.note(fmt.Sprintf("Tables among 20,000 packages: %d", len(ourTables)))
	l.interleave(9, contenders...)

	speed := compare("Every table of 20,000 packages to JSON", ours.time, peer, theirs.time, report.Faster(5))
	memory := memoryRow("Its peak memory", ours.peak, 0)
	memory.Against = peer
	memory.Target = report.Within(0.25)
	if theirs.peak > 0 {
		memory.Theirs = megabytes(theirs.peak)
		memory.Value = float64(ours.peak) / float64(theirs.peak)
	}
	if lacking != "" {
		memory.Unmeasured = lacking
	}
	return []report.Row{unless(lacking, speed), memory}
}

// savingTables runs an export twice: for its time, and for its peak memory,
// which takes a further process to learn.
func (l *lab) savingTables(export *tableExport) func() {
	timeIt := l.writing(&export.time, func(dest string) time.Duration {
		line := export.commandLine(dest)
		return timed(l.command(line[0], line[1:]...))
	})
	return func() {
		timeIt()
		dest := l.scratch("tables")
		line := export.commandLine(dest)
		measuring := *l
		measuring.program = line[0]
		peak := measuring.peak(line[1:]...)
		export.peak = min(cmp.Or(export.peak, peak), peak)
		check(os.RemoveAll(dest))
		flushDisks()
	}
}

// savedTables runs an export, and returns the JSON of each file, without its
// spacing, by its path.
func (l *lab) savedTables(export *tableExport) map[string][]byte {
	dest := l.scratch("tables")
	defer os.RemoveAll(dest)
	line := export.commandLine(dest)
	timed(l.command(line[0], line[1:]...))
	tables := map[string][]byte{}
	check(filepath.WalkDir(dest, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".json" {
			return err
		}
		var text bytes.Buffer
		if err := json.Compact(&text, must(os.ReadFile(path))); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		tables[must(filepath.Rel(dest, path))] = text.Bytes()
		return nil
	}))
	// Tables fall at random, so nine in ten of the expected number must show.
	const expected = corpus.PerContainer / corpus.TableEvery * 9 / 10
	if len(tables) < expected {
		check(fmt.Errorf("%s saved %d tables, fewer than the %d expected", line[0], len(tables), expected))
	}
	return tables
}

func sameTables(ours, theirs map[string][]byte) error {
	if len(ours) != len(theirs) {
		return fmt.Errorf("uefs saved %d tables, and the peer %d", len(ours), len(theirs))
	}
	for _, path := range slices.Sorted(maps.Keys(ours)) {
		if !bytes.Equal(ours[path], theirs[path]) {
			return fmt.Errorf("%s: the peer's table is missing, or differs from that of uefs", path)
		}
	}
	return nil
}
