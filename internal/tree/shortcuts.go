package tree

// Shortcuts are faster ways to read the files of a Source.
type Shortcuts interface {
	// Lend is a ReadAt that makes no copy. It returns all of the range that the file
	// has, or nil if ReadAt is as fast.
	Lend(file int, off int64, size int) (Loan, error)
	// PrefetchStarts has the disk begin on the first blocks of some files, and does not
	// wait. They should be in disk order.
	PrefetchStarts(files []int)
}

// MinLoan is the size from which a Loan repays its bookkeeping.
const MinLoan = 128 << 10

// A Loan is bytes in several parts, which must not be changed, or used after Return.
type Loan interface {
	Parts() [][]byte
	Return()
}

// ShortcutsOf returns nil for a source that has none. Package container sets it, as
// methods of its own would be promised to other programs.
var ShortcutsOf = func(Source) Shortcuts { return nil }

func (s Stored) shortcuts() Shortcuts { return s.index.layers[s.Layer()].Shortcuts }

// Lend is Shortcuts.Lend for any file that is not volatile.
func (t *Tree) Lend(n Node, off int64, size int) (loan Loan, err error) {
	if size < MinLoan {
		return nil, nil
	}
	defer Recover(&err)
	s, err := t.Stored(n)
	if err != nil || n.IsGenerated() || s.shortcuts() == nil {
		return nil, err
	}
	return s.shortcuts().Lend(s.Number(), off, size)
}
