package tree

// CompareNames is the order of a directory's children.
func CompareNames(a, b string) int { return compareFolded(a, b) }

// Entry returns a stored file or directory as its tree lists it.
func (s Stored) Entry() Entry { return Entry{s.Name(), s.node(), s.IsDir()} }

// ChildAt returns one of a directory's ChildCount children.
func (s Stored) ChildAt(i int) Stored { return Stored{s.index, s.directory().first + uint32(i)} }

// Candidates returns what the views might generate from a file. It reads nothing.
func (t *Tree) Candidates(s Stored) (entries []Entry) {
	for view := range t.views {
		if t.views[view].considers(s) >= 0 {
			entries = append(entries, t.generatedEntry(s, view))
		}
	}
	return entries
}

// Generated returns what the views do generate from a file. It fails if the
// file cannot be read to find out.
func (t *Tree) Generated(s Stored) (entries []Entry, err error) {
	for _, e := range t.Candidates(s) {
		v := &t.views[e.Node.view()]
		if applies, err := v.Applies(s); err != nil {
			return nil, err
		} else if applies && v.owns(s) {
			entries = append(entries, e)
		}
	}
	return entries, nil
}
