package registry

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"github.com/uefs/uefs/internal/asset"
)

var (
	errName         = errors.New("a name index is out of range")
	errTooManyNames = errors.New("there are too many")
	errLongName     = errors.New("a name is too long")
)

const none = "None"

// A reader reads the fields of one registry.
type reader struct {
	asset.Cursor
	*Registry
	// onlyChecks leaves the numbers off names, so that parsing copies none.
	onlyChecks bool
}

func (registry *Registry) readerAt(pos int) *reader {
	r := &reader{Cursor: asset.NewCursor(registry.data, nil), Registry: registry}
	r.SetPos(pos)
	return r
}

// name reads a name that may have a number.
func (r *reader) name() string {
	const hasNumber = 1 << 31
	index := r.U32()
	var number uint32
	switch {
	case r.Version < withTagStore:
		number = r.U32()
	case index&hasNumber != 0:
		index &^= hasNumber
		number = r.U32()
	}
	if r.onlyChecks {
		return r.nameAt(index)
	}
	return asset.Numbered(r.nameAt(index), number)
}

// plainName reads a name that has no number.
func (r *reader) plainName() string { return r.nameAt(r.U32()) }

func (r *reader) nameAt(index uint32) string {
	if int64(index) >= int64(len(r.names)) {
		r.Fail(errName)
		return ""
	}
	return r.names[index]
}

// A class has no module before version 14.
type class struct{ module, name string }

func (r *reader) class(readName func(*reader) string) class {
	if r.Version < withClassPaths {
		return class{name: readName(r)}
	}
	return class{readName(r), readName(r)}
}

func (c class) String() string {
	if c.module == "" || c.module == none {
		return c.name
	}
	return c.module + "." + c.name
}

// text reads a string. Newer versions write some as UTF-8 with no final NUL.
func (r *reader) text() string { return decodeText(r.StoredString()) }

func decodeText(stored []byte, wide bool) string {
	if wide {
		return asset.RawText{Data: bytes.TrimSuffix(stored, []byte{0, 0}), Wide: true}.String()
	}
	stored = bytes.TrimSuffix(stored, []byte{0})
	if utf8.Valid(stored) {
		return string(stored)
	}
	return asset.RawText{Data: stored}.String()
}

// join puts a separator and a part after a path, unless the part is absent.
func join(path, separator, part string) string {
	if part == "" || part == none {
		return path
	}
	return path + separator + part
}
