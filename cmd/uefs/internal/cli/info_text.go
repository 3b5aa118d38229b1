package cli

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/tree"
)

// pageWidth is what info's lines fit, but for a path that is longer by itself.
const pageWidth = 80

// A row is the cells of one line of a table.
type row []string

const columnGap = 2

func width(text string) int { return utf8.RuneCountInString(text) }

func columnWidths(rows []row) []int {
	widths := make([]int, len(rows[0]))
	for _, r := range rows {
		for column, cell := range r {
			widths[column] = max(widths[column], width(cell))
		}
	}
	return widths
}

func lineWidth(widths []int) (total int) {
	for _, w := range widths {
		total += w + columnGap
	}
	return total - columnGap
}

// printRows gives a first cell that is too long for the page a line of its own.
func (a *app) printRows(rows []row) {
	widths := columnWidths(rows)
	widths[0] = min(widths[0], pageWidth-columnGap-lineWidth(widths[1:]))
	for _, r := range rows {
		var line strings.Builder
		for column, cell := range r {
			if column == 0 && width(cell) > widths[0] {
				fmt.Fprintln(a.out, cell)
				cell = ""
			}
			fmt.Fprintf(&line, "%-*s", widths[column]+columnGap, cell)
		}
		fmt.Fprintln(a.out, strings.TrimRight(line.String(), " "))
	}
}

// printContainers moves the methods and notes into footnotes if the page is too narrow.
func (a *app) printContainers(all []install.Description) {
	containers := withoutEmptyPaks(all)
	folder := commonFolder(containers)
	rows := []row{{"CONTAINER", "FORMAT", "FILES", "SIZE", "METHODS", "NOTES"}}
	for _, c := range containers {
		rows = append(rows, containerRow(c, folder))
	}
	var footnotes []string
	if lineWidth(columnWidths(rows)) > pageWidth {
		rows[0] = append(rows[0][:4], "NOTES")
		for i, c := range containers {
			footnote := console.Printable(strings.Join(slices.Concat(c.Methods, notesOn(c)), ", "))
			if footnote != "" && !slices.Contains(footnotes, footnote) {
				footnotes = append(footnotes, footnote)
			}
			rows[i+1] = append(rows[i+1][:4], "-")
			if footnote != "" {
				rows[i+1][4] = fmt.Sprintf("(%d)", slices.Index(footnotes, footnote)+1)
			}
		}
	}
	if folder != "" {
		fmt.Fprintln(a.out, "In", console.Printable(folder))
	}
	a.printRows(rows)
	for i, footnote := range footnotes {
		a.printWrapped(fmt.Sprintf("(%d) ", i+1), footnote)
	}
	if folded := len(all) - len(containers); folded > 0 {
		fmt.Fprintf(a.out, "Not shown: %s beside IoStore containers\n", console.Count(folded, "empty pak"))
	}
}

// withoutEmptyPaks drops the paks that are there only so that the engine finds a .utoc.
func withoutEmptyPaks(containers []install.Description) []install.Description {
	stores := map[string]bool{}
	for _, c := range containers {
		if c.Format == "iostore" {
			stores[tree.Fold(tree.StemOf(c.Name))] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(containers), func(c install.Description) bool {
		return c.Format == "pak" && c.Open && !c.NeedsKey && c.Files == 0 && stores[tree.Fold(tree.StemOf(c.Name))]
	})
}

// commonFolder returns the folder, with its slash, that all the containers lie below.
func commonFolder(containers []install.Description) (folder string) {
	for i, c := range containers {
		if i == 0 {
			folder, _ = path.Split(c.Name)
		}
		for !strings.HasPrefix(c.Name, folder) {
			folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
		}
	}
	return folder
}

func containerRow(c install.Description, folder string) row {
	kind := cmp.Or(c.Format, "unknown")
	if c.Version > 0 {
		kind += fmt.Sprint(" ", c.Version)
	}
	files := fmt.Sprint(c.Files)
	if !c.Open && c.Files == 0 {
		files = "?"
	}
	return row{
		console.Printable(strings.TrimPrefix(c.Name, folder)), kind, files, console.Size(c.Size),
		console.Printable(cmp.Or(strings.Join(c.Methods, ","), "-")), cmp.Or(strings.Join(notesOn(c), ", "), "-"),
	}
}

func notesOn(c install.Description) (notes []string) {
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(c.Encrypted, "encrypted")
	note(c.Signed, "signed")
	note(c.Partitions > 1, console.Count(c.Partitions, "partition"))
	note(c.NeedsKey, "needs a key")
	note(!c.Open && !c.NeedsKey, "cannot be opened")
	return notes
}

// printWrapped breaks text at its spaces, and indents it by its label.
func (a *app) printWrapped(label, text string) {
	line := label
	for i, word := range strings.Split(text, " ") {
		if i > 0 && width(line)+width(word) > pageWidth {
			fmt.Fprintln(a.out, strings.TrimSuffix(line, " "))
			line = strings.Repeat(" ", width(label))
		}
		line += word + " "
	}
	fmt.Fprintln(a.out, strings.TrimSuffix(line, " "))
}

func (a *app) printSummary(o overview) {
	line := func(label, text string) {
		if text != "" {
			a.printWrapped(fmt.Sprintf("%-11s ", label+":"), console.Message(text))
		}
	}
	fmt.Fprintln(a.out)
	line("Tree", console.Count(o.Files, "stored file")+", "+console.Size(o.Size))
	if e := o.Engine; e != nil {
		line("Engine", e.describeRelease())
		line("Editor", e.describeEditor())
	}
	line("Mappings", o.describeMappings())
	for _, key := range o.KeysNeeded {
		name := "GUID " + key.GUID
		if strings.Trim(key.GUID, "0") == "" {
			name = "the main key"
		}
		line("Key needed", name+", for "+console.Count(len(key.Containers), "container")+"; give it with --key or --keys")
	}
	for _, c := range o.Containers {
		if !c.NeedsKey {
			line("Problem", c.Error)
		}
	}
}

func (e *engine) describeRelease() string {
	if len(e.Alternatives) == 0 {
		return "UE " + e.Release
	}
	return "UE " + e.Release + " assumed (it could be " + strings.Join(e.Alternatives, " or ") + "; --engine chooses)"
}

func (e *engine) describeEditor() string {
	advice := "pick " + e.Editor + " in UAssetGUI, and open the files that --legacy shows"
	if e.Editor == "5.8" { // UAssetAPI lists this release, but misreads its imports
		advice += "; if it misreads them, add --legacy-version 5.7 and pick 5.7"
	}
	if len(e.Alternatives) > 0 {
		advice += ". That too is assumed: if the game is " + strings.Join(e.Alternatives, " or ") + ", give --engine and pick what this line then says"
	}
	return advice
}

func (o overview) describeMappings() string {
	switch {
	case o.Mappings != "" || o.Engine == nil:
		return o.Mappings
	case o.MappingsNeeded:
		return "needed for JSON and CSV, as the properties are unversioned; give a .usmap with --usmap"
	}
	return "none needed"
}

func (a *app) printClasses(counts []classCount) {
	table := tabwriter.NewWriter(a.out, 0, 0, columnGap, ' ', 0)
	fmt.Fprintln(table, "\nPACKAGES\tCLASS")
	for _, c := range counts {
		fmt.Fprintf(table, "%d\t%s\n", c.Packages, console.Printable(cmp.Or(c.Class, "(unknown)")))
	}
	_ = table.Flush()
}
