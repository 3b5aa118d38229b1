package main

import (
	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
)

func finding(l *lab) []report.Row {
	const containers, packages = 10, 10 * corpus.PerContainer
	game := l.built("linked", func(dir string) error { return corpus.WriteLinked(dir, containers) })
	const users, textures = packages / corpus.HubEvery, packages / corpus.TextureEvery
	var bare, hard, first, later, byClass timing
	// A cache of its own keeps the first runs from emptying that of the later ones.
	fresh := *l
	fresh.cache = l.scratch("first-cache")
	refs := func(l *lab, best *timing) func() {
		return func() { best.add(l.listed(l.uefs("refs", game, corpus.Hub), 2*users)) }
	}
	listClass := func(best *timing) func() {
		return func() { best.add(l.listed(l.uefs("ls", "--class=Texture", game), textures)) }
	}
	refs(l, new(timing))()
	listClass(new(timing))()
	l.interleave(7,
		func() { bare.add(l.listed(l.uefs("ls", noJSON, game), packages)) },
		func() { hard.add(l.listed(l.uefs("refs", "--hard", "--no-cache", game, corpus.Hub), users)) },
		refs(l, &later),
		listClass(&byClass))
	l.interleave(2, func() {
		fresh.forgetCache()
		refs(&fresh, &first)()
	})
	const against = "`ls --json-for none`"
	return []report.Row{
		compare("`refs --hard`, 200,000 packages, no cache", hard, against, bare, report.Within(2)),
		compare("`refs`, once cached", later, against, bare, report.Within(2)),
		compare("`ls --class`, once cached", byClass, against, bare, report.Within(2)),
		{Work: "The first `refs`, which reads every package", Ours: first.String()},
	}
}
