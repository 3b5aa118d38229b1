package linear

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
)

// An archive is an ordinary package, open for reading and seeking.
type archive struct {
	File
	position          int
	version, licensee int
	names             []string
	imports, exports  []*row
	exportsAt         int
	// header has the spans of the summary, the names and the imports.
	header []Span
	// onRead sees every read.
	onRead func(a *archive, n int)
}

// A Span is some bytes of a file.
type Span struct{ Offset, Size int }

// A row is an import or an export, and an export's object.
type row struct {
	home  *archive
	name  string
	outer int
	// Only imports have these.
	classPackage, className string

	class, super, flags int
	Span
	// stored is an export's row as far as its flags.
	stored []byte

	created, unread bool
	links           map[string]*row
	// spans are what has been read of it.
	spans []Span
}

func (a *archive) take(n int) []byte {
	a.onRead(a, n)
	a.position += n
	return a.Data[a.position-n : a.position]
}

func (a *archive) u16() int { return int(binary.LittleEndian.Uint16(a.take(2))) }
func (a *archive) i32() int { return int(int32(binary.LittleEndian.Uint32(a.take(4)))) }

func (a *archive) ci() int {
	first := a.take(1)[0]
	value, more := int(first&0x3F), first&0x40 != 0
	for shift := 6; more; shift += 7 {
		next := a.take(1)[0]
		value, more = value|int(next&0x7F)<<shift, next >= 0x80
	}
	if first >= 0x80 {
		return -value
	}
	return value
}

func (a *archive) str() string {
	var units []uint16
	if n := a.ci(); n > 0 {
		for _, c := range a.take(n) {
			units = append(units, uint16(c))
		}
	} else {
		for range -n {
			units = append(units, uint16(a.u16()))
		}
	}
	return strings.TrimSuffix(string(utf16.Decode(units)), "\x00")
}

func (a *archive) name() string { return a.names[a.ci()] }

func (a *archive) readHeader() {
	part := func(at, rows int, read func()) {
		a.position = at
		for range rows {
			read()
		}
		a.header = append(a.header, Span{at, a.position - at})
	}
	var names, namesAt, exports, imports, importsAt int
	part(0, 1, func() {
		a.take(4)
		a.version, a.licensee = a.u16(), a.u16()
		a.take(4)
		names, namesAt, exports, a.exportsAt, imports, importsAt = a.i32(), a.i32(), a.i32(), a.i32(), a.i32(), a.i32()
		if a.version == gameVersion && a.licensee >= 12 {
			a.take(4)
			a.str()
		}
		a.take(16)
		a.take(8 * a.i32())
	})
	part(namesAt, names, func() {
		a.names = append(a.names, a.str())
		a.take(4)
	})
	part(importsAt, imports, func() {
		a.imports = append(a.imports, &row{home: a, classPackage: a.name(), className: a.name(), outer: a.i32(), name: a.name()})
	})
	a.position = a.exportsAt
	for range exports {
		start := a.position
		e := &row{home: a, class: a.ci(), super: a.ci(), outer: a.i32(), name: a.name(), flags: a.i32()}
		e.stored = a.Data[start:a.position]
		if e.Size = a.ci(); e.Size > 0 {
			e.Offset = a.ci()
		}
		a.exports = append(a.exports, e)
	}
}

func (a *archive) row(ref int) *row {
	switch {
	case ref > 0:
		return a.exports[ref-1]
	case ref < 0:
		return a.imports[-ref-1]
	}
	return nil
}

// path is dotted. An import's starts with its package, and an export's does not.
func (r *row) path() string {
	if outer := r.home.row(r.outer); outer != nil {
		return outer.path() + "." + r.name
	}
	return r.name
}

func (r *row) classNamed() string {
	if r.class == 0 {
		return "Class"
	}
	return r.home.row(r.class).name
}

func (r *row) String() string { return fmt.Sprint(stemOf(r.home.Path), ".", r.path()) }
