package values

import (
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// All here takes valid, compact JSON, and so checks nothing.

type member struct{ key, value string }

func isContainer(first byte) bool { return first == '{' || first == '[' }

// stringEnd returns the offset after the string that opens at start.
func stringEnd(text string, start int) int {
	for i := start + 1; ; i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
}

// parts yields what lies between the commas of an object or an array.
func parts(container string) iter.Seq[string] {
	return func(yield func(string) bool) {
		inside, start, depth := container[1:len(container)-1], 0, 0
		for i := 0; i < len(inside); i++ {
			switch inside[i] {
			case '"':
				i = stringEnd(inside, i) - 1
			case '{', '[':
				depth++
			case '}', ']':
				depth--
			case ',':
				if depth == 0 {
					if !yield(inside[start:i]) {
						return
					}
					start = i + 1
				}
			}
		}
		if inside != "" {
			yield(inside[start:])
		}
	}
}

func elements(array string) []string { return slices.Collect(parts(array)) }

func cutMember(part string) member {
	colon := stringEnd(part, 0)
	return member{unquote(part[:colon]), part[colon+1:]}
}

func members(object string) (all []member) {
	for part := range parts(object) {
		all = append(all, cutMember(part))
	}
	return all
}

// memberOf returns the value of a key. It returns "" if there is none, or value
// is no object.
func memberOf(value, key string) string {
	if !strings.HasPrefix(value, "{") {
		return ""
	}
	for part := range parts(value) {
		if m := cutMember(part); m.key == key {
			return m.value
		}
	}
	return ""
}

// unquote returns "" for anything but a string.
func unquote(value string) (text string) {
	if strings.HasPrefix(value, `"`) && !strings.Contains(value, `\`) {
		return value[1 : len(value)-1]
	}
	if json.Unmarshal([]byte(value), &text) != nil {
		return ""
	}
	return text
}

// sameScalar sees through the spelling that another tool may have given a
// value, such as 1.0 or "\u00e9".
func sameScalar(a, b string) bool {
	isNumber := func(value string) bool { return value[0] == '-' || value[0]-'0' < 10 }
	switch {
	case a[0] == '"' && b[0] == '"':
		return unquote(a) == unquote(b)
	case isNumber(a) && isNumber(b):
		return readDecimal(a) == readDecimal(b)
	}
	return false
}

// A decimal is 0.digits times ten to the exponent. Zero keeps its sign, as
// floats do.
type decimal struct {
	negative bool
	digits   string
	exponent int64
}

func readDecimal(number string) (d decimal) {
	number, d.negative = strings.CutPrefix(strings.ToLower(number), "-")
	mantissa, power, scaled := strings.Cut(number, "e")
	if scaled {
		var err error
		if d.exponent, err = strconv.ParseInt(power, 10, 32); err != nil {
			return decimal{negative: d.negative, digits: number}
		}
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimLeft(whole+fraction, "0")
	if d.digits = strings.TrimRight(significant, "0"); d.digits == "" {
		return decimal{negative: d.negative}
	}
	d.exponent += int64(len(significant) - len(fraction))
	return d
}
