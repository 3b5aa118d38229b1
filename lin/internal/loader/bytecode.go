package loader

import (
	"encoding/binary"

	"github.com/uefs/uefs/lin/internal/upk"
	"github.com/uefs/uefs/lin/internal/wire"
)

// The tokens that are more than a row of the tables.
const (
	tokenInstanceVariable = 0x01
	tokenJumpUnless       = 0x07
	tokenEndArguments     = 0x16
	tokenFinalCall        = 0x1C
	tokenString           = 0x1F
	tokenObject           = 0x20
	tokenNone             = 0x2A
	tokenDebug            = 0x42
	tokenObjectsDiffer    = 0x77

	debugVersion = 100
	defaultCase  = 0xFFFF
	maxJump      = 0xFFFF
	// pointerSize is what a reference or a name takes in memory.
	pointerSize = 4
)

// operands spells what follows a token: E an expression, A arguments, R a
// reference, N a name, a digit that many bytes, C a case, L labels, S a string,
// W a wide string, and ? that the token is not valid.
type operands string

var (
	gameTokens = tokenTable(nil)

	ue1Tokens = tokenTable(func(t *[256]operands) { fill(t, "E", 0x39, 0x5F) })

	ut2004Tokens = tokenTable(func(t *[256]operands) {
		fill(t, "A", 0x3B, 0x3E)
		t[0x43], t[0x44], t[0x45] = "RNA", "N", "EE"
		t[0x47] = "" // the end of a function
	})
)

func fill(table *[256]operands, with operands, first, last int) {
	for token := first; token <= last; token++ {
		table[token] = with
	}
}

func tokenTable(change func(*[256]operands)) [256]operands {
	table := [256]operands{
		0x00: "R", 0x01: "R", 0x02: "R", 0x20: "R", 0x29: "R", // variables, object, native parameter
		0x04: "E", 0x0D: "E", 0x0E: "E", 0x37: "E", // return, goto, discard, length
		0x05: "1E", 0x39: "1E", // switch, cast
		0x06: "2", 0x07: "2E", 0x09: "2E", 0x18: "2E", // jumps, assert, skip
		0x0A: "C", 0x0C: "L",
		0x0F: "EE", 0x14: "EE", 0x10: "EE", 0x1A: "EE", // assignments, elements
		0x11: "EEEE",             // new
		0x12: "E3E", 0x19: "E3E", // contexts
		0x13: "RE", 0x2E: "RE", 0x36: "RE", // class casts, member
		0x1B: "NA", 0x38: "NA", 0x1C: "RA", // calls
		0x1D: "4", 0x1E: "4", 0x1F: "S", 0x34: "W", 0x21: "N", 0x22: "444", 0x23: "444", 0x24: "1", 0x2C: "1", // constants
		0x2F: "E2",               // iterator
		0x32: "REE", 0x33: "REE", // struct comparisons
		0x40: "EEE", 0x41: "EEE", // insert, remove
		tokenDebug: "4441",
	}
	fill(&table, "?", 0x43, 0x5F)
	fill(&table, "1A", 0x60, 0x6F)
	fill(&table, "A", 0x70, 0xFF)
	if change != nil {
		change(&table)
	}
	return table
}

// A script is code being read. Its size counts bytes in memory, which is why the
// code must be parsed to find its end.
type script struct {
	size, count int
	// tokens are kept only for the events that guesswork will scan.
	keep   bool
	tokens []token
}

// A token is what guesswork needs of one expression.
type token struct {
	code int
	// at is its place in memory, and end the index past its operands' tokens.
	at, end int
	ref     upk.Ref
	target  int
	text    string
}

func (l *loader) bytecode(o *object, size int) {
	if size == 0 {
		return
	}
	outer := l.script
	l.script = script{size: size, keep: size <= maxJump && isStartEvent(o.key())}
	for l.script.count < size {
		l.expression()
	}
	if l.script.count > size {
		l.fail("its code runs to %d bytes, past the %d that it states", l.script.count, size)
	}
	if l.script.keep {
		o.note().calls = findScriptLoads(o.linker, l.script.tokens)
	}
	l.script = outer
}

// expression reads one, and returns its token.
func (l *loader) expression() int {
	l.descend()
	s := &l.script
	t, index := token{code: l.u8(), at: s.count}, len(s.tokens)
	if s.count++; s.keep {
		l.hold()
		s.tokens = append(s.tokens, t)
	}
	spelling := l.linker.dialect.tokens[t.code]
	for i := range len(spelling) {
		switch operand := spelling[i]; operand {
		case 'E':
			l.expression()
		case 'A':
			l.arguments()
		case 'R':
			t.ref = upk.Ref(l.compact())
			l.resolve(l.linker, t.ref)
			s.count += pointerSize
		case 'N':
			l.skipName()
			s.count += pointerSize
		case '2':
			t.target = l.u16()
			s.count += 2
		case 'C':
			if s.count += 2; l.u16() != defaultCase {
				l.expression()
			}
		case 'L':
			l.labels()
		case 'S', 'W':
			if stored := l.terminated(operand == 'W'); s.keep {
				t.text = wire.Text(stored, operand == 'W')
			}
		case '?':
			l.fail("its code has the token %#02x, which does not exist", t.code)
		default:
			l.skip(int(operand - '0'))
			s.count += int(operand - '0')
		}
	}
	if s.keep {
		t.end = len(s.tokens)
		s.tokens[index] = t
	}
	l.depth--
	return t.code
}

// arguments ends with the engine's look-ahead for debug information, which puts
// the bytes that it looks at into the stream a second time.
func (l *loader) arguments() {
	for code := -1; code != tokenEndArguments; {
		code = l.expression()
	}
	if l.script.count < l.script.size && l.pass(1)[0] == tokenDebug && binary.LittleEndian.Uint32(l.pass(4)) == debugVersion {
		l.expression()
	}
}

func (l *loader) labels() {
	for key := ""; key != "none"; {
		key = l.key()
		l.skip(4)
		l.script.count += pointerSize + 4
	}
}

// terminated reads a string constant through its NUL.
func (l *loader) terminated(wide bool) []byte {
	start := l.At
	for unit := -1; unit != 0; {
		if wide {
			unit = l.u16()
		} else {
			unit = l.u8()
		}
	}
	l.script.count += l.At - start
	return l.Data[start:l.At]
}
