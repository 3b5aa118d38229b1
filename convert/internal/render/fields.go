package render

import (
	"slices"

	"github.com/uefs/uefs/internal/asset/value"
)

// A field is one key of an object in the rows style.
type field struct {
	key string
	// first is the value, unless there are several.
	first value.Value
	// several holds a fixed-size array by slot, with nil where a slot is not
	// stored, or else the values of a name that is repeated.
	several []value.Value
}

// A grouper turns the children of structs into fields. It keeps those of all
// open structs on one stack.
type grouper struct {
	stack []field
	// known is the last list of stored names found free of repeats, for each
	// length. The rows of a table are alike, so it spares nearly every check.
	known map[int]*shape
}

type shape struct{ stored, keys []string }

// push returns the fields of a run of values. They last until pop.
func (g *grouper) push(run value.Value) []field {
	start, plain := len(g.stack), true
	for child := value.Value(nil); len(run) > 0; {
		child, run = run.Cut()
		g.stack = append(g.stack, field{key: child[0].Name, first: child})
		plain = plain && child[0].Slot == 0
	}
	fields := g.stack[start:]
	if plain && g.recall(fields) {
		return fields
	}
	grouped := group(fields)
	if plain && len(grouped) == len(fields) {
		g.remember(grouped)
	}
	g.stack = append(g.stack[:start], grouped...)
	return g.stack[start:]
}

func (g *grouper) pop(fields []field) { g.stack = g.stack[:len(g.stack)-len(fields)] }

// shapeKey mixes a little of the names into the length, to keep apart the
// different structs within one row.
func shapeKey(fields []field) int {
	key := len(fields)
	for _, f := range fields {
		if name := f.first[0].Name; name != "" {
			key = key*31 + len(name)<<8 + int(name[0])
		}
	}
	return key
}

func (g *grouper) recall(fields []field) bool {
	known := g.known[shapeKey(fields)]
	if known == nil || !slices.EqualFunc(fields, known.stored, func(f field, name string) bool { return f.key == name }) {
		return false
	}
	for i := range fields {
		fields[i].key = known.keys[i]
	}
	return true
}

func (g *grouper) remember(fields []field) {
	const maxShapes = 1024
	if g.known == nil || len(g.known) >= maxShapes {
		g.known = map[int]*shape{}
	}
	known := &shape{make([]string, len(fields)), make([]string, len(fields))}
	for i, f := range fields {
		known.stored[i], known.keys[i] = f.first[0].Name, f.key
	}
	g.known[shapeKey(fields)] = known
}

// group merges the values that share a name, and gives Blueprint fields their
// authored names where those do not collide.
func group(stored []field) []field {
	fields := make([]field, 0, len(stored))
	places := make(map[string]int, len(stored))
	for _, s := range stored {
		at, met := places[s.key]
		if !met {
			at, places[s.key] = len(fields), len(fields)
			fields = append(fields, s)
		}
		f, slot := &fields[at], int(s.first[0].Slot)
		if met && f.several == nil {
			f.several = []value.Value{f.first}
		}
		if missing := slot - len(f.several); missing > 0 {
			f.several = append(f.several, make([]value.Value, missing)...)
		}
		if at := max(slot-1, 0); at < len(f.several) && f.several[at] == nil {
			f.several[at] = s.first
		} else if met {
			f.several = append(f.several, s.first)
		}
	}
	clear(places)
	for _, f := range fields {
		places[authored(f.key)]++
	}
	for i, f := range fields {
		if name := authored(f.key); places[name] == 1 {
			fields[i].key = name
		}
	}
	return fields
}
