package views

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

// ErrNoSibling is for an export that turns out to hold nothing that a user would
// miss, such as a sound with no audio. No warning is given.
var ErrNoSibling = errors.New("it holds nothing to convert")

// A PerExport is a view of single exports, such as textures. A package's sibling is
// of the export that is named like it, or else of its only one. With --exports,
// each also has a member in X.exports.
type PerExport struct {
	// Find returns the exports of its kind, reading as little as it can.
	Find func(f *File, p *asset.Package) ([]int, error)
	// Open returns an export's file, with one of the view's suffixes.
	Open func(ctx context.Context, f *File, p *asset.Package, export int) (suffix string, content tree.Content, err error)
	// Examine is for a view whose Open may do more than read headers. It fails where
	// Open would, as far as headers show. Without it, Open is called in its place.
	Examine func(f *File, p *asset.Package, export int) (Sibling, error)
}

// choose fails with ErrNoSibling unless one export stands for the package.
func (e *PerExport) choose(f *File) (*asset.Package, int, error) {
	p, err := f.Package()
	if err != nil {
		return nil, 0, err
	}
	exports, err := e.Find(f, p)
	if err != nil {
		return nil, 0, err
	}
	for _, name := range [...]string{path.Base(p.Name), f.Stored.Stem()} {
		if named, found := p.FindExport(name); found && slices.Contains(exports, named) {
			return p, named, nil
		}
	}
	if len(exports) != 1 {
		return nil, 0, ErrNoSibling
	}
	return p, exports[0], nil
}

func (e *PerExport) examineExport(f *File, p *asset.Package, export int) (Sibling, error) {
	if e.Examine != nil {
		return e.Examine(f, p, export)
	}
	suffix, content, err := e.Open(context.Background(), f, p, export)
	if err != nil {
		return Sibling{}, err
	}
	f.Touch(content.ModTime)
	return Sibling{Suffix: suffix, Size: content.Data.Size()}, nil
}

func (e *PerExport) examine(f *File) ([]Sibling, error) {
	p, export, err := e.choose(f)
	if err != nil {
		return nil, err
	}
	sibling, err := e.examineExport(f, p, export)
	return []Sibling{sibling}, err
}

func (e *PerExport) open(ctx context.Context, f *File) (tree.Content, error) {
	p, export, err := e.choose(f)
	if err != nil {
		return tree.Content{}, err
	}
	_, content, err := e.Open(ctx, f, p, export)
	return content, err
}

// exportMembers returns a view's files for X.exports, given the name of each export.
func (v *View) exportMembers(f *File, names []string) (members []Member, err error) {
	p, err := f.Package()
	if err != nil {
		return nil, err
	}
	exports, err := v.PerExport.Find(f, p)
	if err != nil {
		return nil, err
	}
	for _, export := range exports {
		sibling, err := v.PerExport.examineExport(f, p, export)
		switch {
		case errors.Is(err, ErrNoSibling):
		case asset.IsReadError(err):
			return nil, err
		case err != nil:
			members = append(members, Member{Name: names[export] + v.Suffixes[0], Err: err})
		default:
			members = append(members, Member{Name: names[export] + sibling.Suffix, Open: v.PerExport.opener(export), Costly: v.IsCostly(f.Options)})
		}
	}
	return members, nil
}

func (e *PerExport) opener(export int) func(context.Context, *File) (tree.Content, error) {
	return func(ctx context.Context, f *File) (tree.Content, error) {
		p, err := f.Package()
		if err != nil {
			return tree.Content{}, err
		}
		_, content, err := e.Open(ctx, f, p, export)
		return content, err
	}
}
