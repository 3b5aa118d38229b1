package asset

import (
	"bytes"
	"io"
	"slices"
)

// A Survey is what the start of a package's header shows.
type Survey struct {
	// Class is that of the main export, such as "Texture2D". It is empty where
	// naming it takes other files; Job.MainClass then may.
	Class string
	// Table is what Job.TableKind would give for the first top-level table, a
	// certain one before any other.
	Table   TableKind
	Certain bool
	// Provisional is set if another input could not be read, so that a later survey
	// may find more.
	Provisional bool
}

// Survey takes one read, and little or no allocation, for nearly every package. The
// header is read from main; file is called only for one that has to be parsed.
func (l *Library) Survey(main *io.SectionReader, file func() File) (Survey, error) {
	h, err := readHead(main)
	if err != nil {
		return Survey{}, err
	}
	defer h.release()
	var survey Survey
	survey.Table, survey.Certain, err = l.sniff(h, file)
	if err == nil {
		survey.Class, err = l.quickMainClass(h, file)
	}
	survey.Provisional = l.isDoingWithout()
	return survey, err
}

// Sniff is Survey without the class.
func (l *Library) Sniff(f File) (kind TableKind, certain bool, err error) {
	h, err := readHead(f.Main)
	if err != nil {
		return NoTable, true, err
	}
	defer h.release()
	return l.sniff(h, func() File { return f })
}

func (l *Library) sniff(h *head, file func() File) (kind TableKind, certain bool, err error) {
	sniff := l.sniffZen
	if h.isLegacy() {
		sniff = l.sniffLegacy
	}
	if kind, decided, err := sniff(h); decided || err != nil {
		return kind, true, err
	}
	p, err := h.parse(file(), l.options.Engine)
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
	tagged, unknownClass := s.flags&FlagUnversionedProperties == 0, false
	for entry := range slices.Chunk(h.data[s.exportMap:s.exportsEnd], zenExportSize) {
		if !isTopLevel(ObjectID(le.Uint64(entry[24:])).kind() == idKind, le.Uint32(entry[64:])) {
			continue
		}
		class := ObjectID(le.Uint64(entry[32:]))
		if kind, known := tableKindsByID[class]; known {
			return kind, true, nil
		}
		var guess classGuess
		if class.kind() == idScript {
			var named bool
			// A class that goes unnamed here may yet be guessed from the whole header.
			if guess, named = l.guessScriptKind(class); !named && (!tagged || l.options.Types != nil) {
				return NoTable, false, nil
			}
		}
		if guess.kind != NoTable && (guess.known || !tagged) {
			return guess.kind, true, nil
		}
		unknownClass = unknownClass || !guess.known
	}
	if !tagged || !unknownClass {
		return NoTable, true, nil
	}
	names, _ := s.names(h.data)
	return NoTable, !bytes.Contains(names.text, []byte(rowStruct)), nil
}

// guessScriptKind remembers its guess on each class that has a name, so no more
// are kept than the global container lists.
func (l *Library) guessScriptKind(class ObjectID) (guess classGuess, named bool) {
	if known, found := l.classKinds.Load(class); found {
		return known.(classGuess), true
	}
	o := l.scriptObject(class)
	if o == nil {
		return classGuess{}, false
	}
	guess = l.guessKind(o.Name)
	if l.options.Types == nil || guess.known || l.options.Types.Ancestry("Object") != nil { // else they may be read the next time
		l.classKinds.Store(class, guess)
	}
	return guess, true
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
