package upk

import (
	"strings"

	"github.com/uefs/uefs/lin/internal/wire"
)

// A Name is an entry of the name table. Names compare by Key.
type Name struct{ Text, Key string }

// ReadNames reads rows of the name table. Nearly all are ASCII, and those share
// two strings between them.
func ReadNames(c *wire.Cursor, count int) []Name {
	const flagsSize = 4
	start := c.At
	for range count {
		c.StoredText()
		c.Take(flagsSize)
	}
	if c.Err != nil {
		return nil
	}
	rows := wire.Cursor{Data: c.Data[start:c.At]}
	texts, keys, names := string(rows.Data), lowerASCII(rows.Data), make([]Name, count)
	for i := range names {
		stored, wide := rows.StoredText()
		if from, to := rows.At-len(stored), rows.At-1; !wide && from <= to && isPlain(texts[from:to]) {
			names[i] = Name{texts[from:to], keys[from:to]}
		} else {
			text := wire.Text(stored, wide)
			names[i] = Name{text, strings.ToLower(text)}
		}
		rows.At += flagsSize
	}
	return names
}

var lowerCase = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

func lowerASCII(b []byte) string {
	lower := make([]byte, len(b))
	for i, c := range b {
		lower[i] = lowerCase[c]
	}
	return string(lower)
}

// isPlain reports whether text is ASCII, with no NUL.
func isPlain(text string) bool {
	var bits byte
	for i := range len(text) {
		bits |= text[i] | (text[i] - 1)
	}
	return bits < 0x80
}
