package values

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
)

// ParseCSV reads what --csv writes, as the document of a DataTable.
// Dots in a column's name nest, and empty cells are left out.
func ParseCSV(data []byte) (Document, error) {
	reader := csv.NewReader(bytes.NewReader(data))
	header, err := reader.Read()
	if err != nil {
		return Document{}, err
	}
	if header[0] != "$row" {
		return Document{}, errors.New("it does not start with the column $row and a comma, as uefs writes it")
	}
	columns := make([][][]byte, len(header))
	for i, name := range header {
		columns[i] = bytes.SplitN([]byte(name), []byte("."), maxDepth)
	}
	var out csvDocument
	out.quoter = json.NewEncoder(&out)
	out.quoter.SetEscapeHTML(false)
	out.WriteString(`{"RowStruct":{`)
	for reader.ReuseRecord = true; ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return Parse(append(out.Bytes(), "}}"...))
		} else if err != nil {
			return Document{}, err
		}
		if out.row(columns, cells); out.Len() > maxCSVGrowth*len(data) && out.Len() > 1<<20 {
			return Document{}, errors.New("its column names are too long for its cells")
		}
	}
}

// maxCSVGrowth bounds a document, which repeats the column names in every row.
const maxCSVGrowth = 64

type csvDocument struct {
	bytes.Buffer
	quoter *json.Encoder
}

func (d *csvDocument) row(columns [][][]byte, cells []string) {
	d.key(cells[0])
	d.WriteByte('{')
	var open [][]byte
	for i, cell := range cells {
		if i == 0 || cell == "" {
			continue
		}
		outer, name := columns[i][:len(columns[i])-1], columns[i][len(columns[i])-1]
		shared := 0
		for shared < min(len(open), len(outer)) && bytes.Equal(open[shared], outer[shared]) {
			shared++
		}
		d.close(len(open) - shared)
		for _, part := range outer[shared:] {
			d.key(string(part))
			d.WriteByte('{')
		}
		open = outer
		if d.key(string(name)); cell[0] != '"' && json.Valid([]byte(cell)) {
			d.WriteString(cell)
		} else {
			_ = d.quoter.Encode(cell) // a buffer takes anything
		}
	}
	d.close(len(open) + 1)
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
