package assets

import (
	"path"
	"slices"
)

// A Row is one row of a table. All the rows of a table have the same fields.
type Row struct {
	Name   string
	Fields Fields
}

// DataTable is a table whose rows are of the struct rowType. For a subclass, set
// the Class and Parent of its export and put further Properties first.
func DataTable(name, rowType string, rows []Row) Package {
	return single(name, Export{
		Class:      "/Script/Engine.DataTable",
		Properties: Fields{{Name: "RowStruct", Value: Object(rowType)}},
		rows:       rowStructs(rowType, rows),
		body: func(w *writer) {
			w.typeIndex(rowType, "UserDefinedStruct")
			w.count(len(rows))
			w.rows(rows)
		},
	})
}

// CompositeTable holds rows that were merged from the tables at the parents' paths.
func CompositeTable(name, rowType string, parents []string, rows []Row) Package {
	tables := Array{Of: Object("")}
	for _, parent := range parents {
		tables.Items = append(tables.Items, Object(parent))
	}
	p := DataTable(name, rowType, rows)
	e := &p.Exports[0]
	e.Class, e.Properties = "/Script/Engine.CompositeDataTable", slices.Insert(e.Properties, 0, Field{"ParentTables", tables})
	return p
}

// CurveTable is a table whose rows are RichCurves.
func CurveTable(name string, rows []Row) Package {
	return single(name, Export{
		Class: "/Script/Engine.CurveTable",
		rows:  rowStructs("/Script/Engine.RichCurve", rows),
		body: func(w *writer) {
			if w.count(len(rows)); w.Release >= 422 {
				w.u8(2) // rich curves
			}
			w.rows(rows)
		},
	})
}

func rowStructs(rowType string, rows []Row) []Struct {
	structs := make([]Struct, len(rows))
	for i, row := range rows {
		structs[i] = Struct{rowType, row.Fields}
	}
	return structs
}

func (w *writer) rows(rows []Row) {
	for _, row := range rows {
		w.name(row.Name)
		w.list(row.Fields)
	}
}

// An Entry is one text of a StringTable or a .locres.
type Entry struct{ Key, Text string }

// StringTable is a table of texts, to which a TableText can point.
func StringTable(name, namespace string, entries []Entry) Package {
	return single(name, Export{Class: "/Script/Engine.StringTable", body: func(w *writer) {
		w.string(namespace)
		w.count(len(entries))
		for _, entry := range entries {
			w.string(entry.Key)
			w.string(entry.Text)
		}
		w.count(0) // metadata
	}})
}

// PathOf returns the path of a package's main object, such as "/Game/X.X".
func PathOf(packageName string) string { return packageName + "." + path.Base(packageName) }
