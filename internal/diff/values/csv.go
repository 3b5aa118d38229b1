package values

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// rowKey heads the column of the rows' names.
const rowKey = "$row"

var errNoRowColumn = errors.New("it lacks the column $row, which uefs writes")

// headerCell matches the cell $row or $error, and the separators on its two sides.
var headerCell = regexp.MustCompile(`(?:^|([,;\t|\r\n])) *"?(\$row|\$error)"? *(?:$|([,;\t|\r\n]))`)

// A header is the line of a CSV that names its columns.
type header struct {
	start     int
	separator rune
	// key is rowKey or errorKey, or "" if there is no header.
	key string
}

// findHeader passes over what a spreadsheet or its user has put above the header.
func findHeader(data []byte) header {
	const enough = 16 << 10
	match := headerCell.FindSubmatchIndex(data[:min(len(data), enough)])
	if match == nil {
		return header{}
	}
	h := header{start: bytes.LastIndexAny(data[:match[4]], "\r\n") + 1, separator: ',', key: string(data[match[4]:match[5]])}
	for _, at := range [...]int{match[2], match[6]} {
		if at >= 0 && data[at] != '\r' && data[at] != '\n' {
			h.separator = rune(data[at])
		}
	}
	return h
}

// IsCSV reports whether data starts as a file that --csv wrote.
func IsCSV(data []byte) bool { return findHeader(data).key != "" }

// reader starts at the header. A spreadsheet may write any end of line, also within a cell.
func (h header) reader(data []byte) *csv.Reader {
	data = bytes.ReplaceAll(data[h.start:], []byte("\r\n"), []byte("\n"))
	reader := csv.NewReader(bytes.NewReader(bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))))
	reader.FieldsPerRecord = -1
	reader.Comma = h.separator
	return reader
}

// A column is the place of some cells, and their way into a row.
type column struct {
	at   int
	keys []string
}

// columnsOf puts the columns of one struct side by side, wherever they were moved.
func columnsOf(names []string) []column {
	var columns []column
	firstUse := map[string]int{}
	order := make([][]int, len(names))
	for at, name := range names {
		if name == rowKey || name == "" {
			continue
		}
		keys := strings.SplitN(name, ".", maxDepth)
		end := -1
		for _, key := range keys {
			end += len(key) + 1
			if firstUse[name[:end]] == 0 {
				firstUse[name[:end]] = at + 1
			}
			order[at] = append(order[at], firstUse[name[:end]])
		}
		columns = append(columns, column{at, keys})
	}
	slices.SortStableFunc(columns, func(a, b column) int { return slices.Compare(order[a.at], order[b.at]) })
	return columns
}

// ParseCSV reads what --csv writes, also after a spreadsheet has saved it, as the
// document of a DataTable. Dots in a column's name nest, and empty cells are left out.
func ParseCSV(data []byte) (Document, error) {
	if !utf8.Valid(data) {
		return Document{}, errors.New("it is not in UTF-8 or UTF-16; save it as \"CSV UTF-8\"")
	}
	found := findHeader(data)
	if found.key != rowKey {
		return Document{}, errNoRowColumn
	}
	reader := found.reader(data)
	names, err := reader.Read()
	if err != nil {
		return Document{}, err
	}
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	out := csvDocument{rowColumn: slices.Index(names, rowKey), decimalComma: reader.Comma != ','}
	if out.rowColumn < 0 {
		return Document{}, errNoRowColumn
	}
	columns := columnsOf(names)
	out.quoter = json.NewEncoder(&out)
	out.quoter.SetEscapeHTML(false)
	out.WriteString(`{"RowStruct":{`)
	reader.ReuseRecord = true
	for work := 0; ; work += len(columns) {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return Parse(append(out.Bytes(), "}}"...))
		case err != nil:
			return Document{}, err
		case hasText(cells[min(len(cells), len(names)):]), len(cells) <= out.rowColumn && hasText(cells):
			line, _ := reader.FieldPos(0)
			return Document{}, fmt.Errorf("its line %d, counted from the header, does not have the header's columns", line)
		case out.Len()+work > max(maxCSVGrowth*len(data), 1<<20):
			return Document{}, errors.New("its column names are too long for its cells")
		case hasText(cells):
			out.row(columns, cells)
		}
	}
}

func hasText(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// maxCSVGrowth bounds a document, which repeats the column names in every row.
const maxCSVGrowth = 64

type csvDocument struct {
	bytes.Buffer
	quoter    *json.Encoder
	rowColumn int
	// decimalComma is set if commas do not separate cells, and so may be in numbers.
	decimalComma bool
}

func (d *csvDocument) row(columns []column, cells []string) {
	d.key(cells[d.rowColumn])
	d.WriteByte('{')
	var open []string
	for _, c := range columns {
		if c.at >= len(cells) || cells[c.at] == "" {
			continue
		}
		outer := c.keys[:len(c.keys)-1]
		shared := 0
		for shared < min(len(open), len(outer)) && open[shared] == outer[shared] {
			shared++
		}
		d.close(len(open) - shared)
		for _, key := range outer[shared:] {
			d.key(key)
			d.WriteByte('{')
		}
		open = outer
		d.key(c.keys[len(outer)])
		d.cell(cells[c.at])
	}
	d.close(len(open) + 1)
}

var numberWithComma = regexp.MustCompile(`^-?(?:0|[1-9]\d*),\d+(?:[eE][-+]?\d+)?$`)

// cell writes the value that a spreadsheet would take a cell for.
func (d *csvDocument) cell(text string) {
	switch {
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		d.WriteString(strings.ToLower(text))
	case d.decimalComma && numberWithComma.MatchString(text):
		d.WriteString(strings.Replace(text, ",", ".", 1))
	case text[0] != '"' && json.Valid([]byte(text)):
		d.WriteString(text)
	default:
		_ = d.quoter.Encode(text) // a buffer takes anything
	}
}

func (d *csvDocument) key(name string) {
	if d.Bytes()[d.Len()-1] != '{' {
		d.WriteByte(',')
	}
	_ = d.quoter.Encode(name)
	d.WriteByte(':')
}

func (d *csvDocument) close(objects int) {
	for range objects {
		d.WriteByte('}')
	}
}
