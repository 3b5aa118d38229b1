package asset

import (
	"bytes"
	"slices"
)

// Sniff returns what Job.TableKind would for the package's first top-level
// table, a certain one before any other. For nearly every package that takes
// one read and no allocation.
func (l *Library) Sniff(f File) (kind TableKind, certain bool, err error) {
	h, err := readHead(f.Main)
	if err != nil {
		return NoTable, true, err
	}
	defer h.release()
	sniff := l.sniffZen
	if h.isLegacy() {
		sniff = l.sniffLegacy
	}
	if kind, decided, err := sniff(h); decided || err != nil {
		return kind, true, err
	}
	p, err := h.parse(f, l.options.Engine)
	if err != nil {
		return NoTable, true, err
	}
	job := l.NewIsolatedJob()
	for i := range p.Exports {
		if !p.Exports[i].TopLevel() {
			continue
		}
		if found, certain := job.TableKind(p, i); found != NoTable && certain {
			return found, true, nil
		} else if found != NoTable {
			kind = found
		}
	}
	return kind, kind == NoTable, nil
}

func (l *Library) sniffZen(h *head) (kind TableKind, decided bool, err error) {
	s, err := readZenSummary(h)
	if err == nil {
		err = h.extend(s.exportsEnd)
	}
	if err != nil {
		return NoTable, false, err
	}
	tagged, unsettled := s.flags&FlagUnversionedProperties == 0, false
	for entry := range slices.Chunk(h.data[s.exportMap:s.exportsEnd], zenExportSize) {
		if !isTopLevel(ObjectID(le.Uint64(entry[24:])).kind() == idKind, le.Uint32(entry[64:])) {
			continue
		}
		class := ObjectID(le.Uint64(entry[32:]))
		if kind, known := tableKindsByID[class]; known {
			return kind, true, nil
		}
		var verdict classVerdict
		if class.kind() == idScript {
			var named bool
			// A class that goes unnamed here may yet be guessed from the whole header.
			if verdict, named = l.judgeScript(class); !named && (!tagged || l.options.Types != nil) {
				return NoTable, false, nil
			}
		}
		if verdict.kind != NoTable && (verdict.settled || !tagged) {
			return verdict.kind, true, nil
		}
		unsettled = unsettled || !verdict.settled
	}
	if !tagged || !unsettled {
		return NoTable, true, nil
	}
	names, _ := s.names(h.data)
	return NoTable, !bytes.Contains(names.text, []byte(rowStruct)), nil
}

// judgeScript remembers its verdict on each class that has a name, so no more
// are kept than the global container lists.
func (l *Library) judgeScript(class ObjectID) (verdict classVerdict, named bool) {
	if known, found := l.classKinds.Load(class); found {
		return known.(classVerdict), true
	}
	o := l.scripts().object(class)
	if o == nil {
		o = commonScripts()[class]
	}
	if o == nil {
		return classVerdict{}, false
	}
	verdict = l.judgeClass(o.Name)
	l.classKinds.Store(class, verdict)
	return verdict, true
}

// sniffLegacy rules out a package that has none of the names that a table
// would. With mappings, any name might be a table's class.
func (l *Library) sniffLegacy(h *head) (kind TableKind, decided bool, err error) {
	if l.options.Types != nil {
		return NoTable, false, nil
	}
	readings, err := legacyReadings(h)
	if err != nil {
		return NoTable, false, err
	}
	s := &readings[0]
	end := s.size
	if s.imports.offset > s.names.offset {
		end = s.imports.offset
	}
	if err := h.extend(end); err != nil {
		return NoTable, false, err
	}
	names := h.data[s.names.offset:end]
	return NoTable, !bytes.Contains(names, []byte("Table\x00")) && !bytes.Contains(names, []byte(rowStruct)), nil
}
