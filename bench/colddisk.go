package main

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

// A diskUse is what one listing cost a disk that held none of the game in its cache.
type diskUse struct {
	timing
	bytes int64
	seeks int
}

// coldDisk lists a game whose packages lie in another order than their paths.
func coldDisk(l *lab) []report.Row {
	if rows := l.cannotMount("Listing from a cold disk"); rows != nil {
		return rows
	}
	const containers, packages = 10, 10 * corpus.PerContainer
	plan := corpus.Game{Material: l.material, From: l.material.Typical, Containers: containers, Scattered: true, BulkEvery: 100}
	game := l.built("scattered", plan.Write)
	var size int64
	makeCold := func() {
		l.forgetCache()
		size = 0
		for _, path := range must(filepath.Glob(filepath.Join(game, "*"))) {
			evict(path)
			size += must(os.Stat(path)).Size()
		}
	}
	var find, long diskUse
	listMount := func(m mount) time.Duration { return l.listed(l.command("find", m.dir), packages) }
	const incomplete = 3 // the exit status, as the copies of sounds have no .ubulk
	longListing := []string{"ls", "-l", "--media", game, corpus.Packages}
	l.interleave(2, func() {
		makeCold()
		l.uefsMount(game)(func(m mount) {
			find.add(m.took + listMount(m))
			find.bytes = diskBytesOf(m.pid())
		})
	}, func() {
		makeCold()
		c := l.uefs(longListing...)
		long.add(l.listedExit(c, packages, incomplete))
		long.bytes = diskBytesOfEnded(c.ProcessState)
	})
	lacking := l.lacks("strace", "-V")
	if lacking == "" {
		l.firstMount(game)(func(m mount) { find.seeks = l.seeksDuring(m.pid(), func() { listMount(m) }) })
		l.forgetCache()
		timedExit(l.command("strace", slices.Concat(l.straceFlags(), []string{"--seccomp-bpf", l.program}, longListing)...), incomplete)
		long.seeks = l.seeksInTrace()
	}
	l.note("The cold disk's containers: " + megabytes(size))
	needed := headerBytes(plan)
	rows := func(work string, use diskUse) []report.Row {
		return []report.Row{
			{Work: work, Ours: use.String()},
			{
				Work: "Its reads from the disk", Ours: megabytes(use.bytes), Against: "the blocks with headers", Theirs: megabytes(needed),
				Value: float64(use.bytes) / float64(needed), Target: report.Within(1.1),
			},
			unless(lacking, report.Row{Work: "Its seeks", Ours: strconv.Itoa(use.seeks), Against: "its packages", Theirs: strconv.Itoa(packages)}),
		}
	}
	return append(rows("First `find` from a cold disk, 200,000 packages", find), rows("First `ls -l --media` from a cold disk", long)...)
}

// headerBytes totals the first block of each package, as stored.
func headerBytes(plan corpus.Game) (total int64) {
	for container := range plan.Containers {
		for file := range plan.Files(container) {
			if strings.HasSuffix(file.Path, ".uasset") {
				total += int64(len(file.Blocks[0].Compressed))
			}
		}
	}
	return total
}

func (l *lab) straceFlags() []string {
	return []string{"-f", "-y", "-s0", "-e", "trace=pread64,fadvise64", "-e", "signal=none", "-o", l.scratch("trace")}
}

// seeksDuring traces a running process for the time that work takes.
func (l *lab) seeksDuring(pid int, work func()) int {
	strace := l.command("strace", append(l.straceFlags(), "-p", strconv.Itoa(pid))...)
	said := must(strace.StderrPipe())
	check(strace.Start())
	must(said.Read(make([]byte, 1))) // that it has attached
	work()
	check(strace.Process.Signal(os.Interrupt))
	_, _ = io.Copy(io.Discard, said)
	_ = strace.Wait() // it ends by the signal
	return l.seeksInTrace()
}

var (
	readStart = regexp.MustCompile(`^(\d+) +pread64\(\d+<([^>]*)>`)
	readEnd   = regexp.MustCompile(`^(\d+) .*, (\d+), (\d+)\) += `)
	prefetch  = regexp.MustCompile(`^\d+ +fadvise64\(\d+<([^>]*)>, (\d+), (\d+), POSIX_FADV_WILLNEED`)
)

func (l *lab) seeksInTrace() int {
	disk := seekCounter{position: map[string]int64{}, cached: map[filePage]bool{}}
	fileOf := map[string]string{} // by thread, as strace may split a call over two lines
	number := func(text string) int64 { return must(strconv.ParseInt(text, 10, 64)) }
	for line := range strings.Lines(string(must(os.ReadFile(l.scratch("trace"))))) {
		if match := prefetch.FindStringSubmatch(line); match != nil {
			disk.read(match[1], number(match[2]), number(match[3]))
		}
		if match := readStart.FindStringSubmatch(line); match != nil {
			fileOf[match[1]] = match[2]
		}
		if match := readEnd.FindStringSubmatch(line); match != nil {
			disk.read(fileOf[match[1]], number(match[3]), number(match[2]))
		}
	}
	return disk.seeks
}

// A seekCounter counts the reads that go back by more than a disk's cache would hide.
// A skip forward is no seek: it costs at most what reading on would.
type seekCounter struct {
	seeks    int
	position map[string]int64
	// cached has the pages that have been asked for, which the disk is spared from then on.
	cached map[filePage]bool
}

type filePage struct {
	file   string
	number int64
}

func (c *seekCounter) read(file string, offset, size int64) {
	const pageSize, hidden = 4 << 10, 1 << 20
	for at := offset &^ (pageSize - 1); at < offset+size; at += pageSize {
		page := filePage{file, at / pageSize}
		if c.cached[page] {
			continue
		}
		c.cached[page] = true
		if last, met := c.position[file]; !met || at < last-hidden {
			c.seeks++
		}
		c.position[file] = at
	}
}
