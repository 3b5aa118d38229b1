package block

import (
	"bytes"
	"errors"
	"unicode/utf8"
)

// A Verdict is the outcome of testing a key. Greater is more conclusive: one
// sample that decodes outweighs any number of damaged ones.
type Verdict uint8

// The verdicts.
const (
	Untestable Verdict = iota
	Wrong
	Right
)

// SampleSize is how much of an uncompressed file Probe looks at.
const SampleSize = 4 << 10

// Probe tests the key of a block by its content. A compressed block must decode.
// A stored one proves the key if it is clearly not noise, and disproves nothing.
func Probe(b Block) Verdict {
	size := b.Size
	if b.Method == nil {
		size = min(size, SampleSize)
	}
	content := newBuffer(size)
	defer content.free()
	err := b.read(content.data, 0)
	if _, rejected := errors.AsType[*DecodeError](err); rejected {
		return Wrong
	}
	if err == nil && (b.Method != nil || hasStructure(content.data)) {
		return Right
	}
	return Untestable
}

// Signatures are at least four bytes long, so noise has one in under 2^-29.
var signatures = []string{"\xC1\x83\x2A\x9E", "\x89PNG", "RIFF", "OggS", "BKHD", "\x0E\x14\x74\x75"}

// hasStructure reports whether data starts with a known signature, is text, or
// has a cipher block that is half zeros. Noise does either of the last two with
// a chance below 2^-36.
func hasStructure(data []byte) bool {
	const cipherBlock, shortestText = 16, 48
	for _, signature := range signatures {
		if bytes.HasPrefix(data, []byte(signature)) {
			return true
		}
	}
	if len(data) >= shortestText {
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
