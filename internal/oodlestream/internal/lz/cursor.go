package lz

import "github.com/uefs/uefs/internal/oodlestream/internal/bitstream"

// cursor is the state between two commands that all the codecs have.
type cursor struct {
	window   []byte
	at       int
	stop     int // no command need start from here on
	distance int // of the latest match
	// What is left of each.
	commands, literals bitstream.Bytes
	progress           progress
}

// progress is what an assembly loop has used. It may have run past the end of
// the literals, though never past their capacity.
type progress struct {
	commands, literals int
	// match is the length of the last command's match, if that is still to be
	// checked and copied.
	match int
}

// match checks and copies a match at the latest distance.
func (c *cursor) match(length int) error {
	if length > len(c.window)-c.at {
		return errOverrun
	}
	if uint(c.distance-1) >= uint(c.at) {
		return errDistance
	}
	copyMatch(c.window, c.at, c.distance, length)
	c.at += length
	return nil
}
