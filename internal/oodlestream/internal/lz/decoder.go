// Package lz decodes the LZ chunks of Kraken, Leviathan and Mermaid.
//
// A chunk is decoded in phases: its arrays first, then its distances and lengths
// into flat lists, and last its commands, which thus touch no bit stream.
package lz

import (
	"encoding/binary"
	"errors"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
	"github.com/uefs/uefs/internal/oodlestream/internal/entropy"
)

const (
	// prefixSize is the number of bytes stored as they are at the start of a window.
	prefixSize = 8
	// initialDistance is every recent distance at the start of a chunk.
	initialDistance = 8
	// maxCommands bounds the commands of Kraken and Leviathan, each of which
	// writes at least two bytes.
	maxCommands = entropy.ChunkSize / 2
	// listPadding is the room behind a list for vector stores and early fetches.
	listPadding = 32
)

// The ways to code literals. Kraken and Mermaid have the first two.
const (
	modeDelta      = iota // added to the byte at the latest distance
	modePlain             // as they are
	modeDeltaFirst        // the first of each run has its own string
	modeDelta4            // one of 4 strings, by position
	modeOrder1            // plain, one of 16 strings, by the byte before
	modeDelta16           // one of 16 strings, by position
)

var (
	le = binary.LittleEndian

	errMode     = errors.New("unknown literal mode")
	errLayout   = errors.New("bad chunk layout")
	errDistance = errors.New("match before the start of the window")
	errOverrun  = errors.New("command past the end of its chunk")
	errLists    = errors.New("commands that disagree with their literals, distances or lengths")
)

// Chunk is one job for a Decoder: to decode Payload into Window[Start:], which is
// at most entropy.ChunkSize bytes. Matches may copy from anywhere in Window.
// Nothing is written outside the chunk, nor read past the payload's capacity.
type Chunk struct {
	Window []byte
	Start  int
	// Stop lies after Start. Nothing from there on need be decoded.
	Stop    int
	Payload bitstream.Bytes
	Mode    int
}

// Decoder holds the scratch memory for one chunk at a time. The zero value is
// ready for use.
type Decoder struct {
	Arrays entropy.Decoder

	// batch is the Kraken commands that plain Go is about to run.
	batch [128]krakenCommand

	// The lists have room for all that the commands could ask for, so loops
	// fetch without checking, and compare the totals at the end. Leviathan also
	// takes lengths backward, and for that the distances are the room in front.
	distances [maxCommands + listPadding]uint32
	lengths   [2*maxCommands + listPadding]uint32
}

// Reset prepares for the next chunk.
func (d *Decoder) Reset() {
	d.Arrays.Reset()
}

// copyPrefix copies the bytes that open a window, if the chunk does, and returns
// the position at which commands begin.
func copyPrefix(window []byte, start int, payload *bitstream.Bytes) (int, error) {
	if start > 0 {
		return start, nil
	}
	prefix, ok := payload.Take(prefixSize)
	if !ok {
		return 0, bitstream.ErrTruncated
	}
	return copy(window, prefix), nil
}
