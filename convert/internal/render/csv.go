package render

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/uefs/uefs/internal/asset/jsontext"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/value"
)

const (
	byteOrderMark = "\uFEFF"
	lineEnd       = "\r\n"
)

// A column is a field that some row has. A nested struct's fields are its children.
type column struct {
	name     string
	children []*column
	byName   map[string]*column
	// used is set if some row has a single value here, which goes in cell number place.
	used  bool
	place int
}

// A csvWriter visits the rows twice: to find the columns, and to fill them.
type csvWriter struct {
	writer
	// json makes the text of each cell, all those of a row in its one buffer.
	json rowsWriter
	// cells are the ranges of that buffer, by place; nil while columns are sought.
	cells []struct{ start, end int }
	// headerSize is the length of all the columns' dotted names.
	headerSize int
}

// CSV writes the rows of a DataTable for a spreadsheet.
func CSV(rows *property.Rows, limit int) ([]byte, error) {
	w := &csvWriter{writer: writer{limit: limit}, json: rowsWriter{writer: writer{limit: limit, Writer: jsontext.Writer{Compact: true}}}}
	root := &column{}
	for _, row := range rows.All() {
		if w.visit(root, &field{first: row}, 0); w.headerSize > limit {
			return nil, ErrTooLarge
		}
	}
	header := root.number("", []string{"$row"})
	if len(header)*len(rows.Names) > limit {
		return nil, ErrTooLarge
	}
	w.header(header)
	w.cells = make([]struct{ start, end int }, len(header))
	names := rowNames(rows)
	for i, row := range rows.All() {
		w.json.Out = w.json.Out[:0]
		clear(w.cells)
		w.visit(root, &field{first: row}, 0)
		if w.json.full || len(w.Out) > limit {
			return nil, ErrTooLarge
		}
		w.line(names[i])
		w.reserve(rows.Progress())
	}
	return w.finish()
}

// CSVError returns the CSV that stands in for one that cannot be made.
func CSVError(problem error) []byte {
	var w csvWriter
	w.header([]string{errorKey})
	w.cell(appendText(nil, problem.Error()))
	return append(w.Out, lineEnd...)
}

// hasColumns reports whether a value is a struct whose fields are the same in
// every row.
func hasColumns(v value.Value) bool {
	kind := v[0].Kind
	return (kind == value.Struct || kind == value.Vector || kind == value.LinearColor) && len(v) > 1
}

func (w *csvWriter) visit(c *column, f *field, prefixSize int) {
	switch {
	case f.several == nil && hasColumns(f.first):
		fields := w.json.push(f.first[1:])
		for i := range fields {
			name := fields[i].key
			child := c.byName[name]
			if child == nil {
				child = c.add(name)
				w.headerSize += prefixSize + len(name) + columnCost
			}
			w.visit(child, &fields[i], prefixSize+len(name)+1)
		}
		w.json.pop(fields)
	case w.cells == nil:
		c.used = true
	default:
		start := len(w.json.Out)
		w.cellText(f)
		w.cells[c.place].start, w.cells[c.place].end = start, len(w.json.Out)
	}
}

// columnCost counts the memory that a column takes against the limit.
const columnCost = 256

func (c *column) add(name string) *column {
	if c.byName == nil {
		c.byName = map[string]*column{}
	}
	child := &column{name: name}
	c.byName[name], c.children = child, append(c.children, child)
	return child
}

// number gives each used column its place in the header.
func (c *column) number(path string, header []string) []string {
	if c.used {
		if c.place = len(header); path == "" {
			header = append(header, "$value")
		} else {
			header = append(header, path[1:])
		}
	}
	for _, child := range c.children {
		header = child.number(path+"."+child.name, header)
	}
	return header
}

// cellText adds a value to the row's buffer: text as people read it, else JSON.
func (w *csvWriter) cellText(f *field) {
	j, v := &w.json, f.first
	if f.several != nil {
		j.field(f)
		return
	}
	v = asRead(v)
	switch kind := v[0].Kind; {
	case kind == value.Null:
	case isText(kind):
		j.Out = appendText(j.Out, v[0].Text)
	default:
		start := len(j.Out)
		if j.value(v); !j.full && j.Out[start] == '"' { // a colour, a date or a float with a name
			j.Out = appendText(j.Out[:start], string(j.Out[start+1:len(j.Out)-1]))
		}
	}
}

// appendText puts an apostrophe before text that a spreadsheet would run.
func appendText(out []byte, text string) []byte {
	if looksLikeFormula(text) {
		out = append(out, '\'')
	}
	return append(out, strings.ToValidUTF8(text, "\uFFFD")...)
}

func looksLikeFormula(text string) bool {
	if digits, negative := strings.CutPrefix(text, "-"); negative && isDecimal(digits) {
		return false
	}
	for i, r := range text {
		if strings.ContainsRune("=+-@＝＋－＠", r) || i == 0 && (r == '\t' || r == '\r') {
			return true
		}
		// Spreadsheets may trim these first.
		if !unicode.IsSpace(r) && !unicode.IsControl(r) {
			break
		}
	}
	return false
}

func isDecimal(text string) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	return whole != "" && strings.Trim(whole, "0123456789") == "" && strings.Trim(fraction, "0123456789") == ""
}

func (w *csvWriter) header(names []string) {
	Unique(names, exact)
	w.Raw(byteOrderMark)
	for i, name := range names {
		if i > 0 {
			w.Raw(",")
		}
		w.cell(appendText(nil, name))
	}
	w.Raw(lineEnd)
}

func (w *csvWriter) line(name string) {
	start := len(w.json.Out)
	w.json.Out = appendText(w.json.Out, name)
	w.cell(w.json.Out[start:])
	for _, cell := range w.cells[1:] {
		w.Raw(",")
		w.cell(w.json.Out[cell.start:cell.end])
	}
	w.Raw(lineEnd)
}

// cell also quotes the separators that spreadsheets use in other regions.
func (w *csvWriter) cell(text []byte) {
	if !bytes.ContainsAny(text, "\",\r\n;\t") {
		w.Out = append(w.Out, text...)
		return
	}
	w.Raw(`"`)
	for _, b := range text {
		if w.Out = append(w.Out, b); b == '"' {
			w.Raw(`"`)
		}
	}
	w.Raw(`"`)
}
