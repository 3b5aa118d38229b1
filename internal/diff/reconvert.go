package diff

import (
	"io"
	"maps"
)

// reconversions picks the files that equal bytes do not prove unchanged. One that
// only shows another's text is not among them: that change is told once, at its source.
func (r *run) reconversions() func(pair) bool {
	before, after := r.games[Old], r.games[New]
	if len(after.Tree.Outputs()) == 0 {
		return func(pair) bool { return false }
	}
	if before.Extracted != nil || after.Extracted != nil || !convertAlike(before, after) {
		return func(p pair) bool { return r.isOrigin(r.name(p)) }
	}
	relinked := map[int32]bool{}
	for _, id := range after.Catalog.Converter.Relinked(before.Catalog.Converter) {
		if s, found := after.Layout.ByID(id); found {
			relinked[int32(s.Position())] = true
		}
	}
	return func(p pair) bool { return relinked[p.on[New]] }
}

// convertAlike reports whether two games have the same options and mappings, so
// that equal bytes hold equal values.
func convertAlike(a, b *Build) bool {
	if !maps.Equal(a.Views, b.Views) {
		return false
	}
	if a.Mappings == nil || b.Mappings == nil {
		return a.Mappings == b.Mappings
	}
	aHash, aErr := hashOf(io.NewSectionReader(a.Mappings, 0, a.Mappings.Size()))
	bHash, bErr := hashOf(io.NewSectionReader(b.Mappings, 0, b.Mappings.Size()))
	return aErr == nil && bErr == nil && aHash == bHash
}
