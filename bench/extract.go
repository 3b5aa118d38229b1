package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/zeebo/blake3"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/oodle"
)

// writing times work that fills a new folder, which is then removed.
func (l *lab) writing(best *timing, work func(dest string) time.Duration) func() {
	return func() {
		dest := l.scratch("written")
		best.add(work(dest))
		check(os.RemoveAll(dest))
		flushDisks()
	}
}

func (l *lab) extracting(best *timing, game string, args ...string) func() {
	return l.writing(best, func(dest string) time.Duration {
		return timed(l.uefs(append([]string{"extract", "--no-cache", noJSON, game, dest}, args...)...))
	})
}

// onAllCores times a job for each file. Neighbours go to one worker, so that
// workers seldom meet in a folder; a large file is a batch of its own.
func onAllCores(files []pack.File, job func(worker int, file *pack.File) error) time.Duration {
	const batchBlocks = 250
	var batches [][]pack.File
	for start, end := 0, 0; start < len(files); start = end {
		for blocks := 0; end < len(files) && blocks < batchBlocks; end++ {
			blocks += len(files[end].Blocks)
		}
		batches = append(batches, files[start:end])
	}
	errs := make([]error, len(batches))
	start := time.Now()
	parallel.Workers(runtime.GOMAXPROCS(0), len(batches), func(worker, i int) {
		for j := 0; j < len(batches[i]) && errs[i] == nil; j++ {
			errs[i] = job(worker, &batches[i][j])
		}
	})
	elapsed := time.Since(start)
	check(errors.Join(errs...))
	return elapsed
}

func extract(l *lab) []report.Row {
	files := slices.Collect(l.mediaPlan().Files(0))
	buffers, hashers := make([][64 << 10]byte, runtime.GOMAXPROCS(0)), make([]*blake3.Hasher, runtime.GOMAXPROCS(0))
	for i := range hashers {
		hashers[i] = blake3.New()
	}
	decode := func(worker int, file *pack.File) (err error) {
		for i := 0; i < len(file.Blocks) && err == nil; i++ {
			err = oodle.Decompress(buffers[worker][:len(file.Blocks[i].Data)], file.Blocks[i].Compressed)
		}
		return err
	}
	hash := func(worker int, file *pack.File) (err error) {
		hashers[worker].Reset()
		for i := 0; i < len(file.Blocks) && err == nil; i++ {
			_, err = hashers[worker].Write(file.Blocks[i].Data)
		}
		hashers[worker].Sum(buffers[worker][:0])
		return err
	}
	var whole, decoding, hashing, writing timing
	l.interleave(9,
		l.extracting(&whole, l.mediaGame(), corpus.Packages, corpus.Movies),
		func() { decoding.add(onAllCores(files, decode)) },
		func() { hashing.add(onAllCores(files, hash)) },
		l.writing(&writing, func(dest string) time.Duration {
			return onAllCores(files, func(_ int, file *pack.File) error { return writePlainly(filepath.Join(dest, file.Path), file.Blocks) })
		}))
	l.note(fmt.Sprintf("Parts of extract: decoding %v, hashing %v, writing %v", decoding, hashing, writing))
	parts := timing{decoding.best + hashing.best + writing.best}
	return []report.Row{compare("`extract`, 1.3 GB in 20,004 files", whole, "decoding + hashing + writing", parts, report.Within(1.25))}
}

func writePlainly(path string, blocks []pack.Block) error {
	file, err := os.Create(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			file, err = os.Create(path)
		}
	}
	if err != nil {
		return err
	}
	for i := 0; i < len(blocks) && err == nil; i++ {
		_, err = file.Write(blocks[i].Data)
	}
	return errors.Join(err, file.Close())
}

// legacy compresses neither side: with no decoding to hide behind, converting
// shows at its dearest.
func legacy(l *lab) []report.Row {
	zen := l.built("zen", corpus.Game{Material: l.material, From: l.material.Typical, Containers: 1, Plain: true}.Write)
	ready := l.built("pairs", func(dir string) error {
		pairs := l.scratch("files")
		defer os.RemoveAll(pairs)
		timed(l.uefs("extract", "--legacy", noJSON, zen, pairs, corpus.Packages))
		return pack.Pak{}.WriteSeq(filepath.Join(dir, "pakchunk0.pak"), func(yield func(pack.File) bool) {
			for file := range (corpus.Game{Material: l.material, From: l.material.Typical}).Files(0) {
				for _, path := range []string{file.Path, file.Path[:len(file.Path)-len("uasset")] + "uexp"} {
					if !yield(pack.File{Path: path, Data: must(os.ReadFile(filepath.Join(pairs, path)))}) {
						return
					}
				}
			}
		})
	})
	var converting, copying timing
	l.interleave(9, l.extracting(&converting, zen, "--legacy", corpus.Packages), l.extracting(&copying, ready, corpus.Packages))
	return []report.Row{compare("`extract --legacy`, 20,000 packages", converting, "the pairs from a pak", copying, report.Within(1.3))}
}
