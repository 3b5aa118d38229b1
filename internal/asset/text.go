package asset

import (
	"unicode/utf16"
	"unicode/utf8"
)

// RawText is text as stored, without a NUL: Latin-1, or UTF-16LE if Wide.
type RawText struct {
	Data []byte
	Wide bool
}

func isASCII(data []byte) bool {
	var all uint64
	for ; len(data) >= 8; data = data[8:] {
		all |= le.Uint64(data)
	}
	for _, b := range data {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

func (t RawText) isASCII() bool { return !t.Wide && isASCII(t.Data) }

// String returns the text as UTF-8.
func (t RawText) String() string {
	if t.isASCII() {
		return string(t.Data)
	}
	if t.Wide {
		units := make([]uint16, len(t.Data)/2)
		for i := range units {
			units[i] = le.Uint16(t.Data[2*i:])
		}
		return string(utf16.Decode(units))
	}
	text := make([]byte, 0, 2*len(t.Data))
	for _, b := range t.Data {
		text = utf8.AppendRune(text, rune(b))
	}
	return string(text)
}
