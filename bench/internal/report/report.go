// Package report judges measurements against their targets, and shows them as
// a table and as a chart.
package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Target is a bound on a measurement.
type Target struct {
	Bound   float64
	IsUpper bool
	// Unit follows the number. It is "×" for a ratio.
	Unit string
}

// NoTarget is the zero Target, which sets no bound.
var NoTarget Target

// Faster asks for at least so many times the peer's speed.
func Faster(times float64) Target { return Target{times, false, "×"} }

// Within asks for at most so many times the peer's time or size.
func Within(times float64) Target { return Target{times, true, "×"} }

// Under asks for at most an amount.
func Under(amount float64, unit string) Target { return Target{amount, true, " " + unit} }

func (t Target) String() string {
	bound := strconv.FormatFloat(t.Bound, 'f', -1, 64) + t.Unit
	switch {
	case t.Bound == 0:
		return ""
	case t.IsUpper:
		return "≤ " + bound
	}
	return "≥ " + bound
}

// A Row is one target, and what was found.
type Row struct {
	Work, Against string
	Target        Target
	// Ours and Theirs are the two readings with their units. Value is what the
	// target bounds.
	Ours, Theirs string
	Value        float64
	// Unmeasured says why there is no value.
	Unmeasured string
}

// Margin is how many times better than its target a measured row is.
func (r Row) Margin() float64 {
	if r.Target.IsUpper {
		return r.Target.Bound / r.Value
	}
	return r.Value / r.Target.Bound
}

func (r Row) judged() bool { return r.Unmeasured == "" && r.Target.Bound > 0 }

// Missed reports whether the row was measured, and fell short.
func (r Row) Missed() bool { return r.judged() && r.Margin() < 1 }

// result is rounded against uefs, so that a miss never reads as its target.
func (r Row) result() string {
	if !r.judged() {
		return ""
	}
	digits, round := 2, math.Floor
	if r.Value >= 20 {
		digits = 0
	}
	if r.Target.IsUpper {
		round = math.Ceil
	}
	scale := math.Pow10(digits)
	return strconv.FormatFloat(round(r.Value*scale)/scale, 'f', digits, 64) + r.Target.Unit
}

func (r Row) verdict() string {
	switch {
	case r.Unmeasured != "":
		return "not measured: " + r.Unmeasured
	case r.Missed():
		return "**missed**"
	case r.judged():
		return "met"
	}
	return ""
}

// Table returns Markdown whose columns line up in a terminal too.
func Table(rows []Row) string {
	lines := [][]string{{"Work", "uefs", "Against", "Its figure", "Result", "Target", ""}, nil}
	for _, r := range rows {
		lines = append(lines, []string{r.Work, r.Ours, r.Against, r.Theirs, r.result(), r.Target.String(), r.verdict()})
	}
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for column, cell := range line {
			widths[column] = max(widths[column], utf8.RuneCountInString(cell), 1)
		}
	}
	for _, width := range widths {
		lines[1] = append(lines[1], strings.Repeat("-", width))
	}
	var table strings.Builder
	for _, line := range lines {
		for column, cell := range line {
			fmt.Fprintf(&table, "| %-*s ", widths[column], cell)
		}
		table.WriteString("|\n")
	}
	return table.String()
}
