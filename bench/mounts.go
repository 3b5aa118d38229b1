package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/fsnode"
)

// A mounter mounts something afresh, so that the kernel has cached none of it,
// for the time that use takes.
type mounter func(use func(mount))

type mount struct {
	dir  string
	took time.Duration
}

func (m mount) path(name string) string { return filepath.Join(m.dir, name) }

// pid returns the process of a uefs mount.
func (m mount) pid() int {
	var status struct{ PID int }
	check(json.Unmarshal(must(os.ReadFile(m.path(".uefs/status.json"))), &status))
	return status.PID
}

// cannotMount returns rows in place of a suite's on a system with no FUSE.
func (l *lab) cannotMount(work string) []report.Row {
	err := fsnode.Available()
	if err == nil && onLinux {
		return nil
	}
	if err != nil {
		l.note("Cannot mount: " + err.Error())
	}
	return []report.Row{{Work: work, Unmeasured: needsLinux + " with FUSE"}}
}

func (l *lab) mountPoint() string {
	check(os.MkdirAll(l.scratch("mount"), 0o755))
	return l.scratch("mount")
}

func (l *lab) uefsMount(game string, flags ...string) mounter {
	return func(use func(mount)) {
		dir := l.mountPoint()
		// These two run to their end even on an interrupt, or a mount would stay.
		steady := l.uninterrupted()
		took := timed(steady.uefs(append([]string{"mount", game, dir}, flags...)...))
		defer timed(steady.uefs("unmount", dir))
		use(mount{dir, took})
	}
}

// firstMount is uefsMount with an empty index cache.
func (l *lab) firstMount(game string) mounter {
	return func(use func(mount)) {
		l.forgetCache()
		l.uefsMount(game)(use)
	}
}

// squashMounts returns squashfuse_ll on the packages and the first large file
// of the media game, or why it cannot. It is offered with its own read-ahead
// and with that of uefs, and the better of the two stands.
func (l *lab) squashMounts() (mounters []mounter, lacking string) {
	for _, lacking := range []string{l.lacks("squashfuse_ll"), l.lacks("mksquashfs", "-version")} {
		if lacking != "" {
			return nil, lacking
		}
	}
	image := l.built("media.squashfs", func(path string) error {
		files := l.scratch("files")
		timed(l.uefs("extract", l.mediaGame(), files, corpus.Packages, corpus.Movie(0)))
		timed(l.command("mksquashfs", files, path, "-comp", "zstd", "-b", "64K", "-no-duplicates", "-no-xattrs", "-noappend"))
		return os.RemoveAll(files)
	})
	for _, widen := range []bool{false, true} {
		mounters = append(mounters, func(use func(mount)) {
			dir := l.mountPoint()
			took := timed(l.uninterrupted().command("squashfuse_ll", image, dir))
			defer func() { must(fsnode.Unmount(dir)) }()
			if widen {
				l.widenReadAhead(dir)
			}
			use(mount{dir, took})
		})
	}
	return mounters, ""
}

// widenReadAhead does for a peer what uefs does for itself, which takes root.
func (l *lab) widenReadAhead(dir string) {
	const kibibytes = "1024"
	if err := os.WriteFile(fmt.Sprintf("/sys/class/bdi/%s/read_ahead_kb", deviceOf(dir)), []byte(kibibytes), 0); err != nil {
		l.note("Read-ahead: the kernel's default, for uefs and its peers")
	} else {
		l.note("Read-ahead: " + kibibytes + " KiB, for uefs and its peers")
	}
}
