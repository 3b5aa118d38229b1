package property

import (
	"errors"
	"fmt"
	"io"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// An Export is a decoded object.
type Export struct {
	// Properties is a struct.
	Properties value.Value
	// NativeBytes is the size of what follows all that was decoded.
	NativeBytes int64
	// Rows is set for a DataTable or CurveTable, and Strings for a StringTable.
	Rows    *Rows
	Strings *Strings
	// Doubt, if set, says why values that decoded may yet be under wrong names.
	Doubt string

	layout *schema.Layout
}

// Export decodes an export's properties and, if it is a table, its body.
func (r *Reader) Export(export int, kind asset.TableKind) (*Export, error) {
	size := r.pkg.Exports[export].Size
	switch kind {
	case asset.DataTable:
		return r.read(export, size, (*decoder).dataTable)
	case asset.CurveTable:
		return r.read(export, size, (*decoder).curveTable)
	case asset.StringTable:
		return r.read(export, size, (*decoder).stringTable)
	}
	// Properties are short, and what follows them may be a whole texture.
	const likelyEnough = 64 << 10
	if size > likelyEnough {
		if e, err := r.read(export, likelyEnough, nil); err == nil {
			return e, nil
		}
	}
	return r.read(export, min(size, MaxExportSize), nil)
}

// read decodes the first size bytes of an export. Where the header allows
// several releases it keeps the likeliest of those that leave least undecoded.
func (r *Reader) read(export int, size int64, body func(*decoder, *Export)) (*Export, error) {
	data, err := r.load(export, size)
	if err != nil {
		return nil, err
	}
	var (
		best  *Export
		least int
		tried []*decoder
	)
	for _, release := range r.pkg.Releases {
		d := &decoder{Reader: r, dialect: dialectOf(r.pkg, release), unversioned: r.pkg.Unversioned(), export: export}
		if d.repeats(tried) {
			continue
		}
		tried = append(tried, d)
		d.Cursor = asset.NewCursor(data, r.pkg.Names)
		e := d.wholeExport(body)
		if d.ok() && (best == nil || d.undecoded < least) {
			best, least = e, d.undecoded
		}
		if d.fatal != nil || best != nil && least == 0 {
			break
		}
	}
	spent := len(data) / nodeCost // exports may overlap, so reading is not free
	for _, d := range tried {
		spent = max(spent, d.spent)
	}
	if r.budget -= spent; best != nil {
		return best, nil
	}
	return nil, tried[0].failure()
}

func (r *Reader) load(export int, size int64) ([]byte, error) {
	if err := r.pkg.CheckData(export); err != nil {
		return nil, err
	}
	if size > MaxExportSize || r.budget <= 0 {
		return nil, ErrTooLarge
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r.pkg.ExportData(export), data); err != nil {
		return nil, &asset.ReadError{Err: err}
	}
	return data, nil
}

// repeats reports whether d would only do as one of the others did.
func (d *decoder) repeats(others []*decoder) bool {
	for _, other := range others {
		if (other.dialect^d.dialect)&other.asked == 0 {
			return true
		}
	}
	return false
}

// failure names the likeliest cause of a failed decode.
func (d *decoder) failure() error {
	err := d.Err()
	switch {
	case d.fatal != nil:
		return d.fatal
	case !d.unversioned:
		return fmt.Errorf("%w: %w", asset.ErrMalformed, err)
	case d.Mappings() == nil:
		return ErrNoMappings
	case errors.Is(err, ErrUnresolvedType), errors.Is(err, ErrNoRowStruct):
		return err
	}
	return fmt.Errorf("%w (%w)", ErrMismatch, err)
}

func (d *decoder) class() *schema.Type { return &d.reference(d.pkg.Exports[d.export].Class).asType }

func (d *decoder) wholeExport(body func(*decoder, *Export)) *Export {
	header := &d.pkg.Exports[d.export]
	if !d.unversioned && d.has(controlByte) && d.U8()&hasOverrides != 0 {
		d.Skip(1)
	}
	d.list(d.class())
	e := &Export{Properties: d.take()}
	if header.Flags&asset.ObjectClassDefault == 0 && d.Bool32() {
		d.Skip(guidSize)
	}
	if body != nil && d.ok() {
		body(d, e)
	}
	e.NativeBytes = header.Size - int64(d.Pos())
	return e
}

// take hands over the tape, and starts another.
func (d *decoder) take() value.Value {
	v := d.tape
	d.tape = nil
	return v
}

func (d *decoder) mustEnd() {
	if d.Len() > 0 {
		d.Fail(errLeftOver)
	}
}
