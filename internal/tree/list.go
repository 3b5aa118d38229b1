package tree

import "iter"

// A Cursor is a place in a directory's listing; 0 is its start. It stays valid
// for ever, so listing needs no open handle.
type Cursor uint64

// List calls yield with each entry of a directory from a cursor on, and with
// the cursor that follows it, until yield returns false. It finds out which
// generated files there are, but makes none.
func (t *Tree) List(dir Node, from Cursor, yield func(e Entry, next Cursor) bool) error {
	if dir.space() == packagesSpace {
		return t.listInPackages(dir, from, yield)
	}
	parent, err := t.Stored(dir)
	if err != nil {
		return err
	}
	if dir.IsGenerated() {
		return t.listMembers(t.decode(dir, parent), from, yield)
	}
	outputs := t.outputsIn(parent)
	if from == 0 && len(outputs) > 0 {
		t.lookahead.prepare(parent)
	}
	// Each stored entry has one slot for itself and one for each output.
	d := parent.directory()
	slots := Cursor(len(outputs) + 1)
	for at := from; at < Cursor(d.count)*slots; at++ {
		entry, listed := t.slot(parent.ChildAt(int(at/slots)), int(at%slots))
		if listed && !yield(entry, at+1) {
			break
		}
	}
	return nil
}

func (t *Tree) slot(s Stored, slot int) (entry Entry, listed bool) {
	if slot == 0 {
		return t.storedEntry(s), !t.isReplaced(s)
	}
	if makes, _ := t.makes(s, slot-1); !makes { // the Generator warns of the cause
		return Entry{}, false
	}
	return t.generatedEntry(s, slot-1), true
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
			if !s.IsDir() && s.Size() > 0 && !t.isReplaced(s) && !yield(s.node(), s.Size()) {
				return
			}
		}
	}
}

// FirstOfNextFolder returns the first file of the next folder that has one, in a
// depth-first walk from a file's own. It reads nothing, and returns 0 after the last.
func (t *Tree) FirstOfNextFolder(file Node) Node {
	s, err := t.Stored(file)
	if err != nil || s.index == t.meta.index {
		return 0
	}
	for dir := nextInWalk(s.Parent()); dir.index != nil; dir = nextInWalk(dir) {
		for child := range dir.Children() {
			if !child.IsDir() {
				return child.node()
			}
		}
	}
	return 0
}
