package asset

import (
	"encoding/binary"
	"errors"
	"iter"
)

const (
	// nameHashMark opens every list of name hashes.
	nameHashMark = 0xC1640000
	// mappedIndex masks off the top bits of a mapped name, which choose a table.
	mappedIndex = 1<<30 - 1
)

var (
	errNameCount  = errors.New("it has too many names")
	errNameLength = errors.New("a name is too long")
)

// A nameList is IoStore's form of a name table, still encoded. UE5 keeps the
// two-byte headers apart from the text; UE4 puts each before its text.
type nameList struct {
	count   int
	headers []byte // nil in UE4
	text    []byte
}

// readNameBatch consumes UE5's form.
func readNameBatch(c *Cursor) nameList {
	const hashSize, headerSize = 8, 2
	count := c.Count(hashSize + headerSize)
	if count == 0 {
		return nameList{}
	}
	textSize := int(c.I32())
	c.Skip(hashSize * (1 + count))
	return nameList{count: count, headers: c.Bytes(headerSize * count), text: c.Bytes(textSize)}
}

// A nameSpan locates a name in its list's text.
type nameSpan struct {
	start uint32
	size  uint16
	wide  bool
}

func (l *nameList) raw(s nameSpan) RawText { return RawText{l.text[s.start:][:s.size], s.wide} }

// spans yields each name in turn, and stops short if the text does.
func (l *nameList) spans() iter.Seq[nameSpan] {
	return func(yield func(nameSpan) bool) {
		at := 0
		for i := range l.count {
			var header uint16
			switch {
			case 2*i+2 <= len(l.headers):
				header = binary.BigEndian.Uint16(l.headers[2*i:])
			case l.headers == nil && at+2 <= len(l.text):
				header = binary.BigEndian.Uint16(l.text[at:])
				at += 2 + at&1&int(header>>15) // UTF-16 starts at an even offset
			default:
				return
			}
			size := int(header&0x7FFF) << (header >> 15)
			if at+size > len(l.text) || !yield(nameSpan{uint32(at), uint16(size), header>>15 != 0}) {
				return
			}
			at += size
		}
	}
}

// decode returns the names as UTF-8. The plain ones share one allocation.
func (l *nameList) decode() ([]string, error) {
	if l.count > min(MaxNames, len(l.headers)/2+len(l.text)/2) {
		return nil, errNameCount
	}
	names, text := make([]string, 0, l.count), string(l.text)
	allASCII := isASCII(l.text)
	for s := range l.spans() {
		name := text[s.start:][:s.size]
		if s.wide || !allASCII && !isASCII(l.raw(s).Data) {
			name = l.raw(s).String()
		}
		if len(name) > MaxNameLength {
			return nil, errNameLength
		}
		names = append(names, name)
	}
	if len(names) < l.count {
		return nil, errShort
	}
	return names, nil
}

// mappedName returns the name that eight bytes refer to.
func mappedName(names []string, mapped uint64) (string, bool) {
	index := int(mapped & mappedIndex)
	if index >= len(names) {
		return "", false
	}
	return numbered(names[index], uint32(mapped>>32)), true
}
