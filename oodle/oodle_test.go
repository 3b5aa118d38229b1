package oodle_test

import (
	"errors"
	"fmt"

	"github.com/uefs/uefs/oodle"
)

func ExampleDecompress() {
	// A Kraken stream: eight bytes as they are, a match, and a last literal.
	stream := []byte("\x8C\x06\x00\x00\x1A" + "\x88\x00\x18" + "echo... " +
		"\x00\x00\x01!" + "\x00\x00\x01\x3C" + "\x00\x00\x00" + "\x00\x00\x01\x0F" + "\x80")
	decoded := make([]byte, 41) // the container records this size
	err := oodle.Decompress(decoded, stream)
	fmt.Println(string(decoded), err)
	// Output: echo... echo... echo... echo... echo... ! <nil>
}

func ExampleDecompress_errors() {
	decoded := make([]byte, 100)
	err := oodle.Decompress(decoded, []byte("\x8C\x06\x00"))
	fmt.Println(errors.Is(err, oodle.ErrCorrupt), err)
	err = oodle.Decompress(decoded, []byte("\x8C\x0B\x00"))
	fmt.Println(errors.Is(err, oodle.ErrUnsupported), err)
	// Output:
	// true corrupt Oodle stream: data cut short in block 0
	// true unsupported Oodle codec 11 (BitKnit): name your own Oodle library with --oodle-lib
}
