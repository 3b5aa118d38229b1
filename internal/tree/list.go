package tree

import "iter"

// A Cursor is a place in a directory's listing; 0 is its start. It stays valid
// for ever, so listing needs no open handle.
type Cursor uint64

// List calls yield with each entry of a directory from a cursor on, and with
// the cursor that follows it, until yield returns false. It settles which
// files the views apply to, but generates nothing.
func (t *Tree) List(dir Node, from Cursor, yield func(e Entry, next Cursor) bool) error {
	if dir.IsGenerated() {
		return t.listMembers(dir, from, yield)
	}
	parent, err := t.Stored(dir)
	if err != nil {
		return err
	}
	views := t.viewsIn(parent)
	if from == 0 && len(views) > 0 {
		t.scout.prepare(parent, views)
	}
	// Each stored entry has one slot for itself and one for each view.
	d, slots := parent.directory(), Cursor(len(views)+1)
	for at := from; at < Cursor(d.count)*slots; at++ {
		s, view := Stored{parent.index, d.first + uint32(at/slots)}, int(at%slots)-1
		var entry Entry
		switch {
		case view < 0 && !isReplaced(s, views):
			entry = t.storedEntry(s)
		case view >= 0 && views[view].appliesTo(s) && views[view].owns(s):
			entry = t.generatedEntry(s, view)
		default:
			continue
		}
		if !yield(entry, at+1) {
			break
		}
	}
	return nil
}

// Entries returns a whole directory, in no promised order.
func (t *Tree) Entries(dir Node) ([]Entry, error) {
	var entries []Entry
	err := t.List(dir, 0, func(e Entry, _ Cursor) bool {
		entries = append(entries, e)
		return true
	})
	return entries, err
}

// StoredAfter yields the stored files that are listed after one in its
// directory, with their sizes. Empty files are left out.
func (t *Tree) StoredAfter(file Node) iter.Seq2[Node, int64] {
	return func(yield func(Node, int64) bool) {
		s, err := t.Stored(file)
		if err != nil || s.index == t.meta.index {
			return
		}
		d := s.Parent().directory()
		for s.at++; s.at < d.first+d.count; s.at++ {
			if !s.IsDir() && s.Size() > 0 && !isReplaced(s, t.views) && !yield(s.node(), s.Size()) {
				return
			}
		}
	}
}

func isReplaced(s Stored, views []View) bool {
	for i := range views {
		if views[i].Replaces && !s.IsDir() {
			if _, found := views[i].origin(s.Parent(), s.Name()); found {
				return true
			}
		}
	}
	return false
}

// owns reports whether the view's name for s really leads to s. A replacing
// view has no second name to fall back on when a folder or a twin has the first.
func (v *View) owns(s Stored) bool {
	if !v.Replaces || v.Suffix == "" {
		return true
	}
	name := v.nameFor(s)
	if stored, found := s.Parent().Child(name); found && stored.IsDir() {
		return false
	}
	origin, _ := v.origin(s.Parent(), name)
	return origin == s
}
