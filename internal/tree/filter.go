package tree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Filter selects paths by glob patterns, ignoring case. A pattern with no
// slash matches a name at any depth, and a folder that matches brings all that
// it holds. A nil Filter selects everything. It is for one goroutine at a time.
type Filter struct {
	// patterns is empty in a filter that only has restrictions.
	patterns     []pattern
	restrictions []restriction
}

type pattern struct {
	given, glob string
	// prefix is the part of a pattern with a slash before any wildcard.
	prefix string
	// literal counts the bytes at the start of glob in which nothing is a wildcard.
	literal int
	// ending is how every name that matches ends, which rules most paths out cheaply.
	ending string
	// byEnding is set if the ending alone decides, as for *.json.
	byEnding bool
	anchored bool
	// used is shared by all the meanings of one given pattern.
	used *bool
}

const wildcards = `*?[{`

// HasWildcards tells a glob from a plain path.
func HasWildcards(pattern string) bool { return strings.ContainsAny(pattern, wildcards) }

// NewFilter compiles patterns. With none it returns nil.
func NewFilter(patterns []string) (*Filter, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	f := &Filter{}
	for _, given := range patterns {
		glob := strings.TrimRight(Fold(strings.ReplaceAll(given, `\`, "/")), "/")
		if glob == "" || glob == "." {
			glob = "**"
		}
		p := pattern{given: given, used: new(bool), anchored: strings.Contains(glob, "/") || glob == MetaName}
		p.glob = strings.TrimLeft(strings.TrimPrefix(glob, "./"), "/")
		if !doublestar.ValidatePattern(p.glob) {
			return nil, fmt.Errorf("%q is not a valid pattern; close each [ and {, or match them with ?", given)
		}
		if p.anchored {
			p.prefix = beforeWildcards(p.glob)
		}
		f.add(p)
	}
	return f, nil
}

func (f *Filter) add(p pattern) {
	p.ending = p.glob[strings.LastIndexAny(p.glob, `*?]}/\`)+1:]
	p.byEnding = !p.anchored && p.glob == "*"+p.ending
	f.patterns = append(f.patterns, p)
}

func beforeWildcards(glob string) string {
	if wild := strings.IndexAny(glob, wildcards); wild >= 0 {
		return glob[:wild]
	}
	return glob
}

// A Meaning is a further set of paths that a pattern stands for: those that begin
// with Start, letter for letter, and whose rest matches Glob.
type Meaning struct{ Start, Glob string }

// AddMeanings lets each pattern also select what a function makes of it.
func (f *Filter) AddMeanings(of func(pattern string) []Meaning) {
	if f == nil {
		return
	}
	for _, p := range f.asGiven() {
		for _, m := range of(p.given) {
			start, glob := Fold(m.Start), Fold(m.Glob)
			f.add(pattern{
				given: p.given, used: p.used, anchored: true,
				glob: start + glob, prefix: start + beforeWildcards(glob), literal: len(start),
			})
		}
	}
}

// asGiven leaves out the patterns that AddMeanings made.
func (f *Filter) asGiven() []pattern {
	return slices.DeleteFunc(slices.Clone(f.patterns), func(p pattern) bool { return p.literal > 0 })
}

// matches tests a folded path against the pattern, which may also be a name
// that happens to hold wildcard characters.
func (p *pattern) matches(path string) bool {
	if !p.anchored {
		path = path[strings.LastIndexByte(path, '/')+1:]
	}
	return strings.HasPrefix(path, p.prefix) && (path == p.glob || doublestar.MatchUnvalidated(p.glob[p.literal:], path[p.literal:]))
}

// matchesItself ignores the folders above path. With use set, the patterns that
// match count as used.
func (f *Filter) matchesItself(path string, use bool) bool { return f.matchesIn("", path, use) }

// matchesIn is matchesItself for a name in a folder. It seldom has to join them.
func (f *Filter) matchesIn(dir, name string, use bool) bool {
	matched := len(f.patterns) == 0
	path := ""
	for i := range f.patterns {
		p := &f.patterns[i]
		if matched && (!use || *p.used) || !HasSuffix(name, p.ending) {
			continue
		}
		if path == "" && !p.byEnding {
			path = Fold(Join(dir, name))
		}
		if p.byEnding || p.matches(path) {
			matched = true
			if use {
				*p.used = true
			}
		}
	}
	return matched
}

// selectsEvery reports whether each name with some ending is sure to match.
func (f *Filter) selectsEvery(ending string) bool {
	return slices.ContainsFunc(f.patterns, func(p pattern) bool { return p.byEnding && HasSuffix(ending, p.ending) })
}

// Selects reports whether a file's path, or a folder above it, matches.
func (f *Filter) Selects(path string) bool {
	return f == nil || f.matches(path, true) && f.keepsPath(path)
}

func (f *Filter) matches(path string, use bool) bool {
	for !f.matchesItself(path, use) {
		slash := strings.LastIndexByte(path, '/')
		if slash < 0 {
			return false
		}
		path = path[:slash]
	}
	return true
}

// mayHold reports whether anything below a folder could match.
func (f *Filter) mayHold(dir string) bool {
	dir = Fold(dir) + "/"
	for _, p := range f.patterns {
		if strings.HasPrefix(dir, p.prefix) || strings.HasPrefix(p.prefix, dir) {
			return true
		}
	}
	return false
}

// forMeta returns the patterns that name the hidden folder outright.
func (f *Filter) forMeta() (indexes []int) {
	for i, p := range f.patterns {
		if p.glob == MetaName || strings.HasPrefix(p.glob, MetaName+"/") {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Unused returns the patterns that have matched nothing so far: those that
// are plain paths, and those with wildcards.
func (f *Filter) Unused() (paths, globs []string) {
	if f == nil {
		return nil, nil
	}
	for _, p := range f.asGiven() {
		switch {
		case *p.used:
		case HasWildcards(p.glob):
			globs = append(globs, p.given)
		default:
			paths = append(paths, p.given)
		}
	}
	return paths, globs
}

// WouldSelect is Selects for a path that need not exist: no pattern counts as
// used. It changes nothing, so it may run beside itself.
func (f *Filter) WouldSelect(path string) bool {
	return f == nil || f.matches(Fold(path), false) && f.keepsPath(path)
}

// Rest returns a filter of the patterns that have matched nothing so far, or nil.
// It has no restrictions.
func (f *Filter) Rest() *Filter {
	if f == nil {
		return nil
	}
	var rest Filter
	for _, p := range f.patterns {
		if !*p.used {
			rest.patterns = append(rest.patterns, p)
		}
	}
	if rest.patterns == nil {
		return nil
	}
	return &rest
}
