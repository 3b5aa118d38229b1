package property

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
)

// The sides of an entry. That of a set or an array has only an item.
const (
	keySide = iota
	itemSide
)

// A reading is a shape for the keys and one for the items, with the evidence for them.
type reading struct {
	kind  schema.Kind
	sides [2]evidence
	// penalty is the cost that all its forms share.
	penalty cost
	// seen holds the entries counted so far. One that is repeated is no new evidence.
	seen map[string]struct{}
}

// Evidence is the cost of all the values of one side, in each form of its shape.
type evidence struct {
	shape *shape
	costs []cost
	size  int
}

// A sample is one side of one entry: its bytes, and its cost if the shape has no fixed size.
type sample struct {
	data []byte
	cost cost
}

type entry [2]sample

// weigh reports whether a reading fits the bytes left exactly, and if so adds their evidence.
func (d *decoder) weigh(r *reading) bool {
	start, base := d.mark(), len(d.entries)
	d.sampleContainer(r)
	fits := d.ok() && d.Len() == 0
	d.rewind(&start)
	if fits {
		d.spend(r.add(d.entries[base:]))
	}
	d.entries = d.entries[:base]
	return fits
}

func (d *decoder) sampleContainer(r *reading) {
	switch {
	case r.kind == schema.Set:
		d.sampleEntries(r, itemSide)
	case r.kind == schema.Map && bytes.HasPrefix(d.Rest(), replacesDefault):
		d.Skip(len(replacesDefault))
	case r.kind == schema.Map:
		d.sampleEntries(r, keySide)
	}
	if r.kind == schema.Map {
		d.sampleEntries(r, keySide, itemSide)
	} else {
		d.sampleEntries(r, itemSide)
	}
}

// maxSamples bounds the entries of one container that count as evidence, and
// maxSeen those of a site that are checked for repeats.
const (
	maxSamples = 1024
	maxSeen    = 4096
)

// sampleEntries reads a count, and then that many entries with the given sides.
func (d *decoder) sampleEntries(r *reading, sides ...int) {
	for i, count := 0, d.Count(1); i < count && d.ok(); i++ {
		var e entry
		for _, side := range sides {
			e[side] = d.sample(r.sides[side].shape)
		}
		if i < maxSamples {
			d.entries = append(d.entries, e)
		}
	}
}

func (d *decoder) sample(s *shape) sample {
	if s.size > 0 {
		d.spend(1)
		return sample{data: d.Bytes(s.size)}
	}
	rest, at := d.Rest(), len(d.tape)
	d.element(s.forms[0].t)
	var found sample
	if s.judge != nil && d.ok() {
		found.cost = s.judge(d.tape[at:])
		found.data = rest[:min(len(rest)-d.Len(), longestSample)]
	}
	if found.cost >= impossible {
		d.Fail(errBadValue)
	}
	d.tape = d.tape[:at]
	return found
}

// longestSample is enough of a value to tell it from a repeat.
const longestSample = 64

// add counts the entries of one container, and returns the memory that this took.
func (r *reading) add(entries []entry) (spent int) {
	if r.seen == nil {
		r.seen = map[string]struct{}{}
	}
	if r.kind == schema.Map && r.sides[keySide].shape.size > 0 && repeatsKey(entries) {
		r.penalty += repeatedKeyCost
	}
	var buffer [2 * longestSample]byte
	for _, e := range entries {
		id := append(append(buffer[:0], e[keySide].data...), e[itemSide].data...)
		if _, repeated := r.seen[string(id)]; repeated {
			continue
		}
		if len(r.seen) < maxSeen {
			r.seen[string(id)] = struct{}{}
			spent += nodeCost + len(id)
		}
		r.sides[keySide].add(e[keySide])
		r.sides[itemSide].add(e[itemSide])
	}
	return spent
}

// repeatsKey looks for what no map has, and a key that is cut too short soon does.
func repeatsKey(entries []entry) bool {
	const enough = 32
	entries = entries[:min(len(entries), enough)]
	for i, e := range entries {
		if slices.ContainsFunc(entries[:i], func(earlier entry) bool { return bytes.Equal(earlier[keySide].data, e[keySide].data) }) {
			return true
		}
	}
	return false
}

func (e *evidence) add(s sample) {
	if e.costs == nil {
		e.costs = make([]cost, len(e.shape.forms))
	}
	if e.shape.size == 0 || s.data == nil {
		e.costs[0] += s.cost
		return
	}
	e.size += len(s.data)
	for i, f := range e.shape.forms {
		e.costs[i] += f.cost(s.data)
	}
}

// A candidate is a form for each side, with the cost of the site in those.
type candidate struct {
	forms [2]*form
	cost  cost
	// shown is unset if a form is unknown, or its values make no sense.
	shown bool
}

func (r *reading) candidates() (all []candidate) {
	keys, items := &r.sides[keySide], &r.sides[itemSide]
	for k := range keys.costs {
		for i := range items.costs {
			key, item := &keys.shape.forms[k], &items.shape.forms[i]
			if key.neverKey || item.neverKey && r.kind == schema.Set {
				continue
			}
			all = append(all, candidate{
				forms: [2]*form{key, item},
				cost:  r.penalty + key.rarity + keys.costs[k] + item.rarity + items.costs[i],
				shown: keys.makesSense(k) && items.makesSense(i),
			})
		}
	}
	return all
}

// makesSense rejects a form in which the values cost far more than random bytes.
func (e *evidence) makesSense(form int) bool {
	const mostPerByte = 9.5
	return e.shape.size == 0 || e.shape.forms[form].t != nil && e.costs[form] <= mostPerByte*cost(e.size)
}

// margin is the lead that settles a site: ten bits are odds of a thousand to one.
const margin cost = 10

// judge gives the verdict on a site that has been surveyed.
func (s *site) judge() *verdict {
	var all []candidate
	for _, r := range s.readings {
		all = append(all, r.candidates()...)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
	best := slices.IndexFunc(all, func(c candidate) bool { return c.shown })
	if best < 0 {
		return &verdict{}
	}
	sure := !s.torn && best == 0 && (len(all) == 1 || all[1].cost-all[0].cost >= margin)
	// The property's name may choose among the close ones, but proves nothing.
	name := strings.ToLower(s.name)
	hinted := slices.IndexFunc(all, func(c candidate) bool {
		hint := c.forms[itemSide].hint
		return c.shown && c.cost < all[best].cost+margin && hint != "" && strings.Contains(name, hint)
	})
	chosen := all[max(best, hinted)]
	t := &schema.Type{Kind: s.kind, Key: chosen.forms[keySide].t, Item: chosen.forms[itemSide].t}
	return &verdict{t, chosen.cost, sure}
}
