// Package jsontext spells strings and lays out values as all of uefs's generated JSON does.
package jsontext

import "unicode/utf8"

// AppendString appends text in quotes. Every control character is escaped, so
// that none reaches a terminal, and bytes that are not UTF-8 become U+FFFD.
func AppendString(out []byte, text string) []byte {
	out = append(out, '"')
	copied := 0
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		if r >= ' ' && r < 0x7F && r != '"' && r != '\\' {
			i++
			continue
		}
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[i:])
			if r > 0x9F && size > 1 {
				i += size
				continue
			}
		}
		out = appendEscape(append(out, text[copied:i]...), r)
		i += size
		copied = i
	}
	return append(append(out, text[copied:]...), '"')
}

func appendEscape(out []byte, r rune) []byte {
	const hexDigits = "0123456789abcdef"
	switch r {
	case '"', '\\':
		return append(out, '\\', byte(r))
	case '\n':
		return append(out, `\n`...)
	case '\r':
		return append(out, `\r`...)
	case '\t':
		return append(out, `\t`...)
	case utf8.RuneError:
		return utf8.AppendRune(out, r)
	}
	return append(out, '\\', 'u', '0', '0', hexDigits[r>>4], hexDigits[r&15])
}
