package render

import (
	"errors"
	"slices"

	"github.com/uefs/uefs/internal/asset/locres"
	"github.com/uefs/uefs/internal/asset/property"
)

// Rows is the default style, in which a table is its properties and its rows.
type Rows struct {
	// Plain writes a text as its string and an enum as its label.
	Plain bool
}

func (s Rows) begin(limit int) *rowsWriter {
	w := &rowsWriter{writer: writer{limit: limit}, plain: s.Plain}
	w.Open('{')
	return w
}

// Table implements Style.
func (s Rows) Table(p *Package, export int, table *property.Export) ([]byte, error) {
	w := s.begin(p.Limit)
	w.table(table)
	if len(p.Header.Exports) > 1 {
		w.exports(p, export)
	}
	return w.end('}')
}

// Package implements Style.
func (s Rows) Package(p *Package) ([]byte, error) {
	w := s.begin(p.Limit)
	w.exports(p, -1)
	return w.end('}')
}

// Export implements Style.
func (s Rows) Export(p *Package, export int, decoded *property.Export) ([]byte, error) {
	w := s.begin(p.Limit)
	w.member("$name", p.Header.Exports[export].Name)
	w.identity(p, export)
	w.content(decoded)
	w.media(p, export)
	return w.end('}')
}

// Outline stands in for a package of which no export decodes. It says why, and
// what the header tells of them.
func Outline(p *Package, problem error) ([]byte, error) {
	w := Rows{}.begin(p.Limit)
	w.member(errorKey, problem.Error())
	w.exports(&Package{Header: p.Header, Reader: p.Reader, Media: p.Media}, -1)
	return w.end('}')
}

// ExportOutline stands in for an export that does not decode.
func ExportOutline(p *Package, export int, problem error) ([]byte, error) {
	w := Rows{}.begin(p.Limit)
	w.member(errorKey, problem.Error())
	w.media(p, export)
	return w.end('}')
}

func (w *rowsWriter) exports(p *Package, except int) {
	misfits := false
	w.key("$exports")
	w.Open('{')
	for i, name := range ExportNames(p.Header) {
		if i == except || w.full {
			continue
		}
		w.key(name)
		w.Open('{')
		if w.identity(p, i); p.Decode != nil {
			if decoded, err := p.Decode(i); err != nil {
				w.member(errorKey, err.Error())
				misfits = misfits || errors.Is(err, property.ErrMismatch)
			} else {
				w.content(decoded)
			}
		}
		w.media(p, i)
		w.Close('}')
	}
	// Only a table's end proves its decoding, so other exports may fit by chance.
	if w.Close('}'); misfits && except < 0 {
		w.member(warningKey, "the mappings do not fit some exports; if they are from another build, the other exports may be misread")
	}
}

func (w *rowsWriter) identity(p *Package, export int) {
	header := &p.Header.Exports[export]
	w.key("$class")
	w.leaf(p.Reader.Reference(header.Class))
	if header.Outer != 0 {
		w.key("$outer")
		w.leaf(p.Reader.Reference(header.Outer))
	}
	if header.Super != 0 {
		w.key("$super")
		w.leaf(p.Reader.Reference(header.Super))
	}
}

func (w *rowsWriter) content(e *property.Export) {
	w.key("$properties")
	w.Open('{')
	w.body(e)
	w.Close('}')
	if e.Stopped != nil {
		w.member(errorKey, e.Stopped.Error())
		return
	}
	if e.Defaults != nil {
		w.key("$defaults")
		w.value(e.Defaults)
	}
	if e.Members != nil {
		w.key("$members")
		w.value(e.Members)
	}
	w.nativeBytes(e)
}

func (w *rowsWriter) nativeBytes(e *property.Export) {
	w.key("$nativeBytes")
	w.Int(e.NativeBytes)
}

func (w *rowsWriter) table(e *property.Export) {
	if w.body(e); e.NativeBytes > 0 {
		w.nativeBytes(e)
	}
}

// body writes an export's properties, and a table's content, into the open object.
func (w *rowsWriter) body(e *property.Export) {
	if e.Doubt != "" {
		w.member(warningKey, e.Doubt)
	}
	rowsDue := e.Rows != nil && !e.Rows.Curves
	fields := w.push(e.Properties[1:])
	for i := range fields {
		if w.key(fields[i].key); rowsDue && fields[i].key == property.RowStruct {
			w.rows(e.Rows)
			rowsDue = false
		} else {
			w.field(&fields[i])
		}
	}
	w.pop(fields)
	switch {
	case rowsDue:
		w.key(property.RowStruct)
		w.rows(e.Rows)
	case e.Rows != nil && e.Rows.Curves:
		w.member("$mode", e.Rows.Mode.String())
		w.key("$curves")
		w.rows(e.Rows)
	case e.Strings != nil:
		w.stringTable(e.Strings)
	}
}

func (w *rowsWriter) rows(rows *property.Rows) { w.eachRow(rows, w.value) }

func (w *rowsWriter) stringTable(s *property.Strings) {
	w.member("$namespace", s.Namespace)
	w.key("$strings")
	w.value(s.Entries)
	if len(s.Metadata) > 1 {
		w.key("$metadata")
		w.value(s.Metadata)
	}
}

func rowNames(rows *property.Rows) []string {
	if !mayRepeat(rows.Names, exact) {
		return rows.Names
	}
	names := slices.Clone(rows.Names)
	Unique(names, exact)
	return names
}

// Translations writes a .locres, which is the same in every style.
func Translations(namespaces []locres.Namespace, limit int) ([]byte, error) {
	w := Rows{}.begin(limit)
	for i, name := range uniqueKeys(namespaces, func(n locres.Namespace) string { return n.Name }) {
		w.key(name)
		w.Open('{')
		entries := namespaces[i].Entries
		for j, key := range uniqueKeys(entries, func(e locres.Entry) string { return e.Key }) {
			w.member(key, entries[j].Text)
		}
		w.Close('}')
	}
	return w.end('}')
}

func uniqueKeys[T any](items []T, keyOf func(T) string) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = keyOf(item)
	}
	Unique(keys, exact)
	return keys
}
