// Package views defines the generated files. A view says everything about one kind
// of them, and Table lists the views. Flags, fstab options, the library's options,
// the index cache's keys and what diff compares all follow from that table.
//
// An origin is the stored file that a file is generated from, and a sibling is a
// generated file beside its origin. A member is a file in a generated folder.
package views

import (
	"context"
	"slices"

	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// A View makes siblings of one kind. Its functions are called concurrently, and
// must give the same result every time, since sizes outlive content.
type View struct {
	// Name is that of its sections in the index cache.
	Name string
	// Flags are the options that its files depend on. The first turns it on.
	Flags []Flag
	// Enabled, if set, replaces the test of the first flag.
	Enabled func(Options) bool

	// Extensions are the endings of the stored files that may be origins. Where two
	// share a stem, the earlier ending gets the short name.
	Extensions []string
	// Loose are the endings, besides those of packages, of the files that it needs
	// opened where the source is a folder of loose files.
	Loose []string
	// Suffixes are the endings that its siblings may have, at most eight. Where two
	// views give a file the same one, the earlier in the Table has it.
	Suffixes []string
	// Replaces hides a stored file of a sibling's name, instead of yielding to it.
	// The suffix "" then keeps the origin's whole name.
	Replaces bool

	// Takes, if set, rules out origins by what the catalog knows, such as a class.
	Takes func(g *Game, origin tree.Stored) (bool, error)
	// Examine, if set, finds from headers which siblings an origin has; without it,
	// each has them all. Its answer is cached. An error says why there are none.
	Examine func(f *File) ([]Sibling, error)
	// Open returns a sibling's content. A view of folders sets Members instead.
	Open func(ctx context.Context, f *File, suffix string) (tree.Content, error)
	// Members lists a folder.
	Members func(f *File) ([]Member, error)
	// PerExport, if set, does for packages what Examine and Open do for other files.
	PerExport *PerExport

	// ReadsBulk counts a package's bulk data among the inputs, whose hashes are
	// checked, whose times count and whose changes diff follows.
	ReadsBulk bool
	// Inputs, if set, names further inputs.
	Inputs func(g *Game, origin tree.Stored) []tree.Stored
	// ReadsGame is for a view whose bytes may depend on other packages than those
	// that it opens through its File. Its sizes then hold for one set of containers.
	ReadsGame bool
	// Costly, if set, reports that Open does more than read headers or convert a
	// small package. Such work has workers of its own.
	Costly func(Options) bool
}

// A Sibling is one of the files that Examine finds.
type Sibling struct {
	Suffix string
	// Size is 0 if only Open can tell it.
	Size int64
}

// A Member is a file in a generated folder.
type Member struct {
	Name string
	// Open is given a File of the folder's origin.
	Open func(ctx context.Context, f *File) (tree.Content, error)
	// Size is 0 if only Open can tell it.
	Size int64
	// Costly is as for a View.
	Costly bool
	// Err, if set, says why the member cannot be made. It is then not listed.
	Err error
}

// IsOn reports whether the options ask for the view.
func (v *View) IsOn(o Options) bool {
	if v.Enabled != nil {
		return v.Enabled(o)
	}
	return o.IsOn(v.Flags[0].Name)
}

// IsCostly is Costly, with its default.
func (v *View) IsCostly(o Options) bool { return v.Costly != nil && v.Costly(o) }

// HasExtension reports whether a name is that of a possible origin.
func (v *View) HasExtension(name string) bool {
	return slices.ContainsFunc(v.Extensions, func(extension string) bool { return tree.HasSuffix(name, extension) })
}

// HasSuffix reports whether a name may be that of one of its siblings.
func (v *View) HasSuffix(name string) bool {
	return slices.ContainsFunc(v.Suffixes, func(suffix string) bool { return suffix != "" && tree.HasSuffix(name, suffix) })
}

// HasExamine reports whether ExamineFile has anything to find out.
func (v *View) HasExamine() bool { return v.Examine != nil || v.PerExport != nil }

// ExamineFile calls Examine or PerExport, whichever is for the file.
func (v *View) ExamineFile(f *File) ([]Sibling, error) {
	if v.PerExport != nil && layout.IsPackage(f.Stored) {
		return v.PerExport.examine(f)
	}
	return v.Examine(f)
}

// OpenFile calls Open or PerExport, whichever is for the file.
func (v *View) OpenFile(ctx context.Context, f *File, suffix string) (tree.Content, error) {
	if v.PerExport != nil && layout.IsPackage(f.Stored) {
		return v.PerExport.open(ctx, f)
	}
	return v.Open(ctx, f, suffix)
}
