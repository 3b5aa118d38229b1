package cli

import (
	"crypto/sha256"
	_ "embed" // for the page's style and script
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/diff"
	"github.com/uefs/uefs/internal/diff/lines"
	"github.com/uefs/uefs/internal/diff/values"
)

var (
	//go:embed diff_html.css
	pageStyle string
	//go:embed diff_html.js
	pageScript string
)

// These keep a page small enough to publish, however much has changed.
const (
	// pageSize is the size past which cells and lines get no more room.
	pageSize = 45_000_000
	// pageDetails bounds the bytes of cells and lines, in all files together.
	pageDetails = 16 << 20
	// pagePictures bounds the bytes of pictures, before they grow by a third as text.
	pagePictures = 18 << 20
	// pageValue bounds the bytes of one value or line.
	pageValue = 4 << 10
)

// A page writes HTML.
type page struct{ io.Writer }

// put writes markup, with texts escaped in the places of its %s.
func (p page) put(markup string, texts ...string) {
	for _, text := range texts {
		before, after, _ := strings.Cut(markup, "%s")
		p.raw(before)
		p.raw(html.EscapeString(text))
		markup = after
	}
	p.raw(markup)
}

// raw writes markup that holds nothing of a game's.
func (p page) raw(markup string) {
	_, _ = io.WriteString(p, markup) // Run reports a failed write
}

// allowed returns how a content security policy names an inline style or script.
func allowed(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func printDiffHTML(out io.Writer, report diff.Report, counts fileCounts, names [2]string) {
	p := page{out}
	p.raw("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n")
	p.raw(`<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ` +
		allowed(pageStyle) + "; script-src " + allowed(pageScript) + "\">\n")
	p.raw("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Changes</title>\n<style>" + pageStyle + "</style>\n")
	p.summary(report, counts, names)
	p.raw("<main>\n")
	for _, gap := range report.Gaps {
		p.file(diff.File{Path: gap.Container, Status: diff.NotCompared, Err: fmt.Errorf("in %s, %w", gap.Side, gap.Err)}, 0)
	}
	allowance := fairShare(report.Files)
	for _, f := range report.Files {
		p.file(f, allowance)
	}
	p.raw("</main>\n<script>" + pageScript + "</script>\n</html>\n")
}

// summary also writes the filters. That by status is of style alone, so that it works with no script.
func (p page) summary(report diff.Report, counts fileCounts, names [2]string) {
	p.put("<header><h1>Changes</h1>\n<p>From %s to %s. %s</p>\n", publicName(names[diff.Old]), publicName(names[diff.New]), counts.sentence())
	if report.Uncovered > 0 {
		p.put("<p>Note: %s.</p>\n", console.Message(coverage(report)))
	}
	p.raw("</header>\n")
	for _, status := range []diff.Status{diff.Changed, diff.Added, diff.Removed, diff.NotCompared} {
		if count := counts.of(status); count > 0 {
			key := statusKeys[status]
			p.put(`<input type="checkbox" id="%s" checked><label for="%s">%s</label>`+"\n", key, key, fmt.Sprint(count, " ", statusWords[status]))
		}
	}
	p.raw(`<input type="search" id="filter" placeholder="Filter by path, name or value" aria-label="Filter" hidden><p id="shown" role="status"></p>` + "\n")
}

// publicName leaves out the folders above a source, which may name their owner.
func publicName(source string) string {
	if filepath.IsAbs(source) {
		source = filepath.Base(source)
	}
	return console.Printable(source)
}

func (p page) file(f diff.File, allowance int) {
	p.put(`<section class="%s"><h2><b>%s</b> %s</h2>`, statusKeys[f.Status], statusWords[f.Status], console.Printable(f.Path))
	if f.Err != nil {
		p.put("<p>%s</p>", console.Message(f.Err.Error()))
	}
	p.pictures(f.Pictures)
	left := allowance
	omitted := p.cells(f.Changes, &left) + p.lines(f.Lines, &left)
	if omitted > 0 {
		p.put("<p>%s left out, to keep the page small; --format text shows all</p>", console.Count(omitted, "more change"))
	}
	for _, note := range f.Notes {
		p.put("<p>%s</p>", shortened(console.Message(note)))
	}
	p.raw("</section>\n")
}

func (p page) pictures(pictures [2]*diff.Picture) {
	if pictures == [2]*diff.Picture{} {
		return
	}
	p.raw(`<div class="pictures">`)
	for side, picture := range pictures {
		word := [...]string{diff.Old: "Old", diff.New: "New"}[side]
		switch {
		case picture == nil:
		case picture.Err != nil:
			p.put("<figure><figcaption>%s: no picture: %s</figcaption></figure>", word, console.Message(picture.Err.Error()))
		default:
			p.put(`<figure><img alt="%s" src="data:image/png;base64,%s"><figcaption>%s: %s</figcaption></figure>`,
				word, base64.StdEncoding.EncodeToString(picture.PNG), word, console.Printable(picture.Caption))
		}
	}
	p.raw("</div>")
}

// shortened cuts a text at pageValue bytes.
func shortened(text string) string {
	if len(text) <= pageValue {
		return text
	}
	return strings.ToValidUTF8(text[:pageValue], "") + "…"
}

func rowOf(c values.Change) string {
	var row strings.Builder
	page{&row}.put("<tr><td>%s <td>%s<td>%s\n", shortened(console.Printable(c.Path)), shortened(printableJSON(c.Old)), shortened(printableJSON(c.New)))
	return strings.TrimSuffix(row.String(), "\n")
}

func lineOf(l lines.Line) string {
	var line strings.Builder
	tag := map[string]string{"+": "ins", "-": "del", " ": "span"}[signOf(l)]
	page{&line}.put("<%s>%s %s</%s>", tag, signOf(l), shortened(printableLine(l.Text)), tag)
	return line.String()
}

func headingOf(hunk lines.Hunk) string {
	var heading strings.Builder
	page{&heading}.put("<h3>%s</h3><pre>", shortened(hunkTitle(hunk)))
	return heading.String()
}

// cells writes changes until left is spent, and returns the number of the others.
func (p page) cells(changes []values.Change, left *int) (omitted int) {
	if len(changes) == 0 {
		return 0
	}
	p.raw("<table><tr><th>Where<th>Old<th>New")
	for len(changes) > 0 {
		row := rowOf(changes[0])
		*left -= len(row)
		if *left < 0 {
			break
		}
		p.raw(row)
		changes = changes[1:]
	}
	p.raw("</table>")
	return len(changes)
}

// lines is cells for hunks.
func (p page) lines(hunks []lines.Hunk, left *int) (omitted int) {
	for _, hunk := range hunks {
		heading := headingOf(hunk)
		*left -= len(heading) + len("</pre>")
		if *left >= 0 {
			p.raw(heading)
		}
		opened := *left >= 0
		for _, l := range hunk.Lines {
			line := lineOf(l)
			*left -= len(line)
			if *left >= 0 {
				p.raw(line)
			} else if l.IsChange() {
				omitted++
			}
		}
		if opened {
			p.raw("</pre>")
		}
	}
	return omitted
}

// A byteCount counts what is written to it.
type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// fairShare returns the most bytes of cells and lines that one file may have.
// What the small files do not need goes to the large ones.
func fairShare(files []diff.File) int {
	needs := make([]int, len(files))
	var rest byteCount
	for i, f := range files {
		page{&rest}.file(f, 0)
		left := pageDetails
		page{io.Discard}.cells(f.Changes, &left)
		page{io.Discard}.lines(f.Lines, &left)
		needs[i] = pageDetails - left
	}
	slices.Sort(needs)
	left := min(pageDetails, max(pageSize-int(rest), 0))
	for i, need := range needs {
		if share := left / (len(needs) - i); need > share {
			return share
		}
		left -= need
	}
	return pageDetails
}
