package convert

import (
	"fmt"
	"io"

	"github.com/uefs/uefs/convert/internal/render"
	"github.com/uefs/uefs/internal/asset"
)

// An Export is one object of a package.
type Export struct {
	// Name differs from that of every other export, whatever the case.
	Name string
	// Data is its stored bytes. Reads fail if the package lacks them.
	Data *io.SectionReader
}

// Exports lists a package's exports, in stored order.
func (c *Converter) Exports(f File) ([]Export, error) {
	pkg, err := c.library.NewJob().Open(c.keyless.keyed(f))
	if err != nil {
		return nil, err
	}
	exports := make([]Export, len(pkg.Exports))
	for i, name := range render.ExportNames(pkg) {
		exports[i] = Export{Name: name, Data: exportData(pkg, i)}
	}
	return exports, nil
}

func exportData(pkg *asset.Package, export int) *io.SectionReader {
	if err := pkg.CheckData(export); err != nil {
		return io.NewSectionReader(absent{err}, 0, pkg.Exports[export].Size)
	}
	return pkg.ExportData(export)
}

// absent keeps missing bytes from passing for an empty file.
type absent struct{ cause error }

func (a absent) ReadAt([]byte, int64) (int, error) { return 0, a.cause }

// ExportJSON converts export number i of those that Exports lists. It fails as
// JSON does.
func (c *Converter) ExportJSON(f File, i int) (Document, error) {
	run := c.begin(f)
	data, problem := run.exportJSON(f, i)
	return run.finish(data, problem, render.Error)
}

func (c *conversion) exportJSON(f File, export int) ([]byte, error) {
	if err := c.open(f); err != nil {
		return nil, err
	}
	if export < 0 || export >= len(c.pkg.Exports) {
		return nil, fmt.Errorf("it has no export number %d", export)
	}
	decoded, err := c.decode(export)
	if err != nil {
		data, _ := render.ExportOutline(c.source(), export, err) // with none, the problem stands alone
		return data, err
	}
	return c.written(c.style.Export(c.source(), export, decoded))
}
