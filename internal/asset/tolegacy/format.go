package tolegacy

import (
	"fmt"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// The releases at which conversion changes.
const (
	// FirstZen is the oldest release that a pair can be written for.
	FirstZen         asset.Release = 426
	firstUE5         asset.Release = 500
	firstNamed       asset.Release = 501 // the summary names the package
	firstBulkMap     asset.Release = 502 // before it, bulk offsets are inside export data
	firstCookedIndex asset.Release = 505
	firstSavedHash   asset.Release = 506
)

// Assume returns the release that a zen package is taken to be from. Where
// nothing tells several apart it is the one that most games use, which from 5.4
// is the oldest, as editors lag behind the engine.
func Assume(p *asset.Package) asset.Release {
	if p.Layout >= asset.Zen53 {
		return p.Releases[p.Likeliest-1]
	}
	return p.Releases[0]
}

// Doubts returns the other releases that a zen package may be from, as far as
// an editor would read their headers differently.
func Doubts(p *asset.Package) []asset.Release {
	if p.Layout == asset.Zen4 || p.Layout == asset.Zen53 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Releases[:p.Likeliest]), func(r asset.Release) bool { return r == Assume(p) })
}

// SameData reports whether two releases store properties alike, so that an
// editor set to one can read the exports of the other.
func SameData(a, b asset.Release) bool {
	const firstNewTags = 504
	return a.Version() == b.Version() || min(a, b) >= firstNewTags
}

// A format is one layout of legacy header.
type format struct {
	asset.Version
	release asset.Release
	// editor and tagged follow from the package's flags, which stay as they are.
	editor, tagged bool
}

func formatFor(p *asset.Package, out asset.Release) (format, error) {
	own := Assume(p)
	if out == 0 {
		out = own
	}
	if (out < firstUE5) != (own < firstUE5) || (out < firstBulkMap) != (own < firstBulkMap) {
		return format{}, fmt.Errorf("it is from %v, whose data no header of %v can describe; choose another --legacy-version", own, out)
	}
	f := format{Version: out.Version(), release: out, editor: !p.Cooked(), tagged: !p.Unversioned()}
	if p.Stamp != nil && out == own {
		f.Number = p.Version.Number
	}
	return f, nil
}

func (f *format) has(version int32) bool { return f.Number >= version }

// since returns size if the format has a field, else 0.
func (f *format) since(version int32, size int) int {
	if f.has(version) {
		return size
	}
	return 0
}

// form is the number that follows the tag.
func (f *format) form() int32 {
	switch {
	case f.release < firstUE5:
		return -7
	case f.release < firstSavedHash:
		return -8
	}
	return -9
}

// originalSize returns the length of the engine's own header in this format, or
// 0 if the package gives none that can be believed.
func (s *source) originalSize() int64 {
	size := s.Zen.LegacySize()
	if size > asset.MaxHeaderSize {
		return 0
	}
	// 5.8 records the size in the layout of 5.6.
	size += int64(s.since(asset.VerTypeHierarchies, 8))
	if s.Is58 {
		size += 8 * int64(len(s.Imports))
	}
	return size
}
