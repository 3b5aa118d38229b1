package main

import (
	"bytes"
	"fmt"
	"os"
	"time"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

const squash = "squashfuse_ll, zstd"

func coldCat(l *lab) []report.Row {
	const work = "Cold `cat`, 256 MiB"
	if rows := l.cannotMount(work); rows != nil {
		return rows
	}
	movie, data := corpus.Movie(0), make([]byte, 0, corpus.MovieSize)
	for file := range l.mediaPlan().Files(0) {
		for i := 0; file.Path == movie && i < len(file.Blocks); i++ {
			data = append(data, file.Blocks[i].Data...)
		}
	}
	cat := func(best *timing, mounted mounter, name string) func() {
		mounted(func(m mount) {
			if !bytes.Equal(must(os.ReadFile(m.path(name))), data) {
				check(fmt.Errorf("%s: the mount serves other bytes than were packed", name))
			}
		})
		return func() { mounted(func(m mount) { best.add(timed(l.command("cat", m.path(name)))) }) }
	}
	var ours, memory, squashed timing
	contenders := []func(){cat(&ours, l.firstMount(l.mediaGame()), movie), cat(&memory, l.ceiling("movie", data), "movie")}
	peers, lacking := l.squashMounts()
	for _, peer := range peers {
		contenders = append(contenders, cat(&squashed, peer, movie))
	}
	l.interleave(15, contenders...)
	row := func(against string, theirs timing, times float64) report.Row {
		row := compare(work, ours, against, theirs, report.Faster(times))
		if row.Ours = ours.speed(corpus.MovieSize); theirs.best > 0 {
			row.Theirs = theirs.speed(corpus.MovieSize)
		}
		return row
	}
	return []report.Row{row("FUSE from memory", memory, 0.75), unless(lacking, row(squash, squashed, 1.1))}
}

// searchAll looks for what is not there, so that grep reads every byte.
func (l *lab) searchAll(dir string) time.Duration {
	const noMatch = 1
	return timedExit(l.command("grep", "-r", "NoSuchTextInAnyAsset", dir), noMatch)
}

func grep(l *lab) []report.Row {
	if rows := l.cannotMount("`grep -r`"); rows != nil {
		return rows
	}
	search := func(cold, warm *timing, mounted mounter) func() {
		return func() {
			mounted(func(m mount) {
				cold.add(l.searchAll(m.path(corpus.Packages)))
				warm.add(l.searchAll(m.path(corpus.Packages)))
			})
		}
	}
	extracted := l.built("media-files", func(dir string) error {
		timed(l.uefs("extract", l.mediaGame(), dir, corpus.Packages))
		flushDisks()
		return nil
	})
	var cold, warm, peerCold, peerWarm, plain timing
	contenders := []func(){search(&cold, &warm, l.firstMount(l.mediaGame())), func() { plain.add(l.searchAll(extracted)) }}
	peers, lacking := l.squashMounts()
	for _, peer := range peers {
		contenders = append(contenders, search(&peerCold, &peerWarm, peer))
	}
	l.interleave(5, contenders...)
	return []report.Row{
		unless(lacking, compare("Cold `grep -r`, 20,000 packages", cold, squash, peerCold, report.Faster(1.6))),
		unless(lacking, compare("Warm `grep -r`", warm, squash, peerWarm, report.Faster(3))),
		compare("Warm `grep -r`", warm, "the same files, extracted", plain, report.NoTarget),
	}
}

func daemonMemory(l *lab) []report.Row {
	const work = "Daemon's peak while `grep -r` reads 1.3 GB"
	if rows := l.cannotMount(work); rows != nil {
		return rows
	}
	var peak int64
	l.firstMount(l.mediaGame())(func(m mount) {
		l.searchAll(m.dir)
		_, peak = memoryOf(m.pid())
	})
	return []report.Row{memoryRow(work, peak, 300)}
}
