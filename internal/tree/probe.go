package tree

import "strings"

// WouldSelect is Selects for a path that need not exist: no pattern counts as
// used. It changes nothing, so it may run beside itself.
func (f *Filter) WouldSelect(path string) bool {
	if f == nil {
		return true
	}
	for path = Fold(path); ; {
		for i := range f.patterns {
			if f.patterns[i].matches(path) {
				return true
			}
		}
		slash := strings.LastIndexByte(path, '/')
		if slash < 0 {
			return false
		}
		path = path[:slash]
	}
}

// Rest returns a filter of the patterns that have matched nothing so far, or nil.
func (f *Filter) Rest() *Filter {
	if f == nil {
		return nil
	}
	var rest Filter
	for _, p := range f.patterns {
		if !p.used {
			rest.patterns = append(rest.patterns, p)
		}
	}
	if rest.patterns == nil {
		return nil
	}
	return &rest
}
