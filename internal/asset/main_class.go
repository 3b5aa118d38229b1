package asset

import "slices"

// MainExport returns the export that a package is for: the one named like the
// package, or its Blueprint class, or else the first at the top level.
func (p *Package) MainExport() (int, bool) {
	for _, name := range [...]string{leaf(p.Name), leaf(p.Name) + classSuffix} {
		if export, found := p.FindExport(name); found {
			return export, true
		}
	}
	export := slices.IndexFunc(p.Exports, func(e Export) bool { return e.TopLevel() })
	return export, export >= 0
}

// MainClass returns the name of the MainExport's class, or "" if that is unknown.
func (j *Job) MainClass(p *Package) string {
	export, found := p.MainExport()
	if !found {
		return ""
	}
	class := j.Object(p, p.Exports[export].Class)
	if class.Unresolved {
		return ""
	}
	return class.Name
}

func (l *Library) scriptObject(id ObjectID) *Object {
	if o := commonScripts()[id]; o != nil {
		return o
	}
	return l.scripts().object(id)
}

// quickMainClass parses the header only if its top-level exports are of several
// classes. It fails only if bytes cannot be read.
func (l *Library) quickMainClass(h *head, file func() File) (string, error) {
	find := l.zenTopClass
	if h.isLegacy() {
		find = legacyTopClass
	}
	class, several, err := find(h)
	if several {
		class, err = l.parsedMainClass(h, file())
	}
	if IsReadError(err) {
		return "", err
	}
	return class, nil
}

func (l *Library) parsedMainClass(h *head, f File) (string, error) {
	p, err := h.parse(f, l.options.Engine)
	if err != nil {
		return "", err
	}
	export, found := p.MainExport()
	if !found {
		return "", nil
	}
	if class := p.Exports[export].Class; class < 0 && p.Zen != nil && !p.Imports[-1-class].ID.IsScript() {
		return "", nil
	}
	return l.NewIsolatedJob().MainClass(p), nil
}

// zenTopClass names the class of the top-level exports, unless they have several.
func (l *Library) zenTopClass(h *head) (name string, several bool, err error) {
	s, err := readZenSummary(h)
	if err == nil {
		err = h.extend(s.exportsEnd)
	}
	if err != nil {
		return "", false, err
	}
	class := NullID
	for entry := range slices.Chunk(h.data[s.exportMap:s.exportsEnd], zenExportSize) {
		if !isTopLevel(ObjectID(le.Uint64(entry[24:])).kind() == idKind, le.Uint32(entry[64:])) {
			continue
		}
		own := ObjectID(le.Uint64(entry[32:]))
		if class != NullID && own != class {
			return "", true, nil
		}
		class = own
	}
	if !class.IsScript() {
		return "", false, nil
	}
	if o := l.scriptObject(class); o != nil {
		return o.Name, false, nil
	}
	return "", false, nil
}

// legacyTopClass is zenTopClass for a legacy header. It leaves one that reads in
// several ways, or whose class is its own export, to the parser.
func legacyTopClass(h *head) (name string, several bool, err error) {
	readings, err := legacyReadings(h)
	if err != nil {
		return "", false, err
	}
	s := &readings[0]
	exportsEnd := s.exports.offset + s.exports.count*s.exportSize()
	if err := h.extend(max(exportsEnd, s.imports.offset+s.imports.count*s.importSize())); err != nil {
		return "", false, err
	}
	var class int32
	outerAt := 8 + s.since(verTemplate, 4)
	for entry := range slices.Chunk(h.data[s.exports.offset:exportsEnd], int(s.exportSize())) {
		if !isTopLevel(le.Uint32(entry[outerAt:]) == 0, le.Uint32(entry[outerAt+12:])) {
			continue
		}
		own := int32(le.Uint32(entry))
		if own >= 0 || -int64(own) > s.imports.count || class != 0 && own != class {
			return "", true, nil
		}
		class = own
	}
	if class == 0 {
		return "", false, nil
	}
	const nameInImport = 20
	at := s.imports.offset + int64(-1-class)*s.importSize() + nameInImport
	name, found := s.nameAt(h.data, h.u32(at))
	return numbered(name, uint32(h.u32(at+4))), !found, nil
}

// nameAt reads one name without decoding those before it.
func (s *legacySummary) nameAt(header []byte, index int64) (string, bool) {
	c := NewCursor(header, nil)
	c.SetPos(int(s.names.offset))
	for i := int64(0); i < index && c.Err() == nil; i++ {
		c.rawString()
		c.Skip(s.since(verNameHashes, 4))
	}
	name := c.FString()
	return name, c.Err() == nil && index < s.names.count && len(name) <= MaxNameLength
}
