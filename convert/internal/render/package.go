package render

import (
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
)

// A Package is what there is to write. Exports are decoded as they are needed, so
// that one at a time is in memory.
type Package struct {
	Header *asset.Package
	Reader *property.Reader
	// Decode's errors are shown in place of the export's properties.
	Decode func(export int) (*property.Export, error)
	// Media returns nil for an export that holds none.
	Media func(export int) *Media
	// Limit bounds the output, in bytes.
	Limit int
}

// A Style is a shape of JSON.
type Style interface {
	// Table writes a package whose main export is a table, already decoded.
	Table(p *Package, export int, table *property.Export) ([]byte, error)
	// Package writes every export of any other package.
	Package(p *Package) ([]byte, error)
	// Export writes one export, already decoded.
	Export(p *Package, export int, decoded *property.Export) ([]byte, error)
}

// ExportNames gives each export a name of its own, whatever the case. Exports that
// share a name are told apart by their outers, as in "Chair.Mesh".
func ExportNames(pkg *asset.Package) []string {
	uses := make(map[string]int, len(pkg.Exports))
	for i := range pkg.Exports {
		uses[strings.ToLower(pkg.Exports[i].Name)]++
	}
	names := make([]string, len(pkg.Exports))
	for i := range pkg.Exports {
		if names[i] = pkg.Exports[i].Name; uses[strings.ToLower(names[i])] > 1 {
			names[i] = qualified(pkg, i)
		}
	}
	Unique(names, strings.ToLower)
	return names
}

// qualified puts as many outers before an export's name as fit a file's name.
func qualified(pkg *asset.Package, export int) string {
	const longest = 200
	e := &pkg.Exports[export]
	name := e.Name
	for e.Outer > 0 {
		if e = &pkg.Exports[e.Outer-1]; len(e.Name)+1+len(name) > longest {
			break
		}
		name = e.Name + "." + name
	}
	return name
}
