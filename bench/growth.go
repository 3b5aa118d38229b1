package main

import (
	"fmt"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

// growth checks that work which shares one large input stays linear.
func growth(l *lab) []report.Row {
	const tables, texts, exports = 500, 20_000, 12_000
	// A size in the listing is that of the finished JSON, so every file is converted.
	listing := func(best *timing, game string, lines int, flags ...string) func() {
		return func() {
			best.add(l.listed(l.uefs(append([]string{"ls", "-l", "--no-cache", game}, flags...)...), lines))
		}
	}
	sharing := func(best *timing, scale int) func() {
		game := l.built(fmt.Sprint("texts-", scale), func(dir string) error { return corpus.WriteSharedTexts(dir, scale*tables, scale*texts) })
		return listing(best, game, scale*tables, "DT_*.json")
	}
	level := func(best *timing, scale int) func() {
		game := l.built(fmt.Sprint("level-", scale), func(dir string) error { return corpus.WriteLevel(dir, scale*exports) })
		return listing(best, game, 2*scale*exports, "--exports")
	}
	var fewTables, manyTables, fewExports, manyExports timing
	l.interleave(3, sharing(&fewTables, 1), sharing(&manyTables, 10), level(&fewExports, 1), level(&manyExports, 10))
	return []report.Row{
		compare("5,000 tables over a StringTable of 200,000", manyTables, "500 over one of 20,000", fewTables, report.Within(12)),
		compare("`ls -l --exports` on 120,000 exports", manyExports, "12,000 exports", fewExports, report.Within(12)),
	}
}
