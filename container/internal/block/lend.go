package block

import "github.com/uefs/uefs/internal/tree"

// maxLoanBlocks bounds a loan, each block of which is a buffer and a part of one system call.
const maxLoanBlocks = 128

// A loan is a range of a file, as parts of the cache's blocks.
type loan struct {
	cache  *cache
	shares []share
	parts  [][]byte
}

// A share is the part of one block that a loan holds.
type share struct {
	entry     *entry
	off, size int
}

// Lend is a ReadAt that leaves the bytes where they are decoded, which spares a copy
// of all that is decoded ahead. It returns nil for a range that is not worth it.
func (r *Reader) Lend(x Extent, off int64, size int) (tree.Loan, error) {
	if off < 0 || !x.Compressed || x.BlockSize > hugeBlock {
		return nil, nil
	}
	q := request{Extent: x, at: x.Start + off, size: min(int64(size), x.Size-off), use: toServe}
	if q.size < tree.MinLoan || q.last()-q.first() >= maxLoanBlocks {
		return nil, nil
	}
	l := &loan{cache: &r.cache, shares: make([]share, q.last()-q.first()+1)}
	q.shares = l.shares
	err := r.carryOut(&q)
	if err == nil {
		err = l.await()
	}
	if err != nil {
		l.Return()
		return nil, err
	}
	return l, nil
}

func (l *loan) await() error {
	l.parts = make([][]byte, len(l.shares))
	for i, s := range l.shares {
		if err := l.cache.await(s.entry); err != nil {
			return err
		}
		l.parts[i] = s.entry.content.data[s.off:][:s.size]
	}
	return nil
}

func (l *loan) Parts() [][]byte { return l.parts }

func (l *loan) Return() {
	for _, s := range l.shares {
		if s.entry != nil {
			l.cache.release(s.entry, s.size)
		}
	}
	l.shares, l.parts = nil, nil
}
