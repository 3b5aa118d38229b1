package property

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// An Export is a decoded object.
type Export struct {
	// Properties is a struct.
	Properties value.Value
	// NativeBytes is the size of what follows the properties and a table's content.
	NativeBytes int64
	// Rows is set for a DataTable or CurveTable, and Strings for a StringTable.
	Rows    *Rows
	Strings *Strings
	// Defaults is the default value of a Blueprint struct, and Members maps the
	// members of a Blueprint enum to their numbers.
	Defaults, Members value.Value
	// Doubt, if set, says why values that decoded may be wrong all the same.
	Doubt string
	// Stopped, if set, says why Properties holds only the first few.
	Stopped error

	layout *schema.Layout
	texts  *sourceTexts
}

func (e *Export) addDoubt(doubt string) {
	if e.Doubt != "" && doubt != "" {
		e.Doubt += ". Also, "
	}
	e.Doubt += doubt
}

// A body reads what follows an export's properties.
type body func(*decoder, *Export)

var tableBodies = map[asset.TableKind]body{
	asset.DataTable: (*decoder).dataTable, asset.CurveTable: (*decoder).curveTable, asset.StringTable: (*decoder).stringTable,
}

// Export decodes an export's properties and, if it is a table, its content.
func (r *Reader) Export(export int, kind asset.TableKind) (*Export, error) {
	if kind != asset.NoTable {
		return r.read(export, r.pkg.Exports[export].Size, tableBodies[kind])
	}
	if class := &r.reference(r.pkg.Exports[export].Class).asType; slices.Contains(ownFormatClasses, class.Name) {
		return nil, ownFormatClass(class.Name)
	}
	e, err := r.properties(export)
	if err == nil && e.Stopped == nil {
		r.addDefinition(export, e)
	}
	return e, err
}

// properties reads little at first, since they are short and what follows them
// may be a whole texture.
func (r *Reader) properties(export int) (*Export, error) {
	limit := min(r.pkg.Exports[export].Size, MaxPropertiesSize)
	for size := int64(64 << 10); ; size *= 32 {
		e, err := r.read(export, min(size, limit), nil)
		cause := err
		if err == nil {
			cause = e.Stopped
		}
		if _, isBytes := errors.AsType[*misfit](cause); !isBytes || size >= limit {
			return e, err
		}
	}
}

// read decodes the first size bytes of an export. Where the header allows
// several dialects it keeps the likeliest of those that leave least undecoded.
func (r *Reader) read(export int, size int64, body body) (*Export, error) {
	data, err := r.load(export, size)
	if err != nil {
		return nil, err
	}
	var best *decoder
	var tried []*decoder
	for dialect := range dialectsOf(r.pkg) {
		if repeats(dialect, tried) || dialect&bent != 0 && best != nil && best.undecoded == 0 {
			continue
		}
		attempt := func(plan []int) *decoder { return r.attempt(export, data, body, dialect, plan) }
		d := attempt(nil)
		if len(d.choices) > 0 {
			d = settleChoices(d, attempt)
		}
		tried = append(tried, d)
		if d.isProven() && (best == nil || d.explainsMoreThan(best)) {
			best = d
		}
		if d.fatal != nil || best != nil && best.undecoded == 0 && len(best.guessed) == 0 {
			break
		}
	}
	spent := len(data) // exports may overlap, so reading is not free
	for _, d := range tried {
		spent = max(spent, d.spent+d.wasted)
	}
	r.budget -= spent
	if best != nil {
		return best.result, nil
	}
	return likeliest(tried).failure(body == nil)
}

// attempt decodes an export in one dialect. If that turns out to be a survey, it
// decodes it again with the verdicts.
func (r *Reader) attempt(export int, data []byte, body body, dialect dialect, plan []int) *decoder {
	pass := func(g guesses) *decoder {
		d := &decoder{
			Reader: r, Cursor: asset.NewCursor(data, r.pkg.Names), dialect: dialect, unversioned: r.pkg.Unversioned(), export: export,
			guesses: g, answers: answers{plan: plan},
		}
		d.result = d.wholeExport(body)
		return d
	}
	survey := pass(guesses{surveying: true})
	if survey.sites == nil || !survey.ok() {
		return survey
	}
	d := pass(guesses{sites: survey.sites})
	d.asked |= survey.asked
	d.wasted = max(survey.spent-d.spent, 0)
	return d
}

// explainsMoreThan compares two dialects. A wrong one may leave nothing undecoded, where
// a guess makes some poor sense of the bytes.
func (d *decoder) explainsMoreThan(other *decoder) bool {
	if d.undecoded != other.undecoded {
		return d.undecoded < other.undecoded
	}
	return d.dialect&bent == 0 && d.guessCost+margin <= other.guessCost
}

// isProven accepts a dialect that no release has only on the word of tags or of an exact end.
func (d *decoder) isProven() bool {
	return d.ok() && (d.dialect&bent == 0 || !d.unversioned || d.result.NativeBytes == 0 || d.rowsProven)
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

// repeats reports whether a dialect would only do as one of the others did.
func repeats(next dialect, others []*decoder) bool {
	for _, other := range others {
		if (other.dialect^next)&other.asked == 0 {
			return true
		}
	}
	return false
}

func (d *decoder) class() *schema.Type { return &d.reference(d.pkg.Exports[d.export].Class).asType }

func (d *decoder) wholeExport(body body) *Export {
	header := &d.pkg.Exports[d.export]
	if !d.unversioned && d.has(controlByte) && d.U8()&hasOverrides != 0 {
		d.Skip(1)
	}
	d.list(d.class())
	d.properties = d.take()
	e := &Export{Properties: d.properties}
	if header.Flags&asset.ObjectClassDefault == 0 && d.Bool32() {
		d.Skip(guidSize)
	}
	if body != nil && d.ok() {
		body(d, e)
	}
	e.NativeBytes = header.Size - int64(d.Pos())
	if d.unversioned && d.ok() && body == nil && header.Flags&asset.ObjectClassDefault == 0 {
		d.doubtEnd(e.NativeBytes)
	}
	e.addDoubt(d.doubt)
	e.addDoubt(d.guessDoubt())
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
		d.Fail(fmt.Errorf("%d bytes are left over", d.Len()))
	}
}
