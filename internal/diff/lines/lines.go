// Package lines finds the lines that differ between two texts.
//
// A section is the lines under one heading, such as a function of a Blueprint
// or "[Name]" of an .ini file. A line matches only one of the same section, so
// that a closing brace never pairs with that of another function. A hunk is a
// run of changed lines of one section, with a few unchanged ones around them.
package lines

import (
	"strings"

	"github.com/uefs/uefs/internal/diff/align"
)

const (
	// MaxSize is the most bytes that a caller should give as one text.
	MaxSize = 64 << 20
	// MaxLines is likewise the most lines, as Count counts them.
	MaxLines = 1 << 20
	// maxChanges bounds the changed lines that are listed for one pair of texts.
	maxChanges = 100_000
	// context is the number of unchanged lines that are kept beside a change.
	context = 2
)

// A Line is one line of either text, or of both.
type Line struct {
	// Old and New are its numbers, counted from 1. One is 0 if that text lacks it.
	Old, New int
	Text     string
}

// IsChange reports whether only one text has the line.
func (l Line) IsChange() bool { return l.Old == 0 || l.New == 0 }

// A Hunk is a run of lines of one section.
type Hunk struct {
	// Section is the name in the heading above them, or "".
	Section string
	Lines   []Line
}

// A Difference is all that sets the lines of two texts apart.
type Difference struct {
	Hunks []Hunk
	// Omitted counts the changed lines past the limit.
	Omitted int
}

// A Heading returns the name of the section that a line starts, or "".
type Heading func(line string) string

// A line is what has to be equal in two lines for them to match.
type line struct {
	section *string
	text    string
}

// Compare lists the changes in the order of the texts. The ends of lines do not
// count, whether they are LF, CRLF or CR. heading may be nil.
func Compare(before, after string, heading Heading) Difference {
	sections := map[string]*string{"": new(string)}
	c := comparison{before: split(before, heading, sections), after: split(after, heading, sections)}
	_, gaps := align.Gaps(c.before, c.after)
	for _, g := range gaps {
		if max(g.Sizes()) > 0 {
			c.addGap(g)
		}
	}
	c.addTrailingContext(len(c.after))
	return c.Difference
}

// Count returns at least the number of lines in a text.
func Count(text string) int { return max(strings.Count(text, "\n"), strings.Count(text, "\r")) + 1 }

// split cuts a text into lines. Empty ones before a heading are of its section.
func split(text string, heading Heading, sections map[string]*string) []line {
	all := make([]line, 0, Count(text))
	section := sections[""]
	for text != "" {
		end := strings.IndexAny(text, "\r\n")
		if end < 0 {
			end = len(text)
		}
		content := text[:end]
		text = strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
		if name := nameOf(content, heading); name != "" {
			if sections[name] == nil {
				sections[name] = new(strings.Clone(name))
			}
			section = sections[name]
			for i := len(all) - 1; i >= 0 && all[i].text == ""; i-- {
				all[i].section = section
			}
		}
		all = append(all, line{section, content})
	}
	return all
}

func nameOf(content string, heading Heading) string {
	if heading == nil || content == "" {
		return ""
	}
	return heading(content)
}

type comparison struct {
	Difference
	before, after []line
	changes       int
	// open is the section of the last hunk if that may grow, and else nil. old and
	// new count the lines that the hunks so far have shown or passed.
	open     *string
	old, new int
}

// add copies the text, so that a difference does not keep its texts alive.
func (c *comparison) add(l line, oldNumber, newNumber int) {
	if l.section != c.open {
		c.open = l.section
		c.Hunks = append(c.Hunks, Hunk{Section: *l.section})
	}
	hunk := &c.Hunks[len(c.Hunks)-1]
	hunk.Lines = append(hunk.Lines, Line{oldNumber, newNumber, strings.Clone(l.text)})
}

func (c *comparison) addUnchanged() {
	c.old++
	c.new++
	c.add(c.after[c.new-1], c.old, c.new)
}

// addTrailingContext adds unchanged lines to the open hunk, up to line end of the new text.
func (c *comparison) addTrailingContext(end int) {
	for limit := min(c.new+context, end); c.new < limit && c.after[c.new].section == c.open; {
		c.addUnchanged()
	}
}

func (c *comparison) addGap(g align.Gap) {
	c.addTrailingContext(g.AfterStart)
	removed, added := c.before[g.BeforeStart:g.BeforeEnd], c.after[g.AfterStart:g.AfterEnd]
	first := added
	if len(removed) > 0 {
		first = removed
	}
	lead := 0
	for lead < min(context, g.AfterStart-c.new) && c.after[g.AfterStart-lead-1].section == first[0].section {
		lead++
	}
	// A hunk does not start with an empty line.
	for lead > 0 && c.after[g.AfterStart-lead].text == "" && (c.new < g.AfterStart-lead || c.open != first[0].section) {
		lead--
	}
	if c.new < g.AfterStart-lead {
		c.open = nil
	}
	c.old = g.BeforeStart - lead
	c.new = g.AfterStart - lead
	for c.new < g.AfterStart && c.changes < maxChanges {
		c.addUnchanged()
	}
	for i, l := range removed {
		c.addChange(l, g.BeforeStart+i+1, 0)
	}
	for i, l := range added {
		c.addChange(l, 0, g.AfterStart+i+1)
	}
	c.old = g.BeforeEnd
	c.new = g.AfterEnd
}

func (c *comparison) addChange(l line, oldNumber, newNumber int) {
	if c.changes == maxChanges {
		c.Omitted++
		c.open = nil
		return
	}
	c.changes++
	c.add(l, oldNumber, newNumber)
}
