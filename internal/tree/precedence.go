package tree

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// clashes records the names of one directory that rank could not decide.
type clashes struct {
	// displaced files lost their name to a folder, or to a twin in their own
	// layer. They get another, so that nothing is hidden.
	displaced []claim
	ties      []tie
}

// A tie is one path in two layers of equal rank, perhaps with different bytes.
type tie struct {
	loser, winner uint16
	name          string
}

func byName(a, b claim) int { return compareFolded(a.name, b.name) }

// chooseWinners leaves one claim for each name, sorted.
func (b *builder) chooseWinners(d *draft) {
	claims := d.children
	slices.SortFunc(claims, func(x, y claim) int {
		if order := byName(x, y); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(x.layer, y.layer), cmp.Compare(x.ref, y.ref))
	})
	winners := claims[:0]
	for start, end := 0, 0; start < len(claims); start = end {
		end++
		for end < len(claims) && byName(claims[start], claims[end]) == 0 {
			end++
		}
		if winner, found := b.winnerOf(claims[start:end], &d.clashes); found {
			winners = append(winners, winner)
		}
	}
	d.children = winners
}

// winnerOf decides one name; rivals are in ascending precedence. The winner
// takes the earliest spelling, so that a patch never renames a file.
func (b *builder) winnerOf(rivals []claim, clashes *clashes) (winner claim, found bool) {
	for _, c := range rivals {
		switch {
		case c.ref == deleteRecord:
			found = found && b.layers[winner.layer].Rank >= b.layers[c.layer].Rank
		case !found:
			winner, found = c, true
		case c.layer == winner.layer:
			if c.ref != winner.ref {
				clashes.displaced = append(clashes.displaced, c)
			}
		default:
			if b.layers[c.layer].Rank == b.layers[winner.layer].Rank && !b.sameBytes(c, winner) {
				clashes.ties = append(clashes.ties, tie{winner.layer, c.layer, winner.name})
			}
			winner.layer, winner.ref = c.layer, c.ref
		}
	}
	return winner, found
}

func (b *builder) sameBytes(x, y claim) bool {
	xDigest, xKnown := digestOf(b.layers[x.layer].Source, int(x.ref))
	yDigest, yKnown := digestOf(b.layers[y.layer].Source, int(y.ref))
	return xKnown && yKnown && xDigest == yDigest
}

func digestOf(source Source, file int) (Digest, bool) {
	if digester, ok := source.(Digester); ok {
		return digester.Digest(file)
	}
	return Digest{}, false
}

// addSubdirs completes a directory with its folders that hold anything, and
// with its displaced files.
func (b *builder) addSubdirs(d *draft) {
	files := len(d.children)
	for _, sub := range d.subdirs {
		below := &b.drafts[sub]
		if len(below.children) == 0 {
			continue
		}
		folder := claim{name: below.name, ref: int32(sub), layer: b.newestLayer(below.children), isDir: true}
		if i, taken := slices.BinarySearchFunc(d.children[:files], folder, byName); taken {
			d.clashes.displaced = append(d.clashes.displaced, d.children[i])
			d.children[i] = folder
		} else {
			d.children = append(d.children, folder)
		}
	}
	if len(d.clashes.displaced) > 0 {
		renameDisplaced(d)
	}
	if len(d.children) > files {
		slices.SortFunc(d.children, byName)
	}
	if onWindows {
		d.clashes.displaced = append(d.clashes.displaced, renameWindowsTwins(d.children)...)
	}
}

func renameDisplaced(d *draft) {
	taken := map[string]bool{}
	for _, c := range d.children {
		taken[Fold(c.name)] = true
	}
	lastMark := map[string]int{}
	for i := range d.clashes.displaced {
		c := &d.clashes.displaced[i]
		// Long names share a mark's shortened stem, so they share its counter.
		wanted, counter := c.name, Fold(withMark(c.name, "~000000000"))
		for taken[Fold(c.name)] {
			lastMark[counter]++
			c.name = withMark(wanted, "~"+strconv.Itoa(lastMark[counter]+1))
		}
		taken[Fold(c.name)] = true
		d.children = append(d.children, *c)
	}
}

// warnings gives one line for each layer with renamed files, and one for each
// pair of layers that tie.
func (b *builder) warnings() []error {
	type tally struct {
		count   int
		example string
	}
	const renamed = 1 << 16
	tallies := map[[2]int]tally{}
	note := func(key [2]int, d *draft, name string) {
		t := tallies[key]
		t.count++
		if t.count == 1 {
			t.example = b.pathOf(d, name)
		}
		tallies[key] = t
	}
	for i := range b.drafts {
		d := &b.drafts[i]
		for _, c := range d.clashes.displaced {
			note([2]int{int(c.layer), renamed}, d, c.name)
		}
		for _, t := range d.clashes.ties {
			note([2]int{int(t.winner), int(t.loser)}, d, t.name)
		}
	}
	var warnings []error
	for _, key := range slices.SortedFunc(maps.Keys(tallies), func(x, y [2]int) int { return slices.Compare(x[:], y[:]) }) {
		name, t := b.layers[key[0]].Name, tallies[key]
		if key[1] == renamed {
			warnings = append(warnings, fmt.Errorf("%s: %d file(s) share a name with a folder or another file, and are shown under a new one, such as %s", name, t.count, t.example))
		} else {
			warnings = append(warnings, fmt.Errorf("%s and %s have the same rank and share %d file(s), such as %s; the first is shown, though the game may choose the other", name, b.layers[key[1]].Name, t.count, t.example))
		}
	}
	return warnings
}
