package values

import (
	"slices"
	"strings"
)

// IsSorted reports whether every object has its keys in order, with or without
// regard to case, as after `jq -S`.
func (d Document) IsSorted() bool {
	ignoringCase := func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
	return isSorted(d.text, strings.Compare, 0) || isSorted(d.text, ignoringCase, 0)
}

func isSorted(value string, compare func(a, b string) int, depth int) bool {
	if depth == maxDepth || !isContainer(value[0]) {
		return true
	}
	last := ""
	for part := range parts(value) {
		if value[0] == '{' {
			m := cutMember(part)
			if compare(last, m.key) > 0 {
				return false
			}
			last = m.key
			part = m.value
		}
		if !isSorted(part, compare, depth+1) {
			return false
		}
	}
	return true
}

// Sorted returns the document with the keys of every object in order.
func (d Document) Sorted() Document {
	var text strings.Builder
	text.Grow(len(d.text))
	writeSorted(&text, d.text, 0)
	return Document{text.String()}
}

func writeSorted(text *strings.Builder, value string, depth int) {
	if depth == maxDepth || !isContainer(value[0]) {
		text.WriteString(value)
		return
	}
	inside := elements(value)
	if value[0] == '{' {
		slices.SortStableFunc(inside, func(a, b string) int { return strings.Compare(cutMember(a).key, cutMember(b).key) })
	}
	text.WriteByte(value[0])
	for i, part := range inside {
		if i > 0 {
			text.WriteByte(',')
		}
		if value[0] == '{' {
			colon := stringEnd(part, 0)
			text.WriteString(part[:colon+1])
			part = part[colon+1:]
		}
		writeSorted(text, part, depth+1)
	}
	text.WriteByte(value[len(value)-1])
}
