package facts

// Records is a section with some bytes for each file of a container, which are
// empty until something is known. Goroutines may use different files at once, but
// none may while the cache is saved.
type Records struct {
	section
	records [][]byte
}

// Records opens a section about so many files.
func (e Entry) Records(name, variant string, files int) *Records {
	r := &Records{records: make([][]byte, files)}
	r.encode = r.appendTo
	if saved := e.open(&r.section, name, variant); saved != nil && !r.decode(saved) {
		clear(r.records)
	}
	e.register(&r.section)
	return r
}

// At returns a file's record, which must not be changed.
func (r *Records) At(file int) []byte { return r.records[file] }

// Set takes over a file's record.
func (r *Records) Set(file int, record []byte) {
	r.records[file] = record
	r.unsaved.Store(true)
}

func (r *Records) appendTo(data []byte) []byte {
	for _, record := range r.records {
		if len(data)+len(record) > maxBytes/2 {
			record = nil
		}
		data = appendPrefixed(data, record)
	}
	return data
}

func (r *Records) decode(data []byte) bool {
	for i := range r.records {
		record, rest, isWhole := cutPrefixed(data)
		if !isWhole {
			return false
		}
		r.records[i] = record
		data = rest
	}
	return len(data) == 0
}
