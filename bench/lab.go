package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

// A lab is the folder, the material and the peers that suites work with.
type lab struct {
	settings
	ctx      context.Context
	root     string
	material *corpus.Material
	// cache is the index cache of every uefs that the lab runs.
	cache string
	notes []string
}

// A failure ends a suite. It travels as a panic, much as testing.T.Fatal does,
// so that a suite reads as its method and deferred unmounts still happen.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (l *lab) try(s suite) (rows []report.Row, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			f, expected := fault.(failure)
			if !expected {
				panic(fault)
			}
			rows, err = []report.Row{{Work: s.name, Unmeasured: "it failed"}}, f.error
		}
	}()
	return s.run(l), nil
}

// tryEach runs a suite on the earlier program, if there is one, and then on this one.
func (l *lab) tryEach(s suite) ([]report.Row, error) {
	if l.before == "" {
		return l.try(s)
	}
	earlier := *l
	earlier.program = l.before
	before, beforeErr := earlier.try(s)
	for i := range before {
		before[i].Work += " (before)"
	}
	after, err := l.try(s)
	return append(before, after...), errors.Join(beforeErr, err)
}

func newLab(ctx context.Context, s settings) (l *lab, err error) {
	l = &lab{settings: s, ctx: ctx}
	if l.program, err = filepath.Abs(s.program); err != nil {
		return nil, err
	}
	if l.material, err = corpus.Load(s.fixtures); err != nil {
		return nil, fmt.Errorf("%w; -fixtures names the folder of engine-made files", err)
	}
	if l.dir, err = filepath.Abs(s.dir); err != nil {
		return nil, err
	}
	if l.root = filepath.Join(l.dir, "uefs-bench"); s.keep {
		err = os.MkdirAll(l.root, 0o755)
	} else {
		l.root, err = os.MkdirTemp(l.dir, "uefs-bench-")
	}
	l.cache = filepath.Join(l.root, "scratch", "cache")
	return l, errors.Join(err, os.MkdirAll(l.cache, 0o755))
}

func (l *lab) close() {
	if l.keep {
		l.root = filepath.Join(l.root, "scratch")
	}
	if err := os.RemoveAll(l.root); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
	}
}

// scratch returns a path that is not part of the corpus.
func (l *lab) scratch(name string) string { return filepath.Join(l.root, "scratch", name) }

// built returns the path of a part of the corpus, which write makes if need be.
func (l *lab) built(name string, write func(path string) error) string {
	path := filepath.Join(l.root, name)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		check(write(l.scratch(name)))
		check(os.Rename(l.scratch(name), path))
		// Neither write-back nor our own collector may run during a measurement.
		flushDisks()
		debug.FreeOSMemory()
	}
	return path
}

// mediaPlan has 1 GiB in large files, and 20,000 packages.
func (l *lab) mediaPlan() corpus.Game {
	return corpus.Game{Material: l.material, From: l.material.Typical, Containers: 1, Movies: 4}
}

func (l *lab) mediaGame() string { return l.built("media", l.mediaPlan().Write) }

// tinyGame has packages so small that millions fit on a disk.
func (l *lab) tinyGame(containers, changed int) string {
	plan := corpus.Game{Material: l.material, From: l.material.Tiny, Containers: containers, Changed: changed}
	return l.built(fmt.Sprintf("tiny-%d-%d", containers, changed), plan.Write)
}

func (l *lab) forgetCache() { check(os.RemoveAll(l.cache)) }

func (l *lab) note(line string) {
	if !slices.Contains(l.notes, line) {
		l.notes = append(l.notes, line)
	}
}

// lacks returns why a peer cannot be run, or notes its version and returns "".
func (l *lab) lacks(peer string, versionFlags ...string) string {
	if _, err := exec.LookPath(peer); err != nil {
		l.note("Not found: " + peer)
		return "no " + peer
	}
	output, _ := exec.Command(peer, versionFlags...).CombinedOutput() // squashfuse_ll tells it only with its usage
	version, _, _ := strings.Cut(string(output), "\n")
	version, _, _ = strings.Cut(version, " (")
	l.note("Peer: " + version)
	return ""
}

func (l *lab) describe() []string {
	version, _ := exec.Command(l.program, "version").Output() // a program that does not run has failed every suite
	return append([]string{
		"Program: " + strings.TrimSpace(string(version)),
		fmt.Sprintf("Machine: %d cores, %s", runtime.NumCPU(), describeSystem()),
		"Material: " + l.material.String(),
	}, l.notes...)
}

// uninterrupted returns a lab whose commands ignore an interrupt.
func (l *lab) uninterrupted() *lab {
	steady := *l
	steady.ctx = context.WithoutCancel(l.ctx)
	return &steady
}
