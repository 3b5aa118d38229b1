package main

import (
	"os"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

// libfuseGrep measures the front end for Windows as nearly as Linux can: built for
// libfuse, which calls it as WinFsp does.
func libfuseGrep(l *lab) []report.Row {
	const work = "Cold `grep -r`, Windows front end on libfuse"
	if rows := l.cannotMount(work); rows != nil {
		return rows
	}
	withLibfuse := *l
	withLibfuse.program = l.scratch("uefs-libfuse")
	build := l.command("go", "build", "-tags", "libfuse", "-o", withLibfuse.program, "github.com/uefs/uefs/cmd/uefs")
	// The lab's own XDG_CACHE_HOME would make Go compile everything again.
	build.Env = append(os.Environ(), "CGO_ENABLED=1")
	if build.Run() != nil {
		return []report.Row{{Work: work, Unmeasured: "needs gcc and libfuse-dev"}}
	}
	search := func(best *timing, mounted mounter) func() {
		return func() { mounted(func(m mount) { best.add(l.searchAll(m.path(corpus.Packages))) }) }
	}
	var libfuse, fsnode timing
	game := l.mediaGame()
	l.interleave(5, search(&libfuse, withLibfuse.firstMount(game)), search(&fsnode, l.firstMount(game)))
	return []report.Row{compare(work, libfuse, "fsnode", fsnode, report.Within(2))}
}
