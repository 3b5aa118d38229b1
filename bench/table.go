package main

import (
	"fmt"
	"os"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

func longTable(l *lab) []report.Row {
	const rows = 100_000
	conversion := func(rows int) []string {
		game := l.built(fmt.Sprint("table-", rows), func(dir string) error { return corpus.WriteTable(dir, rows) })
		return []string{"cat", "--no-cache", game, corpus.LongTable}
	}
	long, longer := conversion(rows), conversion(10*rows)
	_, text := l.captured(l.uefs(long...), 0)
	check(os.WriteFile(l.scratch("table.json"), text, 0o644))

	var converting, convertingMore, reprinting timing
	contenders := []func(){
		func() { converting.add(timed(l.uefs(long...))) },
		func() { convertingMore.add(timed(l.uefs(longer...))) },
	}
	lacking := l.lacks("jq", "--version")
	if lacking == "" {
		contenders = append(contenders, func() { reprinting.add(timed(l.command("jq", ".", l.scratch("table.json")))) })
	}
	l.interleave(5, contenders...)

	peak := l.peak(long...)
	memory := memoryRow("Its peak memory", peak, 0)
	memory.Against, memory.Theirs = "the JSON's size", megabytes(int64(len(text)))
	memory.Value, memory.Target = float64(peak)/float64(len(text)), report.Within(3)
	return []report.Row{
		unless(lacking, compare("A table of 100,000 rows to JSON", converting, "`jq .`", reprinting, report.Within(1))),
		memory,
		compare("A table of 1 million rows", convertingMore, "100,000 rows", converting, report.Within(12)),
	}
}
