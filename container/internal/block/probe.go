package block

import (
	"bytes"
	"errors"
	"unicode/utf8"
)

// A KeyResult is the outcome of testing a key. Greater is more conclusive: one
// sample that decodes outweighs any number of damaged ones.
type KeyResult uint8

// The results.
const (
	Untestable KeyResult = iota
	Wrong
	Right
)

const (
	// sampleSize is how much of an uncompressed file Probe looks at.
	sampleSize = 4 << 10
	// ShortestProof is the fewest stored bytes that Probe can judge a key by.
	ShortestProof = 48
)

// Probe tests the key of a block by its content. A compressed block must decode.
// A stored one proves the key if it is clearly not noise, and disproves it only
// if the caller knows that it is structured.
func Probe(b Block, structured bool) KeyResult {
	size := b.Size
	if b.Method == nil {
		size = min(size, sampleSize)
	}
	content := newBuffer(size)
	defer content.free()
	err := b.read(content.data, 0, nil)
	if rejection, ok := errors.AsType[*DecodeError](err); ok && !rejection.unsupported() {
		return Wrong
	}
	// Noise can pass for a block that is tiny, or that a codec has merely wrapped.
	compresses := b.Method != nil && b.Stored >= ShortestProof && b.Stored < b.Size
	switch {
	case err != nil:
		return Untestable
	case compresses, hasStructure(content.data[:min(size, sampleSize)]):
		return Right
	case structured:
		return Wrong
	}
	return Untestable
}

// Signatures are at least four bytes long, so noise has one in under 2^-29.
var signatures = []string{"\xC1\x83\x2A\x9E", "\x89PNG", "RIFF", "OggS", "BKHD", "\x0E\x14\x74\x75"}

// hasStructure reports whether data starts with a known signature, is text, or
// has a cipher block that is half zeros. Noise does either of the last two with
// a chance below 2^-36.
func hasStructure(data []byte) bool {
	const cipherBlock = 16
	for _, signature := range signatures {
		if bytes.HasPrefix(data, []byte(signature)) {
			return true
		}
	}
	if len(data) >= ShortestProof {
		for cut := range utf8.UTFMax { // the sample may end inside a character
			if utf8.Valid(data[:len(data)-cut]) {
				return true
			}
		}
	}
	for ; len(data) > 0; data = data[min(cipherBlock, len(data)):] {
		if bytes.Count(data[:min(cipherBlock, len(data))], []byte{0}) >= cipherBlock/2 {
			return true
		}
	}
	return false
}
