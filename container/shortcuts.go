package container

import "github.com/uefs/uefs/internal/tree"

func init() {
	tree.ShortcutsOf = func(source tree.Source) tree.Shortcuts {
		if c, isContainer := source.(*Container); isContainer {
			return shortcuts{c}
		}
		return nil
	}
}

// shortcuts implements tree.Shortcuts.
type shortcuts struct{ container *Container }

func (s shortcuts) Lend(file int, off int64, size int) (loan tree.Loan, err error) {
	x, err := s.container.checkedExtent(file)
	if err == nil {
		loan, err = s.container.reader.Lend(x, off, size)
	}
	return loan, s.container.named(err)
}

func (s shortcuts) PrefetchStarts(files []int) {
	s.container.reader.PrefetchStarts(files, s.container.archive.Extent)
}
