package pak

import (
	"bytes"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
)

const pathHashRecordSize = 12

// A primary is the first of the three indexes of version 10 and later. It has
// the records, and the other two lead to them from paths and from their hashes.
type primary struct {
	footer *footer
	count  int
	others [indexCount]*section
	packed []byte
	// The records that do not fit the packed form lie at these places in data.
	data     []byte
	plain    []uint32
	plainIVs []byte
}

func (a *Archive) parsePrimary(data []byte) (*primary, error) {
	c := format.NewCursor(data)
	a.summary.MountPoint = string(c.Text())
	p := &primary{footer: &a.footer, data: data, count: int(max(c.I32(), 0))}
	c.U64() // the salt of the path hashes
	for _, number := range []int{pathHashIndex, directoryIndex} {
		if c.U32() == 0 {
			continue
		}
		if s := readSection(&c); s.offset != -1 {
			p.others[number] = &s
			a.dataEnd = min(a.dataEnd, s.offset)
		}
	}
	p.packed = c.Array(1)
	const shortestRecord = 50
	p.plain = make([]uint32, c.Count(shortestRecord))
	ivsSize := 0
	if a.footer.isCounter {
		ivsSize = len(p.plain) * block.IVSize
	}
	a.footer.chooseRecordLayout(c, len(p.plain), false, ivsSize)
	for i := range p.plain {
		p.plain[i] = uint32(c.Pos())
		a.footer.readRecord(&c)
	}
	p.plainIVs = c.Bytes(ivsSize)
	return p, cutShort(&c)
}

func (p *primary) resolve(location int64) (record, error) {
	number := -location - 1
	switch {
	case location >= int64(len(p.packed)), number >= int64(len(p.plain)):
		return record{}, fault.Damaged("its index refers to an entry that it does not have")
	case location >= 0:
		c := format.NewCursor(p.packed[location:])
		r := p.footer.readPacked(&c)
		return r, cutShort(&c)
	}
	c := format.NewCursor(p.data[p.plain[number]:])
	r := p.footer.readRecord(&c)
	r.hashAt = 0
	if p.footer.isCounter {
		r.iv = p.plainIVs[number*block.IVSize:][:block.IVSize]
	}
	return r, nil
}

// isDeleted reports whether a location leads to a full record with that flag.
func (p *primary) isDeleted(location int64) bool {
	if location >= 0 {
		return false
	}
	r, err := p.resolve(location)
	return err == nil && r.flags&flagDeleted != 0
}

func (a *Archive) loadSplit(data []byte, key *block.Key) error {
	p, err := a.parsePrimary(data)
	if err != nil {
		return err
	}
	number := directoryIndex
	if p.others[number] == nil {
		number = pathHashIndex
	}
	if p.others[number] == nil {
		if p.count > 0 {
			return fault.Damaged("it has %d files and no index of them", p.count)
		}
		return nil
	}
	a.names = a.index(number, *p.others[number], key)
	names, err := a.names.Read()
	switch {
	case err != nil:
		return err
	case !p.others[number].matches(names):
		return errIndexHash
	case number == pathHashIndex:
		return a.loadUnnamed(names, p)
	}
	a.walk = p.markDeleted(a.walkDirectory)
	return a.loadNamed(names, p.count, p.resolve)
}

// markDeleted makes flagged records delete records, as they are in older versions.
func (p *primary) markDeleted(walk walker) walker {
	deleted := make(map[int64]bool)
	for number := range int64(len(p.plain)) {
		if p.isDeleted(-number - 1) {
			deleted[-number-1] = true
		}
	}
	if len(deleted) == 0 {
		return walk
	}
	return func(index []byte, visit visitor) error {
		return walk(index, func(folder, name []byte, location int64) error {
			if deleted[location] {
				location = locationDeleted
			}
			return visit(folder, name, location)
		})
	}
}

// loadUnnamed takes the files from the path-hash index, and the few names that
// the engine keeps behind it.
func (a *Archive) loadUnnamed(index []byte, p *primary) error {
	c := format.NewCursor(index)
	count := c.Count(pathHashRecordSize)
	a.byLocation = make(map[int64]int)
	for range count {
		hash, location := c.U64(), int64(c.I32())
		if location == locationDeleted || location == locationUnused || p.isDeleted(location) {
			continue
		}
		a.byLocation[location] = len(a.entries)
		a.pathHashes = append(a.pathHashes, hash)
		if err := a.addAt(location, p.resolve); err != nil {
			return err
		}
	}
	if c.Err() != nil {
		return errIndexCut
	}
	start := c.Pos()
	a.walk = p.markDeleted(func(index []byte, visit visitor) error { return a.walkDirectory(index[start:], visit) })
	a.summary.Files = 0
	return a.walkNames(index, func(_, _ []byte, location int64) error {
		if _, ok := a.byLocation[location]; ok {
			a.summary.Files++
		}
		return nil
	})
}

// walkDirectory reads folders, each with the names and locations of its files.
func (a *Archive) walkDirectory(index []byte, visit visitor) error {
	if a.footer.version >= versionFlatDirectory && bytes.HasPrefix(index, []byte(flatMagic)) {
		return walkFlat(index, visit)
	}
	const shortestRecord = 8
	c := format.NewCursor(index)
	var folder []byte
	for range c.Count(shortestRecord) {
		folder = append(folder[:0], c.Text()...)
		for range c.Count(shortestRecord) {
			name, location := c.Text(), c.I32()
			if c.Err() != nil {
				return errIndexCut
			}
			if err := visit(folder, name, int64(location)); err != nil {
				return err
			}
		}
	}
	return cutShort(&c)
}
