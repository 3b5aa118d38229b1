package convert

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/uefs/uefs/convert/internal/render"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/locres"
	"github.com/uefs/uefs/internal/asset/property"
)

// JSON converts a table, any other package, or a .locres. It fails only if bytes
// cannot be read: an asset that does not decode gives a Document with a Problem.
func (c *Converter) JSON(f File) (Document, error) {
	run := c.begin(f)
	data, problem := run.json(f)
	return run.finish(data, problem, render.Error)
}

func (c *conversion) json(f File) ([]byte, error) {
	if isLocres(f) {
		namespaces, err := readLocres(f)
		if errors.Is(err, locres.ErrIncomplete) {
			c.warn(fmt.Errorf("%s: %w", f.Path, err))
		} else if err != nil {
			return nil, err
		}
		return c.written(render.Translations(namespaces, c.limit))
	}
	if err := c.open(f); err != nil {
		return nil, err
	}
	export, kind := c.mainTable()
	if kind == asset.NoTable {
		return c.allExports()
	}
	table, err := c.decode(export)
	if err != nil {
		return nil, err
	}
	return c.written(c.style.Table(c.source(), export, table))
}

// allExports gives a problem, and only an outline, if no export decodes or the
// mappings are missing.
func (c *conversion) allExports() ([]byte, error) {
	var first, unmapped error
	decodedAny, source := false, c.source()
	source.Decode = func(export int) (*property.Export, error) {
		decoded, err := c.decode(export)
		if first, decodedAny = cmp.Or(first, err), decodedAny || err == nil; errors.Is(err, property.ErrNoMappings) {
			unmapped = cmp.Or(unmapped, err)
		}
		return decoded, err
	}
	data, err := c.written(c.style.Package(source))
	if decodedAny {
		first = nil
	}
	problem := cmp.Or(err, unmapped, first)
	if problem != nil {
		data, _ = render.Outline(source, problem) // with none, the problem stands alone
	}
	return data, problem
}

var errNotDataTable = errors.New("it is not a DataTable")

// CSV converts the rows of a DataTable. It fails as JSON does.
func (c *Converter) CSV(f File) (Document, error) {
	run := c.begin(f)
	data, problem := run.csv(f)
	return run.finish(data, problem, render.CSVError)
}

func (c *conversion) csv(f File) ([]byte, error) {
	if err := c.open(f); err != nil {
		return nil, err
	}
	export, kind := c.mainTable()
	if kind != asset.DataTable {
		return nil, errNotDataTable
	}
	table, err := c.decode(export)
	if err != nil {
		return nil, err
	}
	if table.Doubt != "" { // a CSV has no place for it
		c.warn(fmt.Errorf("%s: %s", f.Path, table.Doubt))
	}
	return c.written(render.CSV(table.Rows, c.limit))
}
