package asset

// maxBeforeLastBulk bounds the search for an export's last bulk, in bytes.
const maxBeforeLastBulk = 1 << 20

// ExportBulks finds the bulk data of an export whose properties cannot be read.
//
// With a table it returns what that lists, in order: all that lies outside the
// exports, whichever export owns it, and what is inline in this one. Without a
// table it returns only the bulk that ends the export, if one does.
func (p *Package) ExportBulks(export int) ([]Bulk, error) {
	r := p.ReadExport(export)
	if r.err != nil {
		return nil, r.err
	}
	if p.bulkTable.unreadable {
		return nil, malformed("%v", errBulkTable)
	}
	var bulks []Bulk
	if p.HasBulkTable() {
		bulks = r.listedBulks()
	} else {
		bulks = r.lastBulk()
	}
	if IsReadError(r.err) {
		return nil, r.err
	}
	return bulks, nil
}

func (r *ExportReader) listedBulks() (bulks []Bulk) {
	const indexSize = 4
	table := &r.pkg.bulkTable
	for index := range int32(len(table.entries) / table.form.size) {
		b, _ := table.entry(index) // the index is in range
		if b.IsInline() {
			// The offset counts from the start of the export that owns it, and the index comes just before.
			at := b.offset - indexSize
			r.Restart(at)
			if r.I32() != index {
				continue
			}
			r.SetPos(at)
			b = r.Bulk()
		}
		if !b.IsEmpty() && uint64(b.StoredSize) <= maxExportEnd {
			bulks = append(bulks, b)
		}
	}
	return bulks
}

func (r *ExportReader) lastBulk() []Bulk {
	for start := range min(r.Size(), maxBeforeLastBulk) {
		r.Restart(start)
		b := r.Bulk()
		if r.err == nil && r.Len() == 0 && !b.IsEmpty() && (b.Count == b.StoredSize || b.IsCompressed()) {
			return []Bulk{b}
		}
	}
	return nil
}
