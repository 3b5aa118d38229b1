package cli

import (
	"fmt"
	"strings"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/diff"
)

func (a *app) printDiffMarkdown(report diff.Report, counts fileCounts) {
	fmt.Fprint(a.out, "# Changes\n\n")
	if counts == (fileCounts{}) {
		fmt.Fprintln(a.out, "Nothing changed.")
	} else {
		fmt.Fprintf(a.out, "%s changed, %d added, %d removed, %d not compared.\n",
			console.Count(counts.Changed, "file"), counts.Added, counts.Removed, counts.NotCompared)
	}
	if report.Uncovered > 0 {
		fmt.Fprintf(a.out, "\nNote: %s.\n", plainMarkdown(coverage(report)))
	}
	var lists [diff.NotCompared + 1][]string
	for _, gap := range report.Gaps {
		lists[diff.NotCompared] = append(lists[diff.NotCompared], code(gap.Container)+": "+plainMarkdown(fmt.Sprintf("in %s, %v", gap.Side, gap.Err)))
	}
	for _, f := range report.Files {
		if len(f.Changes) > 0 {
			a.printChangeTable(f)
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

func (a *app) printChangeTable(f diff.File) {
	fmt.Fprintf(a.out, "\n## %s\n\n| Where | Old | New |\n|---|---|---|\n", code(f.Path))
	cell := func(text, instead string) string {
		if text == "" {
			return instead
		}
		return strings.ReplaceAll(code(text), "|", `\|`)
	}
	for _, c := range f.Changes {
		fmt.Fprintf(a.out, "| %s | %s | %s |\n", cell(c.Path, ""), cell(printableJSON(c.Old), "*absent*"), cell(printableJSON(c.New), "*removed*"))
	}
	for _, note := range f.Notes {
		fmt.Fprintf(a.out, "\nNote: %s.\n", plainMarkdown(note))
	}
}

// code makes a span in which a game's own markup has no effect.
func code(text string) string {
	text = console.Printable(text)
	longest, run := 0, 0
	for _, c := range []byte(text) {
		if run++; c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	if longest > 0 {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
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
