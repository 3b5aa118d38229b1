package asset

import (
	"io"
	"strings"
	"unsafe"
)

// Parse reads a zen or legacy header. A hint, if not zero, chooses among the
// releases that the bytes allow.
func Parse(f File, hint Release) (*Package, error) {
	h, err := readHead(f.Main)
	if err != nil {
		return nil, err
	}
	defer h.release()
	return h.parse(f, hint)
}

func (h *head) parse(f File, hint Release) (*Package, error) {
	parse := parseZen
	if h.isLegacy() {
		parse = parseLegacy
	}
	p := &Package{File: f, data: f.Main, modTime: f.ModTime}
	if err := parse(p, h, hint); err != nil {
		return nil, err
	}
	if err := p.checkReferences(); err != nil {
		return nil, err
	}
	p.weight += int(unsafe.Sizeof(*p)) + len(f.Path) + len(p.Names)*int(unsafe.Sizeof("")) +
		len(p.Imports)*int(unsafe.Sizeof(Import{})) + len(p.Exports)*int(unsafe.Sizeof(Export{}))
	return p, nil
}

// An Identity is what a package says of itself.
type Identity struct {
	// Name is such as "/Game/X", or empty for a legacy header that stores none.
	Name     string
	Zen, Map bool
}

// Identify reads no further than a package's names.
func Identify(r *io.SectionReader) (Identity, error) {
	h, err := readHead(r)
	if err != nil {
		return Identity{}, err
	}
	defer h.release()
	if h.isLegacy() {
		readings, err := legacyReadings(h)
		if err != nil {
			return Identity{}, err
		}
		return Identity{Name: readings[0].ownName(), Map: readings[0].flags&FlagMap != 0}, nil
	}
	s, err := readZenSummary(h)
	if err == nil {
		err = h.extend(s.importMap)
	}
	if err != nil {
		return Identity{}, err
	}
	list, _ := s.names(h.data)
	index := s.name & mappedIndex
	for span := range list.spans() {
		if index == 0 {
			return Identity{Name: numbered(list.raw(span).String(), uint32(s.name>>32)), Zen: true, Map: s.flags&FlagMap != 0}, nil
		}
		index--
	}
	return Identity{}, malformed("its own name is not among its names")
}

// hold accounts for a name that may have an allocation of its own, so that a
// small header cannot swell by repeating a long name with numbers.
func (p *Package) hold(names ...string) error {
	for _, name := range names {
		p.weight += len(name)
	}
	if p.weight > maxWeight {
		return unsupported("its names take more than the limit of %d bytes", maxWeight)
	}
	return nil
}

func checkCounts(imports, exports int64) error {
	if max(imports, exports) > MaxObjects {
		return unsupported("it has %d imports and %d exports; the limit is %d of each", imports, exports, MaxObjects)
	}
	return nil
}

// checkReferences makes it safe to follow every index in the two maps.
func (p *Package) checkReferences() error {
	for i := range p.Exports {
		e := &p.Exports[i]
		if !p.InRange(e.Class) || !p.InRange(e.Super) || !p.InRange(e.Template) {
			return malformed("export %q refers to an object that is not in the package", e.Name)
		}
	}
	for start := -int32(len(p.Imports)); start <= int32(len(p.Exports)); start++ {
		depth, length := 0, 0
		for index := start; index != 0; depth++ {
			if !p.InRange(index) {
				return malformed("an object's outer is not in the package")
			}
			var name string
			name, index = p.entry(index)
			if length += len(name); depth == MaxOuterDepth || length > MaxNameLength {
				return malformed("the outers of %.80q form a cycle, or pass the limits of %d levels and %d bytes", name, MaxOuterDepth, MaxNameLength)
			}
		}
	}
	return nil
}

// entry returns the name and outer of an import or export.
func (p *Package) entry(index int32) (name string, outer int32) {
	if index < 0 {
		return p.Imports[-index-1].Name, p.Imports[-index-1].Outer
	}
	return p.Exports[index-1].Name, p.Exports[index-1].Outer
}

// leaf returns the last part of a package name or path.
func leaf(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }
