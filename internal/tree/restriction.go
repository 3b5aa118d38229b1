package tree

import "strings"

// A restriction narrows a Filter by what the stored files of one tree are.
type restriction struct {
	tree  *Tree
	keeps func(Stored) (bool, error)
}

// Restricted returns a filter that selects only those stored files of a tree that a
// function keeps, with what is generated from them. The function is called
// concurrently. If several trees are restricted, one of them must keep a path.
func (f *Filter) Restricted(t *Tree, keeps func(Stored) (bool, error)) *Filter {
	var narrower Filter
	if f != nil {
		narrower.patterns = f.patterns
		narrower.restrictions = append(narrower.restrictions, f.restrictions...)
	}
	narrower.restrictions = append(narrower.restrictions, restriction{t, keeps})
	return &narrower
}

func (f *Filter) keepsIn(t *Tree) func(Stored) (bool, error) {
	if f == nil {
		return nil
	}
	for _, r := range f.restrictions {
		if r.tree == t {
			return r.keeps
		}
	}
	return nil
}

// keepsPath keeps a file that cannot be judged, so that whoever reads it reports it.
func (f *Filter) keepsPath(path string) bool {
	for _, r := range f.restrictions {
		if origin, found := r.tree.OriginAt(path); found {
			if kept, err := r.keeps(origin); kept || err != nil {
				return true
			}
		}
	}
	return len(f.restrictions) == 0
}

// OriginAt finds the stored file of the merged tree from which a path would be
// generated, or else the one that has the path. It reads nothing.
func (t *Tree) OriginAt(path string) (Stored, bool) {
	dir := t.merged.Root()
	for name := range strings.SplitSeq(path, "/") {
		s, found := dir.Child(name)
		if found && s.IsDir() {
			dir = s
			continue
		}
		for i := range t.outputs {
			if origin, isOutput := t.outputs[i].OriginOf(dir, name); isOutput {
				return origin, true
			}
		}
		return s, found
	}
	return Stored{}, false
}
