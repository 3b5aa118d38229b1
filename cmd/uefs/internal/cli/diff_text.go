package cli

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/diff"
	"github.com/uefs/uefs/internal/diff/lines"
	"github.com/uefs/uefs/internal/tree"
)

// A colour is the parameter of a terminal's escape sequence.
type colour string

const (
	bold   colour = "1"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

var statusWords = [...]string{diff.Added: "added", diff.Removed: "removed", diff.Changed: "changed", diff.NotCompared: "not compared"}

func (a *app) printDiffText(report diff.Report, coloured bool) {
	paint := func(c colour, text string) string {
		if !coloured {
			return text
		}
		return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
	}
	statusColours := [...]colour{diff.Added: green, diff.Removed: red, diff.Changed: bold, diff.NotCompared: yellow}
	heading := func(status diff.Status, text string) {
		fmt.Fprintln(a.out, paint(statusColours[status], statusWords[status]+": "+text))
	}
	for _, gap := range report.Gaps {
		heading(diff.NotCompared, console.Message(fmt.Sprintf("%s: in %s, %v", gap.Container, gap.Side, gap.Err)))
	}
	for _, f := range report.Files {
		if f.Err != nil {
			heading(f.Status, console.Printable(f.Path)+": "+console.Message(f.Err.Error()))
			continue
		}
		heading(f.Status, console.Printable(f.Path))
		for _, c := range f.Changes {
			switch path := console.Printable(c.Path); {
			case c.Old == "":
				fmt.Fprintf(a.out, "  %s\n", paint(green, "+ "+path+": "+printableJSON(c.New)))
			case c.New == "":
				fmt.Fprintf(a.out, "  %s\n", paint(red, "- "+path+": "+printableJSON(c.Old)))
			default:
				fmt.Fprintf(a.out, "  %s: %s -> %s\n", path, paint(red, printableJSON(c.Old)), paint(green, printableJSON(c.New)))
			}
		}
		for _, hunk := range f.Lines {
			fmt.Fprintf(a.out, "  %s\n", paint(cyan, "@ "+hunkTitle(hunk)))
			for _, l := range hunk.Lines {
				text := strings.TrimRight(signOf(l)+" "+printableLine(l.Text), " ")
				if l.IsChange() {
					text = paint(statusColours[statusOfLine(l)], text)
				}
				fmt.Fprintf(a.out, "  %s\n", text)
			}
		}
		for _, note := range f.Notes {
			fmt.Fprintf(a.out, "  %s\n", paint(yellow, "("+console.Message(note)+")"))
		}
	}
}

// hunkTitle names a hunk's section, or else the line that it starts at.
func hunkTitle(hunk lines.Hunk) string {
	if hunk.Section != "" {
		return printableLine(hunk.Section)
	}
	return fmt.Sprint("line ", cmp.Or(hunk.Lines[0].Old, hunk.Lines[0].New))
}

func signOf(l lines.Line) string {
	switch {
	case l.Old == 0:
		return "+"
	case l.New == 0:
		return "-"
	}
	return " "
}

// statusOfLine is for a line that only one side has.
func statusOfLine(l lines.Line) diff.Status {
	if l.Old == 0 {
		return diff.Added
	}
	return diff.Removed
}

// printableLine escapes whatever could steer a terminal, but for tabs.
func printableLine(text string) string {
	parts := strings.Split(text, "\t")
	for i, part := range parts {
		parts[i] = console.Printable(part)
	}
	return strings.Join(parts, "\t")
}

// printableJSON escapes, as JSON does, whatever in its strings could steer a terminal.
func printableJSON(text string) string {
	var safe strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		r, width := utf8.DecodeRuneInString(text[i:])
		if r > '~' && tree.Unprintable(r, width) {
			fmt.Fprintf(&safe, `%s\u%04x`, text[copied:i], r)
			copied = i + width
		}
		i += width
	}
	if copied == 0 {
		return text
	}
	return safe.String() + text[copied:]
}
