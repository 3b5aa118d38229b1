// Package audio holds what the sound formats share.
//
// A stream is a sound as the game stores it, and a Sound is the file that a
// player opens. A frame is one sample of every channel. A packet or block is
// the unit in which a codec stores frames.
package audio
