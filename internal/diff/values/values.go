// Package values finds the differences between two JSON documents. It works on
// their text, so numbers keep every digit, and equal parts cost one comparison.
package values

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

const (
	// maxChanges bounds the changes listed for one pair of documents.
	maxChanges = 1_000_000
	// maxDepth is where values start to be compared whole. Each level scans its
	// text again, so this bounds the time.
	maxDepth = 100
)

// A Document is valid JSON with no white space.
type Document struct{ text string }

// Parse checks and compacts JSON.
func Parse(data []byte) (Document, error) {
	compact := bytes.NewBuffer(make([]byte, 0, len(data)))
	if err := json.Compact(compact, data); err != nil {
		return Document{}, err
	}
	return Document{compact.String()}, nil
}

// A Step leads into an object by Key, or into an array by Index.
type Step struct {
	Key string
	// Index is -1 in an object. It counts in the new array, except for an element
	// that was removed.
	Index int
}

// A Change is one value that was added, removed or replaced.
type Change struct {
	// Steps lead to the value from the top of the document.
	Steps []Step
	// Path names it for people, such as Sword.Price or Sword.Tags[2].
	Path string
	// Row is the name of the table row that it is or lies in, if any.
	Row string
	// Old and New are compact JSON. One is empty if the value is only on one side.
	Old, New string
}

// A Difference is all that sets two documents apart.
type Difference struct {
	Changes []Change
	// Omitted counts the changes past maxChanges.
	Omitted int
	// Reordered is set if some object has its keys in another order.
	Reordered bool
	// FieldsReordered is set if that object is not just a table's list of rows.
	FieldsReordered bool
}

// ErrStyles means that one document is an object and the other an array.
var ErrStyles = errors.New("the two are not in the same JSON style")

// Compare lists the changes in the order of the new document.
func Compare(before, after Document) (Difference, error) {
	if a, b := before.text[0], after.text[0]; a != b && isContainer(a) && isContainer(b) {
		return Difference{}, ErrStyles
	}
	var c comparison
	c.value(before.text, after.text)
	return c.Difference, nil
}

type comparison struct {
	Difference
	trail []place
}

func (c *comparison) value(before, after string) {
	switch {
	case before == after:
	case before == "" || after == "" || len(c.trail) >= maxDepth:
		c.report(before, after)
	case before[0] == '{' && after[0] == '{':
		c.keyed(members(before), members(after), nil)
	case before[0] == '[' && after[0] == '[':
		c.array(elements(before), elements(after))
	case !sameScalar(before, after):
		c.report(before, after)
	}
}

// enter compares two values one step down. Either may be empty.
func (c *comparison) enter(at place, before, after string) {
	if before == after {
		return
	}
	at.opens = (before == "" || before[0] == '{') && (after == "" || after[0] == '{')
	c.trail = append(c.trail, at)
	c.value(before, after)
	c.trail = c.trail[:len(c.trail)-1]
}

// report copies all text, so that a change does not keep its documents alive.
func (c *comparison) report(before, after string) {
	if len(c.Changes) == maxChanges {
		c.Omitted++
		return
	}
	change := Change{Old: strings.Clone(before), New: strings.Clone(after), Steps: make([]Step, len(c.trail))}
	for i := range c.trail {
		at := &c.trail[i]
		if !at.copied {
			at.Key, at.copied = strings.Clone(at.Key), true
		}
		change.Steps[i] = at.Step
	}
	change.Path, change.Row = describe(c.trail)
	c.Changes = append(c.Changes, change)
}

// rowLists are the keys under which a table has its rows, in either style.
var rowLists = []string{"RowStruct", "$curves", "$strings", "Rows", "KeysToEntries"}

// keyed pairs members by their keys. A removed one is reported where it stood.
// With exportName set they are the elements of an array, and have made-up keys.
func (c *comparison) keyed(before, after []member, exportName func(string) string) {
	enter := func(m member, index int, before, after string) {
		if exportName == nil {
			c.enter(place{Step: Step{m.key, -1}}, before, after)
		} else {
			c.enter(place{Step: Step{Index: index}, export: exportName(m.value)}, before, after)
		}
	}
	partners, kept := pairKeys(before, after)
	next := 0
	removedUpTo := func(end int) {
		for ; next < len(before) && (next < end || !kept[next]); next++ {
			if !kept[next] {
				enter(before[next], next, before[next].value, "")
			}
		}
	}
	removedUpTo(0)
	for j, m := range after {
		i := partners[j]
		if i < 0 {
			enter(m, j, "", m.value)
			continue
		}
		if i < next {
			c.Reordered = true
			c.FieldsReordered = c.FieldsReordered || len(c.trail) == 0 || !slices.Contains(rowLists, c.trail[len(c.trail)-1].Key)
		}
		removedUpTo(i)
		enter(m, j, before[i].value, m.value)
		removedUpTo(i + 1)
	}
}

// pairKeys gives each new member the index of its old self, or -1. Repeats of a
// key pair off in order.
func pairKeys(before, after []member) (partners []int, kept []bool) {
	partners, kept = make([]int, len(after)), make([]bool, len(before))
	same := 0
	for ; same < min(len(before), len(after)) && before[same].key == after[same].key; same++ {
		partners[same], kept[same] = same, true
	}
	if same == len(after) {
		return partners, kept
	}
	first, following := make(map[string]int, len(before)-same), make([]int, len(before))
	for i := len(before) - 1; i >= same; i-- {
		following[i], first[before[i].key] = first[before[i].key], i+1
	}
	for j := same; j < len(after); j++ {
		i := first[after[j].key] - 1
		if partners[j] = i; i >= 0 {
			kept[i], first[after[j].key] = true, following[i]
		}
	}
	return partners, kept
}

func (c *comparison) array(before, after []string) {
	if len(c.trail) == 0 && areExports(before) && areExports(after) {
		c.keyed(exportsByName(before), exportsByName(after), nameOfExport)
		return
	}
	for _, e := range findEdits(before, after) {
		switch {
		case e.after < 0:
			c.enter(place{Step: Step{Index: e.before}}, before[e.before], "")
		case e.before < 0:
			c.enter(place{Step: Step{Index: e.after}}, "", after[e.after])
		default:
			c.enter(place{Step: Step{Index: e.after}}, before[e.before], after[e.after])
		}
	}
}

// areExports recognises the top of a document in the fmodel style.
func areExports(elements []string) bool {
	return !slices.ContainsFunc(elements, func(e string) bool { return memberOf(e, "Type") == "" || nameOfExport(e) == "" })
}

func nameOfExport(export string) string {
	return unquote(memberOf(export, "Name"))
}

func exportsByName(exports []string) []member {
	keyed := make([]member, len(exports))
	for i, export := range exports {
		outer := memberOf(export, "Outer")
		outerName := memberOf(outer, "ObjectName")
		keyed[i] = member{outerName + nameOfExport(export), export}
	}
	return keyed
}
