package property

import (
	"errors"
	"fmt"
	"iter"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// RowStruct is the property that names the type of a DataTable's rows.
const RowStruct = "RowStruct"

// CurveMode says what the rows of a CurveTable are.
type CurveMode uint8

// The modes, as stored.
const (
	NoCurves CurveMode = iota
	SimpleCurves
	RichCurves
)

func (m CurveMode) String() string { return [...]string{"Empty", "SimpleCurves", "RichCurves"}[m] }

// Rows are those of a table that has been decoded to its end. Only their names
// are kept; All decodes them again, so that one at a time is in memory.
type Rows struct {
	Names []string
	// Curves is set for a CurveTable.
	Curves bool
	Mode   CurveMode

	decoder decoder
	rowType *schema.Type
	start   asset.Cursor
	cost    int
}

// All yields each row's number and value. A value lasts until the next.
func (r *Rows) All() iter.Seq2[int, value.Value] {
	return func(yield func(int, value.Value) bool) {
		d := &r.decoder
		d.Cursor, d.spent = r.start, 0
		for i := range r.Names {
			d.Skip(8)
			d.spend(nodeCost + len(r.Names[i]))
			if !yield(i, d.row(r.rowType)) {
				return
			}
		}
	}
}

// Progress is the share of all the values that All has yielded.
func (r *Rows) Progress() float64 { return float64(r.decoder.spent) / float64(max(r.cost, 1)) }

func (d *decoder) row(t *schema.Type) value.Value {
	d.tape = d.tape[:0]
	d.composite(t)
	return d.tape
}

func (d *decoder) rows(count int, t *schema.Type) *Rows {
	r := &Rows{Names: make([]string, 0, count), rowType: t, start: d.Cursor}
	before := d.spent
	d.inRows = true
	for ; count > 0 && d.ok(); count-- {
		name := d.FName()
		d.spend(nodeCost + len(name))
		r.Names = append(r.Names, name)
		if d.row(t); d.Err() != nil {
			d.failedAt.row = name
		}
	}
	// The copy has a reader of its own, whose budget other exports cannot spend.
	reader := *d.Reader
	r.decoder, r.cost = *d, d.spent-before
	r.decoder.Reader = &reader
	return r
}

// minRowSize is that of a row's name.
const minRowSize = 8

func (d *decoder) dataTable(e *Export) {
	t, stored := &anyList, e.Properties.Field(RowStruct)
	if stored != nil && stored[0].Kind == value.Object {
		t = &d.reference(int32(stored[0].Bits)).asType
	}
	count := d.Count(minRowSize)
	if stored == nil && d.unversioned && count > 0 {
		d.Fail(ErrNoRowStruct)
	}
	start := d.mark()
	if e.Rows = d.rows(count, t); !d.unversioned && d.native(t) != nil && !d.keep(&start) {
		e.Rows = d.rows(count, &anyList)
	}
	for _, g := range d.games {
		if g.afterRows != nil && d.Len() > 0 {
			g.afterRows(d, e, t)
		}
	}
	d.rowsProven = d.rowsProven || !d.unversioned && count > 0 && stored != nil
	// A subclass may well add data of its own after the rows.
	if class := d.class().Name; !d.rowsProven || d.unversioned || class == "DataTable" || class == "CompositeDataTable" {
		d.endTable(e)
	}
}

// endTable allows bytes after rows that are proven without an exact end, as by their tags.
func (d *decoder) endTable(e *Export) {
	if !d.rowsProven {
		d.mustEnd()
	} else if d.Len() > 0 {
		e.addDoubt(fmt.Sprintf("%d bytes follow the rows and are not decoded; the game adds them to the format, and --exports gives them", d.Len()))
	}
}

// HasRows reports whether a tagged export of an unknown class is a DataTable: it
// names a row struct, and rows fill the rest of it.
func (r *Reader) HasRows(export int) (bool, error) {
	if verdict, known := r.hasRows[export]; known {
		return verdict, nil
	}
	e, err := r.properties(export)
	if err == nil && e.Properties.Field(RowStruct) != nil {
		e, err = r.Export(export, asset.DataTable)
		r.hasRows[export] = err == nil && e.NativeBytes == 0 || errors.Is(err, ErrTooLarge)
	}
	return r.hasRows[export], err
}

var simpleCurve, richCurve = structNamed("SimpleCurve"), structNamed("RichCurve")

func (d *decoder) curveTable(e *Export) {
	count, mode, t := d.Count(minRowSize), RichCurves, richCurve
	if d.has(curveTableMode) {
		mode = CurveMode(d.U8())
	}
	if mode > RichCurves {
		d.Fail(errBadValue)
	}
	if mode == SimpleCurves {
		t = simpleCurve
	}
	e.Rows = d.rows(count, t)
	e.Rows.Curves, e.Rows.Mode = true, mode
	d.rowsProven = !d.unversioned && count > 0
	d.endTable(e)
}
