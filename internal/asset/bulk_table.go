package asset

import "bytes"

// A bulkTable is the list of bulk data in a header from 5.2 on, as stored.
type bulkTable struct {
	entries []byte
	form    bulkTableForm
	// unreadable is set if the header has a table that does not parse. Only bulk
	// data is lost with it.
	unreadable bool
}

// A bulkTableForm says where the fields lie in an entry.
type bulkTableForm struct {
	size                               int
	offset, storedSize, rawSize, flags int
	// cookedIndex is -1 where there is none.
	cookedIndex int
}

var (
	zenBulkMap        = bulkTableForm{size: BulkEntrySize, offset: 0, storedSize: 16, rawSize: 16, flags: 24, cookedIndex: 28}
	dataResourceForms = map[uint32]bulkTableForm{
		1: {size: 44, offset: 4, storedSize: 20, rawSize: 28, flags: 40, cookedIndex: -1},
		2: {size: 45, offset: 5, storedSize: 21, rawSize: 29, flags: 41, cookedIndex: 4},
	}
)

// HasBulkTable reports whether exports refer to bulk data by an index of four
// bytes, and not by a header of their own.
func (p *Package) HasBulkTable() bool { return len(p.bulkTable.entries) > 0 || p.bulkTable.unreadable }

func (p *Package) readDataResources(header []byte, offset int64) {
	p.bulkTable = bulkTable{}
	if offset <= 0 {
		return
	}
	c := NewCursor(header, nil)
	c.SetPos(int(offset))
	form, known := dataResourceForms[c.U32()]
	entries := bytes.Clone(c.Array(form.size))
	p.bulkTable = bulkTable{entries: entries, form: form, unreadable: !known || c.Err() != nil}
	p.weight += len(entries)
}

func (t *bulkTable) entry(index int32) (Bulk, error) {
	if t.unreadable {
		return Bulk{}, errBulkTable
	}
	if index < 0 || int(index) >= len(t.entries)/t.form.size {
		return Bulk{}, errBulkIndex
	}
	entry := t.entries[int(index)*t.form.size:]
	b := Bulk{
		Flags:      le.Uint32(entry[t.form.flags:]),
		Count:      int64(le.Uint64(entry[t.form.rawSize:])),
		StoredSize: int64(le.Uint64(entry[t.form.storedSize:])),
		offset:     int64(le.Uint64(entry[t.form.offset:])),
	}
	if t.form.cookedIndex >= 0 {
		b.cookedIndex = entry[t.form.cookedIndex]
	}
	return b, nil
}
