package lz

import "github.com/uefs/uefs/internal/oodlestream/internal/bitstream"

const (
	// commandStrings is the number of command strings, unless there is just one.
	commandStrings = 8
	// splitCommands is the byte that announces them.
	splitCommands = 0x83
)

// literalStringCount gives the number of literal strings in each mode.
var literalStringCount = [...]int{modeDelta: 1, modePlain: 1, modeDeltaFirst: 2, modeDelta4: 4, modeOrder1: 16, modeDelta16: 16}

// leviathanRun is the state of a Leviathan chunk between two commands.
type leviathanRun struct {
	cursor
	mode int
	// What is left of each string.
	literalStrings [16][]byte
	commandStrings [commandStrings][]byte
	// commandMask selects a command string by position.
	commandMask  int
	commandsLeft int
	distances    int // how many are used
	// Literal runs take length values from the front, and matches from the back.
	front, back int
	recent      [8]uint32
}

// Leviathan decodes a Leviathan chunk.
func (d *Decoder) Leviathan(c Chunk) (err error) {
	window, start, payload, mode := c.Window, c.Start, c.Payload, c.Mode
	if mode >= len(literalStringCount) {
		return errMode
	}
	size := len(window) - start
	l := leviathanRun{cursor: cursor{window: window, stop: len(window), distance: initialDistance}, mode: mode}
	for i := range l.recent {
		l.recent[i] = initialDistance
	}
	if l.at, err = copyPrefix(window, start, &payload); err != nil {
		return err
	}
	lists, err := d.readLists(&payload, size/3, size/5)
	if err != nil {
		return err
	}
	l.back = len(lists.lengths)
	if err := l.readStrings(d, &payload, size); err != nil {
		return err
	}
	if err := d.unpack(&lists, payload); err != nil {
		return err
	}
	if err := l.runFast(d); err != nil {
		return err
	}
	if err := l.finish(d); err != nil {
		return err
	}
	if !l.copyLiterals(len(window)-l.at) || l.distances != len(lists.codes) || l.front != l.back {
		return errLists
	}
	for _, left := range &l.literalStrings {
		if len(left) > 0 {
			return errLists
		}
	}
	return nil
}

// readStrings consumes the literals and the commands.
func (l *leviathanRun) readStrings(d *Decoder, payload *bitstream.Bytes, size int) (err error) {
	if count := literalStringCount[l.mode]; count > 1 {
		err = d.Arrays.Multi(l.literalStrings[:count], payload, size)
	} else {
		l.literalStrings[0], err = d.Arrays.Array(payload, size)
	}
	if err != nil {
		return err
	}
	if payload.HighBitNext() {
		if first, _ := payload.BigEndian(1); first != splitCommands {
			return errLayout
		}
		l.commandMask = commandStrings - 1
		err = d.Arrays.Multi(l.commandStrings[:], payload, size/2)
	} else {
		l.commandStrings[0], err = d.Arrays.Array(payload, size/2)
	}
	for _, commands := range &l.commandStrings {
		l.commandsLeft += len(commands)
	}
	return err
}

// finish runs the remaining commands.
func (l *leviathanRun) finish(d *Decoder) error {
	// Byte i of order says where recent distance i is, so moving one to the front is arithmetic.
	order := uint64(0x0706050403020100)
	for ; l.commandsLeft > 0; l.commandsLeft-- {
		commands := &l.commandStrings[l.at&l.commandMask]
		if len(*commands) == 0 {
			return errLists
		}
		command := (*commands)[0]
		*commands = (*commands)[1:]

		run, length, selector := int(command>>3&3), int(command&7)+2, int(command>>5)
		long := (run + 1) >> 2
		run += int(d.lengths[l.front]) & -long
		l.front += long
		if length == 9 {
			if l.back--; l.back < 0 {
				return errLists
			}
			length += int(d.lengths[l.back])
		}
		if run+length > len(l.window)-l.at {
			return errOverrun
		}
		if run > 0 && !l.copyLiterals(run) {
			return errLists
		}

		// The last entry is the next new distance, so a selector is an index.
		l.recent[order>>56&7] = d.distances[l.distances]
		l.distances += (selector + 1) >> 3
		slot, moved := order>>(8*selector&63)&7, uint64(1)<<(8*selector&63)<<8-1
		order = order&^moved | order<<8&moved | slot
		l.distance = int(l.recent[slot])
		if at := l.at; length <= 16 && l.distance >= 8 && l.distance <= at && at+16 <= len(l.window) {
			copyWords(vectorAt(l.window, at), vectorAt(l.window, at-l.distance))
			l.at += length
		} else if err := l.match(length); err != nil {
			return err
		}
	}
	return nil
}

// copyLiterals writes a run of literals, and reports whether the strings had them.
func (l *leviathanRun) copyLiterals(run int) bool {
	window, at, distance := l.window, l.at, l.distance
	end := at + run
	l.at = end
	if l.mode <= modeDeltaFirst {
		if l.mode == modeDeltaFirst && run > 0 {
			first, ok := l.next(1)
			if !ok {
				return false
			}
			window[at] = first + window[at-distance]
			at++
		}
		literals, ok := (*bitstream.Bytes)(&l.literalStrings[0]).Take(end - at)
		copyLiterals(window, at, literals, l.mode != modePlain, distance)
		return ok
	}
	mask := literalStringCount[l.mode] - 1
	for ; at < end; at++ {
		var ok bool
		if l.mode == modeOrder1 {
			window[at], ok = l.next(int(window[at-1] >> 4))
		} else {
			window[at], ok = l.next(at & mask)
			window[at] += window[at-distance]
		}
		if !ok {
			return false
		}
	}
	return true
}

// next consumes a byte of one literal string.
func (l *leviathanRun) next(index int) (literal byte, ok bool) {
	literals := &l.literalStrings[index&15]
	if len(*literals) == 0 {
		return 0, false
	}
	literal, *literals = (*literals)[0], (*literals)[1:]
	return literal, true
}
