package main

import (
	"bytes"
	"fmt"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

func diff(l *lab) []report.Row {
	const containers, changed, different = 10, 100, 1
	builds := []string{l.tinyGame(containers, 0), l.tinyGame(containers, changed)}
	var comparing timing
	var listing [2]timing
	list := func(i int) func() {
		return func() { listing[i].add(l.listed(l.uefs("ls", noJSON, builds[i]), containers*corpus.PerContainer)) }
	}
	l.interleave(9, list(0), list(1), func() {
		l.forgetCache()
		took, output := l.captured(l.uefs("diff", builds[0], builds[1]), different)
		if named := bytes.Count(output, []byte(corpus.Packages)); named < changed {
			check(fmt.Errorf("diff names %d files, and %d were changed", named, changed))
		}
		comparing.add(took)
	})
	both := timing{listing[0].best + listing[1].best}
	return []report.Row{compare("`diff`, 200,000 files, 100 changed", comparing, "`ls` on both", both, report.Within(3))}
}
