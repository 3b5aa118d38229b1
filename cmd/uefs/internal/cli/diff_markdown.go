package cli

import (
	"fmt"
	"strings"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/diff"
	"github.com/uefs/uefs/internal/diff/lines"
)

func (a *app) printDiffMarkdown(report diff.Report, counts fileCounts) {
	fmt.Fprint(a.out, "# Changes\n\n")
	fmt.Fprintln(a.out, counts.sentence())
	if report.Uncovered > 0 {
		fmt.Fprintf(a.out, "\nNote: %s.\n", plainMarkdown(coverage(report)))
	}
	var lists [diff.NotCompared + 1][]string
	for _, gap := range report.Gaps {
		lists[diff.NotCompared] = append(lists[diff.NotCompared], code(gap.Container)+": "+plainMarkdown(fmt.Sprintf("in %s, %v", gap.Side, gap.Err)))
	}
	for _, f := range report.Files {
		if len(f.Changes) > 0 || len(f.Lines) > 0 {
			a.printDetails(f)
			continue
		}
		item, remarks := code(f.Path), f.Notes
		if f.Err != nil {
			remarks = []string{f.Err.Error()}
		}
		if len(remarks) > 0 {
			item += ": " + plainMarkdown(strings.Join(remarks, "; "))
		}
		lists[f.Status] = append(lists[f.Status], item)
	}
	titles := [...]string{diff.Added: "Added files", diff.Removed: "Removed files", diff.Changed: "Changed files", diff.NotCompared: "Not compared"}
	for status, items := range lists {
		if len(items) > 0 {
			fmt.Fprintf(a.out, "\n## %s\n\n- %s\n", titles[status], strings.Join(items, "\n- "))
		}
	}
}

func (a *app) printDetails(f diff.File) {
	fmt.Fprintf(a.out, "\n## %s\n", code(f.Path))
	if len(f.Changes) > 0 {
		a.printChangeTable(f)
	} else {
		a.printLineBlock(f.Lines)
	}
	for _, note := range f.Notes {
		fmt.Fprintf(a.out, "\nNote: %s.\n", plainMarkdown(note))
	}
}

func (a *app) printLineBlock(hunks []lines.Hunk) {
	var block strings.Builder
	for _, hunk := range hunks {
		block.WriteString("@@ " + hunkTitle(hunk) + "\n")
		for _, l := range hunk.Lines {
			block.WriteString(signOf(l) + " " + printableLine(l.Text) + "\n")
		}
	}
	fence := strings.Repeat("`", max(longestBackquotes(block.String())+1, 3))
	fmt.Fprintf(a.out, "\n%sdiff\n%s%s\n", fence, block.String(), fence)
}

func (a *app) printChangeTable(f diff.File) {
	fmt.Fprint(a.out, "\n| Where | Old | New |\n|---|---|---|\n")
	cell := func(text, instead string) string {
		if text == "" {
			return instead
		}
		return strings.ReplaceAll(code(text), "|", `\|`)
	}
	for _, c := range f.Changes {
		fmt.Fprintf(a.out, "| %s | %s | %s |\n", cell(c.Path, ""), cell(printableJSON(c.Old), "*absent*"), cell(printableJSON(c.New), "*removed*"))
	}
}

// code makes a span in which a game's own markup has no effect.
func code(text string) string {
	text = console.Printable(text)
	longest := longestBackquotes(text)
	if longest > 0 {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}

func longestBackquotes(text string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

func plainMarkdown(text string) string {
	var escaped strings.Builder
	for _, r := range console.Message(text) {
		if strings.ContainsRune("\\`*_[]<>|~&$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
