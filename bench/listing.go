package main

import (
	"os"
	"time"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

const noJSON = "--json-for=none"

func listings(l *lab) []report.Row {
	if rows := l.cannotMount("`find` and `ls -lR`"); rows != nil {
		return rows
	}
	const containers, packages = 10, 10 * corpus.PerContainer
	// Tables fall at random, so nine in ten of the expected number must show.
	const withTables = packages + packages/corpus.TableEvery*9/10
	game := l.built("packages", corpus.Game{Material: l.material, From: l.material.Typical, Containers: containers}.Write)
	list := func(best *timing, mounted mounter, lines int, command ...string) func() {
		return func() {
			mounted(func(m mount) { best.add(l.listed(l.command(command[0], append(command[1:], m.dir)...), lines)) })
		}
	}
	var first, later, bare, long, bareLong timing
	plain, cached := l.uefsMount(game, noJSON), l.uefsMount(game)
	// A cache of its own keeps the first mounts from emptying that of the later ones.
	fresh := *l
	fresh.cache = l.scratch("first-cache")
	list(new(timing), l.firstMount(game), withTables, "ls", "-lR")()
	l.interleave(5,
		list(&first, fresh.firstMount(game), withTables, "find"),
		list(&later, cached, withTables, "find"),
		list(&bare, plain, packages, "find"),
		list(&long, cached, withTables, "ls", "-lR"),
		list(&bareLong, plain, packages, "ls", "-lR"))
	const against = "`--json-for none`"
	return []report.Row{
		compare("First `find`, 200,000 packages", first, against, bare, report.Within(3)),
		compare("`find` on a later mount", later, against, bare, report.Within(1.2)),
		compare("`ls -lR` on a later mount", long, against, bareLong, report.Within(1.2)),
	}
}

func scale(l *lab) []report.Row {
	const work, files = "Mounting 2 million files", 100 * corpus.PerContainer
	if rows := l.cannotMount(work); rows != nil {
		return rows
	}
	large, small := l.firstMount(l.tinyGame(100, 0)), l.firstMount(l.tinyGame(10, 0))
	var mounting, mountingSmall, reading timing
	l.interleave(9,
		func() { small(func(m mount) { mountingSmall.add(m.took) }) },
		func() { large(func(m mount) { mounting.add(m.took) }) },
		func() {
			large(func(m mount) {
				const tableLines = 50
				reading.add(m.took + l.listed(l.command("cat", m.path(corpus.Table)), tableLines))
			})
		})
	var idle, walked, peak int64
	large(func(m mount) {
		time.Sleep(time.Second) // the daemon returns what it needed only while opening
		idle, _ = memoryOf(m.pid())
		l.listed(l.command("find", m.dir), files)
		must(os.ReadFile(m.path(corpus.Table))) // builds the table of package ids
		walked, peak = memoryOf(m.pid())
	})
	perFile := func(work string, bytes int64) report.Row {
		return report.Row{Work: work, Ours: megabytes(bytes), Value: float64(bytes) / files, Target: report.Under(120, "B")}
	}
	return []report.Row{
		compare(work, mounting, "200,000 files", mountingSmall, report.Within(12)),
		perFile("Memory for each file, once mounted", idle),
		perFile("Memory for each file, after a full `find`", walked),
		{Work: "Peak memory of that mount", Ours: megabytes(peak)},
		compare("Mounting them and reading one table", reading, "mounting alone", mounting, report.Within(1.2)),
	}
}

// oneContainer measures memory as soon as the mount command has returned.
func oneContainer(l *lab) []report.Row {
	const work, files = "Memory for each file just after mounting, a million in one container", 50 * corpus.PerContainer
	if rows := l.cannotMount(work); rows != nil {
		return rows
	}
	game := l.built("joined", corpus.Game{Material: l.material, From: l.material.Tiny, Containers: 50, Joined: true}.Write)
	var most int64
	l.interleave(3, func() {
		l.firstMount(game)(func(m mount) {
			resident, _ := memoryOf(m.pid())
			most = max(most, resident)
		})
	})
	return []report.Row{{Work: work, Ours: megabytes(most), Value: float64(most) / files, Target: report.Under(120, "B")}}
}
