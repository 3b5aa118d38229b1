//go:build !noasm

package lz

import "github.com/uefs/uefs/internal/oodlestream/internal/cpu"

// Each function here does as much of its job as is safe with whole vectors, and
// leaves the rest, and every error, to the plain Go that follows its call.

// The room that the command loops keep behind the output and the literals: for
// a vector of literals and one of match, or for the last step of a long copy.
const (
	outMargin     = 64
	literalMargin = 32
)

func (k *krakenRun) runFast(d *Decoder) error {
	switch {
	case !cpu.Assembly:
		return nil
	case k.delta:
		krakenDelta(k, d)
	default:
		krakenPlain(k, d)
	}
	return k.catchUp()
}

// catchUp brings the cursor to the end of the last command that assembly began.
func (c *cursor) catchUp() error {
	c.commands = c.commands[c.progress.commands:]
	if _, ok := c.literals.Take(c.progress.literals); !ok {
		return errLists
	}
	if c.progress.match == 0 {
		return nil
	}
	return c.match(c.progress.match)
}

func (m *mermaidRun) runFast() error {
	if !cpu.Assembly {
		return nil
	}
	var used mermaidProgress
	if m.delta {
		mermaidDelta(m, &used)
	} else {
		mermaidPlain(m, &used)
	}
	if _, ok := m.near.Take(used.near); !ok || used.far > len(m.far) {
		return errLists
	}
	m.far, m.lengths = m.far[used.far:], m.lengths[used.lengths:]
	return m.catchUp()
}

// mermaidProgress counts the bytes of near distances, the far offsets and the
// length bytes used. Only the last cannot pass the end of its list.
type mermaidProgress struct {
	near, far, lengths int
}

// leviathanProgress has the position in each string as an offset from the start
// of the first, since they lie end to end in scratch memory.
type leviathanProgress struct {
	literals [16]uint32
	commands [commandStrings]uint32
	// nextLiterals spares the order-1 mode a load between one literal and the next.
	nextLiterals [16]byte
}

func (l *leviathanRun) runFast(d *Decoder) error {
	if !cpu.Assembly {
		return nil
	}
	var used leviathanProgress
	literals, commands := l.literalStrings[:literalStringCount[l.mode]], l.commandStrings[:l.commandMask+1]
	l.literals, l.commands = literals[0], commands[0][:l.commandsLeft]
	findStarts(used.literals[:], literals)
	findStarts(used.commands[:], commands)
	if l.mode == modeOrder1 {
		for i, s := range literals {
			used.nextLiterals[i] = s[:1][0]
		}
	}
	leviathanLoop(l, d, &used, 2*l.mode+l.commandMask&1)
	l.commandsLeft -= l.progress.commands
	if l.mode <= modeDeltaFirst {
		used.literals[0] = uint32(l.progress.literals)
	}
	if l.commandMask == 0 {
		used.commands[0] = uint32(l.progress.commands)
	}
	if !skipTo(used.literals[:], literals) || !skipTo(used.commands[:], commands) || l.front > l.back {
		return errLists
	}
	if l.progress.match == 0 {
		return nil
	}
	return l.match(l.progress.match)
}

func findStarts(offsets []uint32, strings [][]byte) {
	start := 0
	for i, s := range strings {
		offsets[i] = uint32(start)
		start += len(s)
	}
}

// skipTo drops what lies before each string's offset, and reports whether all had that much.
func skipTo(offsets []uint32, strings [][]byte) bool {
	start := 0
	for i, s := range strings {
		used := int(offsets[i]) - start
		if used > len(s) {
			return false
		}
		strings[i], start = s[used:], start+len(s)
	}
	return true
}

// addLiteralsFast starts on addLiterals, and returns how many it has written.
func addLiteralsFast(span, literals []byte) int {
	n := len(literals) - literalMargin
	if !cpu.Assembly || n <= 0 {
		return 0
	}
	distance := len(span) - len(literals)
	addLiteralsAVX2(&span[distance], &literals[0], n, distance)
	return n
}

//go:noescape
func addLiteralsAVX2(out, literals *byte, n, distance int)

//go:noescape
func krakenPlain(k *krakenRun, d *Decoder)

//go:noescape
func krakenDelta(k *krakenRun, d *Decoder)

//go:noescape
func mermaidPlain(m *mermaidRun, used *mermaidProgress)

//go:noescape
func mermaidDelta(m *mermaidRun, used *mermaidProgress)

// leviathanLoop runs the loop numbered twice the mode, plus 1 for split commands.
//
//go:noescape
func leviathanLoop(l *leviathanRun, d *Decoder, used *leviathanProgress, loop int)
