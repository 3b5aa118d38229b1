package class

import (
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/blueprint/bytecode"
)

// A reading is one guess at the layouts that differ between releases.
type reading struct {
	bytecode.Format
	// siblings is set if each child names the next, and there is no list of them.
	siblings bool
	// fieldFlags is set if a field stores object flags.
	fieldFlags bool
	// controlByte is set if a byte comes before a tagged list of properties.
	controlByte bool
}

func readingOf(pkg *asset.Package, release asset.Release) reading {
	const wideReals, controlByte = 1004, 1011
	version := release.Version().Number
	if pkg.Stamp != nil {
		version = pkg.Version.Number
	}
	return reading{
		Format: bytecode.Format{
			FieldPaths: release >= 425,
			PathOwners: release >= 425,
			WideReals:  version >= wideReals,
			TextNotes:  release >= 508,
		},
		siblings:    release < 418,
		fieldFlags:  release < 508 || !pkg.Cooked(),
		controlByte: version >= controlByte && !pkg.Unversioned(),
	}
}

// readingsOf returns the readings that a header allows, the likeliest first.
// After those of the releases come those of builds made between two releases.
func readingsOf(pkg *asset.Package) []reading {
	var all []reading
	add := func(r reading) {
		if !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	for _, release := range pkg.Releases {
		add(readingOf(pkg, release))
	}
	released := slices.Clone(all)
	for _, r := range released {
		r.PathOwners = r.PathOwners && (r.WideReals || r.controlByte)
		add(r)
	}
	for _, r := range released {
		r.TextNotes = false
		add(r)
	}
	for _, r := range released {
		r.WideReals = r.FieldPaths && !r.WideReals
		add(r)
	}
	return all
}
