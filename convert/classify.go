package convert

import (
	"path"
	"strings"

	"github.com/uefs/uefs/internal/asset"
)

// A Kind is a sort of table.
type Kind uint8

// The kinds. Subclasses and composite tables count as what they derive from.
const (
	KindOther        = Kind(asset.NoTable)
	KindDataTable    = Kind(asset.DataTable)
	KindCurveTable   = Kind(asset.CurveTable)
	KindStringTable  = Kind(asset.StringTable)
	KindTranslations = KindStringTable + 1
)

// Classify tells tables from other assets, nearly always from the start of the
// header alone. It fails only if that cannot be read; a malformed one is KindOther.
func (c *Converter) Classify(f File) (Kind, error) {
	if isLocres(f) {
		return KindTranslations, nil
	}
	f = c.keyless.keyed(f)
	failure := c.mappings.lastFailure.Load()
	kind, certain, err := c.library.Sniff(f)
	if err == nil && !certain {
		kind, err = c.begin(f).tryTable(f)
	}
	if since := c.mappings.failureSince(failure); since != nil {
		return KindOther, since
	}
	if asset.IsReadError(err) {
		return KindOther, err
	}
	return Kind(kind), nil
}

func isLocres(f File) bool { return strings.EqualFold(path.Ext(f.Path), ".locres") }

func (c *conversion) tryTable(f File) (asset.TableKind, error) {
	if err := c.open(f); err != nil {
		return asset.NoTable, err
	}
	_, kind := c.mainTable()
	return kind, c.unreadable
}

// mainTable finds the table that is named as its package is, or else the first.
func (c *conversion) mainTable() (export int, kind asset.TableKind) {
	if named, found := c.pkg.FindExport(path.Base(c.pkg.Name)); found {
		if kind := c.tableKind(named); kind != asset.NoTable {
			return named, kind
		}
	}
	for i := range c.pkg.Exports {
		if c.pkg.Exports[i].TopLevel() {
			if kind := c.tableKind(i); kind != asset.NoTable {
				return i, kind
			}
		}
	}
	return 0, asset.NoTable
}

// tableKind decodes an export if nothing else tells whether it is a table.
func (c *conversion) tableKind(export int) asset.TableKind {
	kind, certain := c.job.TableKind(c.pkg, export)
	if certain {
		return kind
	}
	isTable, err := c.reader.HasRows(export)
	if c.note(err); !isTable {
		return asset.NoTable
	}
	return kind
}
