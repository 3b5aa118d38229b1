package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/internal/synth/pack"
)

const diffContainers, diffChanged = 10, 100

func diff(l *lab) []report.Row {
	return []report.Row{
		l.diffRow("`diff`, 200,000 files, 100 changed", l.tinyGame(diffContainers, 0), l.tinyGame(diffContainers, diffChanged)),
		l.diffRow("The same in paks", l.tinyPaks(0), l.tinyPaks(diffChanged)),
	}
}

// tinyPaks is the harder case, as a pak keeps each hash beside its file's data.
func (l *lab) tinyPaks(changed int) string {
	plan := corpus.Game{Material: l.material, From: l.material.Tiny, Containers: diffContainers, Changed: changed}
	return l.built(fmt.Sprint("tiny-paks-", changed), func(dir string) error {
		err := os.MkdirAll(dir, 0o755)
		for i := 0; i < plan.Containers && err == nil; i++ {
			err = pack.Pak{Method: "Oodle", Key: []byte(corpus.Key)}.WriteSeq(filepath.Join(dir, fmt.Sprintf("pakchunk%d.pak", i)), plan.Files(i))
		}
		return err
	})
}

func (l *lab) diffRow(work string, builds ...string) report.Row {
	const different = 1
	var comparing timing
	var listing [2]timing
	list := func(i int) func() {
		return func() { listing[i].add(l.listed(l.uefs("ls", noJSON, builds[i]), diffContainers*corpus.PerContainer)) }
	}
	l.interleave(9, list(0), list(1), func() {
		l.forgetCache()
		took, output := l.captured(l.uefs("diff", builds[0], builds[1]), different)
		if named := bytes.Count(output, []byte(corpus.Packages)); named != diffChanged {
			check(fmt.Errorf("diff names %d files, and %d were changed", named, diffChanged))
		}
		comparing.add(took)
	})
	both := timing{listing[0].best + listing[1].best}
	return compare(work, comparing, "`ls` on both", both, report.Within(3))
}
