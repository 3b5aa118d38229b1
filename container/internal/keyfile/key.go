// Package keyfile finds AES keys in the spellings and files that people have.
// Its errors never repeat their input, which may be a key with a typing error.
package keyfile

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

const (
	keySize    = 32
	guidDigits = 32
)

// A Key is a candidate, and the GUID that stood beside it, if any.
type Key struct {
	Secret [keySize]byte
	GUID   string // 32 upper-case hex digits, or empty
}

var errLooksLikeGUID = errors.New("this has 32 hex digits and looks like a key's GUID; the key itself has 64")

// Parse reads one key, "[GUID:]KEY", as typed on a command line.
func Parse(text string) (Key, error) {
	trimmed := unquote(text)
	if secret, ok := decode(trimmed); ok {
		return Key{Secret: secret}, nil
	}
	if label, rest, found := strings.Cut(trimmed, ":"); found {
		if guid, ok := parseGUID(unquote(label)); ok {
			secret, err := parseSecret(rest)
			return Key{Secret: secret, GUID: guid}, err
		}
	}
	secret, err := parseSecret(text)
	return Key{Secret: secret}, err
}

func parseSecret(text string) (secret [keySize]byte, err error) {
	trimmed := unquote(text)
	if secret, ok := decode(trimmed); ok {
		return secret, nil
	}
	if _, ok := parseGUID(trimmed); ok {
		return secret, errLooksLikeGUID
	}
	// Spaces and quotes may be among the 32 characters, so try them untouched first.
	for _, characters := range []string{text, trimmed} {
		if isLiteral(characters) {
			return [keySize]byte([]byte(characters)), nil
		}
	}
	if digits := hexDigits(trimmed); digits != "" && isHex(digits) {
		return secret, fmt.Errorf("this has %d hex digits, and a key has 64; check that all of it was copied", len(digits))
	}
	return secret, errors.New("this is not an AES-256 key; give 64 hex digits, 44 characters of base64, or the key's own 32 characters")
}

func unquote(text string) string {
	return strings.Trim(strings.TrimSpace(text), "\"'`“”‘’\uFEFF\u200B")
}

// decode reads the spellings that cannot be mistaken for ordinary text.
func decode(text string) (secret [keySize]byte, ok bool) {
	const longest = 8 * keySize // "0xAB, " for each byte, and some to spare
	if len(text) > longest {
		return secret, false
	}
	if raw, err := hex.DecodeString(hexDigits(text)); err == nil && len(raw) == keySize {
		return [keySize]byte(raw), true
	}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		unpadded, padded := strings.CutSuffix(text, "=")
		if !padded && isHex(hexDigits(text)) {
			break // 43 hex digits are a key cut short, not base64
		}
		if raw, err := encoding.Strict().DecodeString(unpadded); err == nil && len(raw) == keySize {
			return [keySize]byte(raw), true
		}
	}
	return secret, false
}

// hexDigits drops the prefixes and separators with which bytes are written.
func hexDigits(text string) string {
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\u00A0,-", r) })
	for i, group := range groups {
		groups[i] = strings.TrimPrefix(strings.ToLower(group), "0x")
	}
	return strings.Join(groups, "")
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// isLiteral reports whether text can be a key's own 32 characters.
func isLiteral(text string) bool {
	if digits, prefixed := strings.CutPrefix(strings.ToLower(text), "0x"); prefixed && isHex(digits) {
		return false // a key in hex, cut short
	}
	return len(text) == keySize && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// parseGUID reads 32 hex digits, perhaps with dashes and braces.
func parseGUID(text string) (string, bool) {
	if len(text) < guidDigits || len(text) > 2*guidDigits {
		return "", false
	}
	digits := hexDigits(strings.Trim(text, "{}"))
	if len(digits) != guidDigits || !isHex(digits) {
		return "", false
	}
	return strings.ToUpper(digits), true
}
