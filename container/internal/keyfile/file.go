package keyfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one key file. The longest public lists have a few thousand keys.
const (
	MaxFileSize = 16 << 20
	MaxKeys     = 1 << 16
)

// Scan returns every string of a key file that can be a key. It knows no tool's
// layout: containers tell the right candidates from the wrong ones.
func Scan(data []byte) ([]Key, error) {
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("larger than %d MiB, so not a key file; name a text or JSON file of keys", MaxFileSize>>20)
	}
	var s scanner
	for line := range strings.Lines(strings.ReplaceAll(toUTF8(data), "\r", "\n")) {
		s.scanLine(line)
		if len(s.keys) > MaxKeys {
			return nil, fmt.Errorf("holds more than %d keys; keep only those of this game", MaxKeys)
		}
	}
	switch {
	case len(s.keys) > 0:
		return s.keys, nil
	case len(data) == keySize && !s.sawGUID && !isText(data):
		return []Key{{Secret: [keySize]byte(data)}}, nil
	case s.sawGUID:
		return nil, errors.New("holds no key, only what looks like a key's GUID: that has 32 hex digits, and a key has 64")
	}
	return nil, errors.New("holds no key; a key is 64 hex digits, 44 characters of base64, or its own 32 characters")
}

func isText(data []byte) bool {
	return !bytes.ContainsFunc(data, func(r rune) bool { return r == '\uFFFD' || r < '\t' })
}

// toUTF8 obeys a byte order mark. Without one, the zeros of UTF-16 give it away.
func toUTF8(data []byte) string {
	fallback := unicode.UTF8
	if zero := bytes.IndexByte(data, 0); zero >= 0 && bytes.Count(data, []byte{0}) > len(data)/4 {
		fallback = unicode.UTF16(unicode.Endianness(zero%2 == 1), unicode.IgnoreBOM)
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(fallback.NewDecoder()), data) // bad bytes become U+FFFD
	return string(text)
}

const wordPattern = `[\w+/-]+=?`

// tokens matches a JSON string, a bare word, or a brace. A string may lack its
// end, so that no quote has the rest of the line searched twice.
var (
	tokens = regexp.MustCompile(`"(?:[^"\\]|\\.)*"?|` + wordPattern + `|[{}]`)
	words  = regexp.MustCompile(wordPattern)
)

// A scanner pairs each key with a GUID of the same line or JSON object,
// whichever of the two comes first.
type scanner struct {
	keys    []Key
	depth   int    // of braces
	guid    string // waits for its key
	lone    bool   // the last key waits for its GUID
	sawGUID bool
}

func (s *scanner) scanLine(line string) {
	if s.depth == 0 {
		s.endRecord()
	}
	before := len(s.keys)
	if key, err := Parse(strings.TrimSuffix(line, "\n")); err == nil {
		// A line of JSON or a comment may have 32 characters by chance, so go on.
		s.keys = append(s.keys, key)
		if _, encoded := decode(unquote(line)); encoded && s.depth == 0 || key.GUID != "" {
			return
		}
	}
	s.scanWords(line)
	if len(s.keys) > before {
		return
	}
	// The key's own characters may follow a name, and include punctuation.
	for _, word := range strings.Fields(line) {
		if _, isGUID := parseGUID(word); !isGUID && isLiteral(word) && s.depth == 0 {
			s.addKey([keySize]byte([]byte(word)))
		}
	}
}

func (s *scanner) scanWords(text string) {
	for len(s.keys) <= MaxKeys {
		span := tokens.FindStringIndex(text)
		if span == nil {
			return
		}
		token, rest := text[span[0]:span[1]], text[span[1]:]
		text = rest
		switch token[0] {
		case '{':
			if inner, after, closed := strings.Cut(rest[:min(len(rest), 2*guidDigits)], "}"); closed && s.addGUID(inner) {
				text = rest[min(len(rest), 2*guidDigits)-len(after):]
				continue
			}
			s.depth++
			s.endRecord()
		case '}':
			s.depth = max(s.depth-1, 0)
			s.endRecord()
		case '"':
			s.scanString(token)
		default:
			s.scanWord(token)
		}
	}
}

func (s *scanner) scanString(quoted string) {
	var text string
	if json.Unmarshal([]byte(quoted), &text) != nil {
		text = strings.TrimSuffix(quoted[1:], `"`)
	}
	if s.addWord(text) {
		return
	}
	if key, err := Parse(text); err == nil {
		s.addGUID(key.GUID)
		s.addKey(key.Secret)
		return
	}
	for span := words.FindStringIndex(text); span != nil; span = words.FindStringIndex(text) {
		s.scanWord(text[span[0]:span[1]])
		text = text[span[1]:]
	}
}

func (s *scanner) scanWord(word string) {
	// A final "=" is base64's padding, or follows a label.
	if s.addWord(word) || s.addWord(strings.TrimSuffix(word, "=")) {
		return
	}
	// Hex may be joined to a name.
	for digits := range strings.FieldsFuncSeq(strings.ToLower(word), func(r rune) bool { return !isHex(string(r)) }) {
		if len(digits) == 2*keySize {
			s.addWord(digits)
		}
	}
}

// addWord takes a GUID or a key, and reports whether word was one.
func (s *scanner) addWord(word string) bool {
	if s.addGUID(word) {
		return true
	}
	secret, ok := decode(word)
	if !ok && isLiteral(word) {
		secret, ok = [keySize]byte([]byte(word)), true
	}
	if ok {
		s.addKey(secret)
	}
	return ok
}

func (s *scanner) addGUID(word string) bool {
	guid, ok := parseGUID(word)
	switch {
	case !ok:
		return false
	case s.lone:
		s.keys[len(s.keys)-1].GUID, s.lone = guid, false
	default:
		s.guid = guid
	}
	s.sawGUID = true
	return true
}

func (s *scanner) addKey(secret [keySize]byte) {
	s.keys = append(s.keys, Key{Secret: secret, GUID: s.guid})
	s.guid, s.lone = "", s.guid == ""
}

func (s *scanner) endRecord() { s.guid, s.lone = "", false }
