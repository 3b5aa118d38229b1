package references

import (
	"context"
	"fmt"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// Dependencies returns the packages that one refers to. It fails only if ctx ends.
func (g *Graph) Dependencies(ctx context.Context, of tree.Stored, search Search) (Result, error) {
	result, err := g.dependencies(ctx, []tree.Stored{of}, search)
	result.References = slices.DeleteFunc(result.References, func(r Reference) bool { return r.Package == of })
	return result, err
}

// Imports returns all that some packages import, at any depth. That may include some
// of themselves.
func (g *Graph) Imports(ctx context.Context, of []tree.Stored) (Result, error) {
	return g.dependencies(ctx, of, Search{HardOnly: true, Recursive: true})
}

func (g *Graph) dependencies(ctx context.Context, of []tree.Stored, search Search) (Result, error) {
	search.Meter = nil // the total is not known
	d := &dependencySearch{
		Graph: g, Search: search, ctx: ctx,
		starts: map[tree.Stored]bool{}, reached: map[tree.Stored]bool{}, absent: map[string]bool{},
	}
	for _, s := range of {
		d.starts[s] = true
	}
	// All that hard references reach comes first, so that the rest is soft.
	d.follow(of, false)
	d.follow(d.reach(d.postponed, true), true)
	return finish(ctx, d.result)
}

type dependencySearch struct {
	*Graph
	Search
	ctx             context.Context
	starts, reached map[tree.Stored]bool
	// absent holds the folded paths of the absent packages that have been reached.
	absent map[string]bool
	// postponed are the soft references of the packages that hard ones have reached.
	postponed []Reference
	result    Result
}

// follow goes a level at a time, so that each is read on all cores.
func (d *dependencySearch) follow(level []tree.Stored, soft bool) {
	for len(level) > 0 && d.ctx.Err() == nil {
		all, gaps := d.listsOf(d.ctx, level, d.Search)
		d.result.Gaps = append(d.result.Gaps, gaps...)
		resolved := make([][]Reference, len(level))
		parallel.For(len(level), func(i int) { resolved[i] = d.resolve(level[i], all[i]) })
		var due []Reference
		for _, r := range slices.Concat(resolved...) {
			if r.Soft && !soft {
				d.postponed = append(d.postponed, r)
			} else {
				due = append(due, r)
			}
		}
		level = d.reach(due, soft)
	}
}

// reach adds the references that are new, and returns the packages to go on from.
func (d *dependencySearch) reach(references []Reference, soft bool) (next []tree.Stored) {
	for _, r := range references {
		r.Soft = soft
		isAbsent := r.Package == tree.Stored{}
		switch {
		case isAbsent && !d.absent[tree.Fold(r.Path)]:
			d.absent[tree.Fold(r.Path)] = true
		case !isAbsent && !d.reached[r.Package]:
			d.reached[r.Package] = true
			r.Path = r.Package.Path()
			if d.Recursive && !d.starts[r.Package] {
				next = append(next, r.Package)
			}
		default:
			continue
		}
		d.result.References = append(d.result.References, r)
	}
	return next
}

// resolve gives a Path only to absent packages. It opens the user only to name those.
func (d *dependencySearch) resolve(user tree.Stored, l lists) (references []Reference) {
	var names *nameBook
	for kind, list := range [...]asset.PackageIDs{l.hard, l.soft} {
		for id := range list.All() {
			r := Reference{Soft: kind == 1}
			s, found := d.find(id)
			if !found && names == nil {
				names = d.readNames(user)
			}
			if found {
				r.Package = s
			} else if !d.name(&r, id, names) {
				continue
			}
			references = append(references, r)
		}
	}
	return references
}

// A nameBook is what one package calls those that it refers to.
type nameBook struct {
	uses map[uint64]asset.Use
	// guessed is made for the first import that has only an id.
	guessed map[uint64]string
	opened  *asset.Package
}

// readNames leaves the book empty if the package cannot be read: its ids hold all the same.
func (d *dependencySearch) readNames(user tree.Stored) (book *nameBook) {
	book = &nameBook{uses: map[uint64]asset.Use{}}
	var err error
	defer tree.Recover(&err)
	book.opened, err = d.catalog.Library.OpenOnce(d.catalog.File(user))
	if err != nil {
		return book
	}
	var soft []asset.Use
	if !d.HardOnly {
		soft, _ = book.opened.SoftUses() // its lists came from the same bytes
	}
	hard, _ := book.opened.HardUses()
	for _, use := range append(soft, hard...) {
		if use.Name != "" {
			book.uses[use.ID] = use
		}
	}
	return book
}

func (b *nameBook) nameOf(id uint64) string {
	if use, found := b.uses[id]; found || b.opened == nil {
		return use.Name
	}
	if b.guessed == nil {
		b.guessed = b.opened.PackageNames()
	}
	return b.guessed[id]
}

// name completes a reference whose id finds nothing, and reports whether it is one.
func (d *dependencySearch) name(r *Reference, id uint64, names *nameBook) bool {
	r.Path = names.nameOf(id)
	if r.Path == "" {
		r.Path = fmt.Sprintf("0x%016X", id)
		return !r.Soft
	}
	if s, found := d.layout.ByName(r.Path); found { // as in a folder that was cut out of its tree
		r.Package = s
		return true
	}
	return !r.Soft || !names.uses[id].Doubtful
}
