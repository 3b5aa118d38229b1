package blueprint

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/uefs/uefs/internal/asset"
)

// An object is the target of a package index, as the text names it.
type object struct {
	asset.Object
	// name is ready to print, and so is owner, the name of the object around it.
	name, owner string
	// operator is set for a function that is printed as one.
	operator *operator
}

func (p *printer) object(index int32) *object {
	o := p.objects[index]
	if o != nil {
		return o
	}
	o = &object{Object: p.job.Object(p.pkg, index)}
	if o.Unresolved {
		o.Object = commonFunction(o.Object)
	}
	o.name = identifier(o.Name)
	switch {
	case o.Unresolved:
		o.name = o.Path()
	case o.Outer != nil:
		o.owner = identifier(o.Outer.Name)
		o.operator = operatorOf(o.Object)
	}
	p.objects[index] = o
	return o
}

// name writes the bare name of an object.
func (p *printer) name(index int32) {
	o := p.object(index)
	p.hasHashes = p.hasHashes || o.Unresolved && asset.ObjectID(o.Hash).IsScript() && o.Outer == nil
	p.write(o.name)
}

// path writes the whole path of an object.
func (p *printer) path(index int32) {
	switch o := p.object(index); {
	case o.IsNull():
		p.write("null")
	case o.Unresolved && o.Outer != nil:
		p.write(quote(o.Package()+"."+o.name, '\''))
	case o.Unresolved:
		p.name(index)
	default:
		p.write(quote(o.Path(), '\''))
	}
}

// identifier returns a name as it is if it could be one in a program, and else in backquotes.
func identifier(name string) string {
	for i, r := range name {
		if 'a' <= r|0x20 && r|0x20 <= 'z' {
			continue // the common case, which needs no tables
		}
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return quote(name, '`')
		}
	}
	switch name {
	case "", "self", "super", "null", "true", "false", "NaN", "Infinity":
		return quote(name, '`')
	}
	return name
}

func quote(text string, mark byte) string { return string(mark) + escape(text, mark) + string(mark) }

// escape makes text safe for one line of a terminal, between two of mark.
func escape(text string, mark byte) string {
	needsEscape := func(r rune) bool {
		return r == '\\' || r == rune(mark) || r == utf8.RuneError || !unicode.IsGraphic(r)
	}
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case !needsEscape(r):
			out.WriteRune(r)
		case r == rune(mark) && mark != 0:
			out.WriteByte('\\')
			out.WriteByte(mark)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

// memberSuffix is what the editor adds to the label of a Blueprint struct's member.
var memberSuffix = regexp.MustCompile(`^(.+)_\d+_[0-9A-Fa-f]{32}$`)

// member returns the name of a struct's member as the editor shows it.
func member(name string) string {
	const shortest = len("x_1_") + 32
	if len(name) >= shortest {
		if match := memberSuffix.FindStringSubmatch(name); match != nil {
			name = match[1]
		}
	}
	return identifier(name)
}

// temporaryStem returns what tells a temporary's purpose, without the counter
// that shifts when a node is added. It returns false for any other local.
func temporaryStem(name string) (string, bool) {
	bare := strings.TrimSuffix(strings.TrimRight(name, "0123456789"), "_")
	if stem, found := strings.CutPrefix(bare, "CallFunc_"); found {
		return strings.TrimSuffix(stem, "_ReturnValue"), true
	}
	if stem, found := strings.CutPrefix(bare, "K2Node_"); found {
		return stem, true
	}
	if strings.HasSuffix(bare, "_ImplicitCast") {
		return bare, true
	}
	stem, hasPrefix := strings.CutPrefix(bare, "Temp_")
	stem, hasSuffix := strings.CutSuffix(stem, "_Variable")
	return stem, hasPrefix && hasSuffix
}
