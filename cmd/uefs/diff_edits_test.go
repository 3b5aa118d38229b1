//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

// A loot is a row. encoding/json gives the text that diff should print for it.
type loot struct {
	name  string
	Price int32
	Title string
	Stats lootStats
	Sizes []int32
	Drops []lootStats
	Stock map[string]int32
}

type lootStats struct {
	Level int32
	Label string
	Rare  bool
}

func (s lootStats) value() assets.Struct {
	return assets.Struct{Type: "Stats", Fields: assets.Fields{
		{Name: "Level", Value: assets.Int(s.Level)}, {Name: "Label", Value: assets.Str(s.Label)}, {Name: "Rare", Value: assets.Bool(s.Rare)},
	}}
}

func (l loot) row() assets.Row {
	sizes, drops := assets.ArrayOf[assets.Int](), assets.Array{Of: lootStats{}.value()}
	stock := assets.Map{Keys: assets.ArrayOf[assets.Name](), Values: assets.ArrayOf[assets.Int]()}
	for _, size := range l.Sizes {
		sizes.Items = append(sizes.Items, assets.Int(size))
	}
	for _, drop := range l.Drops {
		drops.Items = append(drops.Items, drop.value())
	}
	for _, shop := range slices.Sorted(maps.Keys(l.Stock)) {
		stock.Keys.Items, stock.Values.Items = append(stock.Keys.Items, assets.Name(shop)), append(stock.Values.Items, assets.Int(l.Stock[shop]))
	}
	return assets.Row{Name: l.name, Fields: assets.Fields{
		{Name: "Price", Value: assets.Int(l.Price)}, {Name: "Title", Value: assets.Str(l.Title)}, {Name: "Stats", Value: l.Stats.value()},
		{Name: "Sizes", Value: sizes}, {Name: "Drops", Value: drops}, {Name: "Stock", Value: stock},
	}}
}

// A patcher makes tables and edits them, noting the lines that diff owes. No
// value comes twice, so that only one report is right.
type patcher struct {
	*rand.Rand
	last int32
	owed []string
}

func (p *patcher) number() int32 {
	p.last++
	return p.last * int32(1-2*p.IntN(2))
}

func (p *patcher) text() string {
	return fmt.Sprint([]string{"plain", `a "quote", a \`, "größer", "剣\n", "}],"}[p.IntN(5)], p.number())
}

func (p *patcher) word() string {
	p.last++
	return fmt.Sprintf("%c%d", 'A'+p.IntN(26), p.last)
}

func (p *patcher) stats() lootStats { return lootStats{p.number(), p.text(), p.IntN(2) == 0} }

func (p *patcher) loot() loot {
	l := loot{p.word(), p.number(), p.text(), p.stats(), []int32{}, []lootStats{}, map[string]int32{}}
	for range p.IntN(7) {
		l.Sizes = append(l.Sizes, p.number())
	}
	for range p.IntN(5) {
		l.Drops = append(l.Drops, p.stats())
	}
	for range p.IntN(4) {
		l.Stock[p.word()] = p.number()
	}
	return l
}

func compactJSON[T any](value T) string {
	text, _ := json.Marshal(value) // these types cannot fail
	return string(text)
}

func (p *patcher) sometimes() bool { return p.IntN(8) == 0 }

func (p *patcher) owe(format string, args ...any) {
	p.owed = append(p.owed, "  "+fmt.Sprintf(format, args...))
}

func replaceCell[T any](p *patcher, path string, cell *T, value T) {
	p.owe("%s: %s -> %s", path, compactJSON(*cell), compactJSON(value))
	*cell = value
}

func (p *patcher) editStats(path string, s *lootStats) {
	switch p.IntN(3) {
	case 0:
		replaceCell(p, path+".Level", &s.Level, p.number())
	case 1:
		replaceCell(p, path+".Label", &s.Label, p.text())
	default:
		replaceCell(p, path+".Rare", &s.Rare, !s.Rare)
	}
}

// editList leaves two elements as they are after each edit, since a removal next to
// an insertion is as well a replacement.
func editList[T any](p *patcher, path string, old []T, fresh func() T, edit func(path string, element *T)) []T {
	edited := []T{}
	for i := 0; i <= len(old); i++ {
		at := fmt.Sprintf("%s[%d]", path, len(edited))
		switch choice := p.IntN(30); {
		case choice == 0:
			edited = append(edited, fresh())
			p.owe("+ %s: %s", at, compactJSON(edited[len(edited)-1]))
			edited = append(edited, old[i:min(i+2, len(old))]...)
			i++
		case i == len(old):
		case choice == 1:
			p.owe("- %s[%d]: %s", path, i, compactJSON(old[i]))
			edited = append(edited, old[i+1:min(i+3, len(old))]...)
			i += 2
		case choice == 2:
			edited = append(edited, old[i:min(i+3, len(old))]...)
			edit(at, &edited[len(edited)-min(3, len(old)-i)])
			i += 2
		default:
			edited = append(edited, old[i])
		}
	}
	return edited
}

func (p *patcher) editRow(l loot) loot {
	if p.sometimes() {
		replaceCell(p, l.name+".Price", &l.Price, p.number())
	}
	if p.sometimes() {
		replaceCell(p, l.name+".Title", &l.Title, p.text())
	}
	if p.sometimes() {
		p.editStats(l.name+".Stats", &l.Stats)
	}
	l.Sizes = editList(p, l.name+".Sizes", l.Sizes, p.number, func(path string, size *int32) { replaceCell(p, path, size, p.number()) })
	l.Drops = editList(p, l.name+".Drops", l.Drops, p.stats, p.editStats)
	l.Stock = maps.Clone(l.Stock)
	for _, shop := range slices.Sorted(maps.Keys(l.Stock)) {
		if count := l.Stock[shop]; p.sometimes() {
			p.owe("- %s.Stock.%s: %d", l.name, shop, count)
			delete(l.Stock, shop)
		} else if p.sometimes() {
			replaceCell(p, l.name+".Stock."+shop, &count, p.number())
			l.Stock[shop] = count
		}
	}
	if p.sometimes() {
		shop := p.word()
		l.Stock[shop] = p.number()
		p.owe("+ %s.Stock.%s: %d", l.name, shop, l.Stock[shop])
	}
	return l
}

// table returns a table before and after its edits, with the lines for them.
func (p *patcher) table(name string) (before, after assets.Package, lines []string) {
	var old, edited []assets.Row
	p.owed = nil
	for i := range 1 + p.IntN(12) {
		switch l := p.loot(); {
		case i > 0 && p.sometimes():
			p.owe("+ %s: %s", l.name, compactJSON(l))
			edited = append(edited, l.row())
		case i > 0 && p.sometimes():
			p.owe("- %s: %s", l.name, compactJSON(l))
			old = append(old, l.row())
		default:
			old, edited = append(old, l.row()), append(edited, p.editRow(l).row())
		}
	}
	return assets.DataTable(name, "Loot", old), assets.DataTable(name, "Loot", edited), slices.Sorted(slices.Values(p.owed))
}

// linesByFile sorts each file's lines, and files them under its heading.
func linesByFile(lines []string) map[string][]string {
	byFile, heading := map[string][]string{}, ""
	for _, line := range lines {
		if !strings.HasPrefix(line, " ") {
			heading, byFile[line] = line, nil
			continue
		}
		byFile[heading] = append(byFile[heading], line)
		slices.Sort(byFile[heading])
	}
	return byFile
}

func TestDiffReportsRandomEditsExactly(t *testing.T) {
	for seed, format := range []assets.Format{legacy427, zen427, unversioned503, {Release: 505}} {
		t.Run(format.String(), func(t *testing.T) {
			u, p := newUser(t), &patcher{Rand: rand.New(rand.NewPCG(8, uint64(seed)))}
			var old, edited []assets.Package
			want := map[string][]string{}
			for i := range 50 {
				before, after, lines := p.table(fmt.Sprint("/Game/Table", i))
				if old, edited = append(old, before), append(edited, after); lines != nil {
					want["changed: "+after.Path("G")+".json"] = lines
				}
			}
			u.cookBuild("old", format, old...)
			u.cookBuild("new", format, edited...)
			run := func(args ...string) result {
				if format.Unversioned {
					args = append(args, "--usmap=old.usmap")
				}
				return u.uefs(args...)
			}
			equal(t, "from the old build", linesByFile(run("diff", "old", "new").exits(diffDifferent).lines()), want)
			run("extract", "old", "saved", "*.json").exits(0)
			equal(t, "from its saved tables", linesByFile(run("diff", "saved", "new").exits(diffDifferent).lines()), want)
		})
	}
}
