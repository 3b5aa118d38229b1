package asset

import (
	"slices"
	"strings"
)

// A TableKind says which body follows an export's properties.
type TableKind uint8

// The kinds of table. Subclasses count.
const (
	NoTable TableKind = iota
	DataTable
	CurveTable
	StringTable
)

type tableClass struct {
	module, name string
	kind         TableKind
}

// tableClasses are recognised by hash, with no global container or mappings.
var tableClasses = slices.Concat([]tableClass{
	{engineModule, "DataTable", DataTable},
	{engineModule, "CompositeDataTable", DataTable},
	{engineModule, "MirrorDataTable", DataTable},
	{engineModule, "CurveTable", CurveTable},
	{engineModule, "CompositeCurveTable", CurveTable},
	{engineModule, "StringTable", StringTable},
	{"/Script/CommonUI", "CommonGenericInputActionDataTable", DataTable},
	{"/Script/Gridly", "GridlyDataTable", DataTable},
}, mk1TableClasses)

var tableKindsByID, tableKindsByName = func() (map[ObjectID]TableKind, map[string]TableKind) {
	byID, byName := map[ObjectID]TableKind{}, map[string]TableKind{}
	for _, t := range tableClasses {
		byID[ScriptID(t.module, t.name)], byName[t.name] = t.kind, t.kind
	}
	return byID, byName
}()

// rowStruct is a property that every DataTable has, so a tagged one has the name.
const rowStruct = "RowStruct"

// A classGuess is what the name of a class shows.
type classGuess struct {
	kind TableKind
	// known is false if the class is unknown, and kind only follows from the
	// end of its name.
	known bool
}

func (l *Library) guessKind(name string) classGuess {
	if kind, known := tableKindsByName[name]; known {
		return classGuess{kind, true}
	}
	if l.options.Types != nil {
		if ancestry := l.options.Types.Ancestry(name); len(ancestry) > 0 {
			for _, ancestor := range ancestry {
				if kind, known := tableKindsByName[ancestor]; known {
					return classGuess{kind, true}
				}
			}
			return classGuess{NoTable, true}
		}
	}
	if strings.HasSuffix(name, "DataTable") {
		return classGuess{kind: DataTable}
	}
	return classGuess{}
}

// TableKind tells a table by its class. No header gives a class's superclass,
// so an unknown one in a tagged package with the name "RowStruct" may be a
// DataTable: that is not certain, and only decoding it tells.
func (j *Job) TableKind(p *Package, export int) (kind TableKind, certain bool) {
	e := &p.Exports[export]
	if e.Flags&ObjectClassDefault != 0 || e.Class == 0 {
		return NoTable, true
	}
	if e.Class < 0 {
		if kind, known := tableKindsByID[p.Imports[-1-e.Class].ID]; known {
			return kind, true
		}
	}
	var guess classGuess
	if e.Class < 0 && p.Imports[-1-e.Class].ID.kind() != idPackage {
		if class := j.Object(p, e.Class); class.IsScript() && !class.Unresolved {
			guess = j.library.guessKind(class.Name)
		}
	}
	switch {
	case guess.known || p.Unversioned():
		return guess.kind, true
	case !e.TopLevel() || !j.linksOf(p).namesRowStruct():
		return NoTable, true
	}
	return DataTable, guess.kind == DataTable
}

func (l *links) namesRowStruct() bool {
	if l.hasRowStruct == nil {
		l.hasRowStruct = new(slices.Contains(l.p.Names, rowStruct))
	}
	return *l.hasRowStruct
}
