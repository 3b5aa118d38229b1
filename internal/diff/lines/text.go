package lines

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// IsText reports whether data is text in UTF-8, or in a code page of which it
// uses mostly the ASCII part.
func IsText(data []byte) bool {
	if bytes.ContainsFunc(data, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\f\r\x1a\x1b", r) }) {
		return false
	}
	if utf8.Valid(data) {
		return true
	}
	high := 0
	for _, b := range data {
		high += int(b >> 7)
	}
	return high < len(data)/4
}

// INIHeading is the Heading of "[Name]".
func INIHeading(line string) string {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
		return line
	}
	return ""
}
