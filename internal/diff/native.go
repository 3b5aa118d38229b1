package diff

import (
	"fmt"
	"io"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/layout"
)

// An openPackage is one side's package, for comparing its exports.
type openPackage struct {
	*asset.Package
	job    *asset.Job
	values *property.Reader
	// hasNative is set once an export is found to have native data.
	hasNative bool
}

func (r *run) openPackage(p pair, side Side) (*openPackage, error) {
	catalog := r.games[side].Catalog
	job := catalog.Library.NewJob()
	header, err := job.Open(catalog.File(r.stored(p, side)))
	if err != nil {
		return nil, err
	}
	options := property.Options{Mappings: catalog.Mappings, Warn: func(error) {}}
	return &openPackage{Package: header, job: job, values: property.NewReader(job, header, maxDocumentSize, options)}, nil
}

// nameOf returns an export's path within its package, such as "BP_Door_C:Open".
func (p *openPackage) nameOf(export int) string {
	object := p.job.Object(p.Package, int32(export+1))
	return strings.TrimPrefix(object.Path(), object.Package()+".")
}

// hashNative hashes what follows an export's properties, or all of it if those do not decode.
func (p *openPackage) hashNative(export int) ([32]byte, error) {
	data := p.ExportData(export)
	size := data.Size()
	kind, _ := p.job.TableKind(p.Package, export)
	if decoded, err := p.values.Export(export, kind); err == nil && decoded.Stopped == nil {
		size = decoded.NativeBytes
	}
	p.hasNative = p.hasNative || size > 0
	return hashOf(io.NewSectionReader(data, data.Size()-size, size))
}

func hashOf(r io.Reader) ([32]byte, error) {
	hash := hashers.Get().(*blake3.Hasher)
	defer hashers.Put(hash)
	hash.Reset()
	_, err := io.Copy(hash, r)
	return [32]byte(hash.Sum(nil)), err
}

// nativeChanges names the exports that both sides have, and whose native data
// differs, and reports whether any has such data. It only adds detail, so a
// package that cannot be read has none.
func (c *comparison) nativeChanges() (names []string, hasNative bool) {
	if !c.head.has(Old) || !c.head.has(New) || !layout.IsPackage(c.stored(c.head, New)) {
		return nil, false
	}
	before, beforeErr := c.openPackage(c.head, Old)
	after, afterErr := c.openPackage(c.head, New)
	if beforeErr != nil || afterErr != nil {
		return nil, false
	}
	earlier := make(map[string]int, len(before.Exports))
	for i := range before.Exports {
		earlier[before.nameOf(i)] = i
	}
	// Exports may overlap, so the work is bounded by the files and not by their sum.
	budget := 2 * (sizeOf(before.File) + sizeOf(after.File))
	for j := range after.Exports {
		name := after.nameOf(j)
		i, found := earlier[name]
		if !found {
			continue
		}
		budget -= before.ExportData(i).Size() + after.ExportData(j).Size()
		if budget < 0 || c.ctx.Err() != nil {
			break
		}
		old, oldErr := before.hashNative(i)
		edited, editedErr := after.hashNative(j)
		if oldErr == nil && editedErr == nil && old != edited {
			names = append(names, name)
		}
	}
	return names, after.hasNative
}

func sizeOf(f asset.File) int64 {
	if f.Exports == nil {
		return f.Main.Size()
	}
	return f.Main.Size() + f.Exports.Size()
}

// listOfExports returns such as "the export A", or "the exports A, B and 3 more".
func listOfExports(names []string) string {
	const most = 10
	switch {
	case len(names) == 1:
		return "the export " + names[0]
	case len(names) > most:
		return fmt.Sprintf("the exports %s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return "the exports " + strings.Join(names, ", ")
}
