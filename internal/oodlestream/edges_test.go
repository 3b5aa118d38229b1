package oodlestream

import (
	"strings"
	"testing"
)

// Assembly may take the bytes beside a list for more of it, and notice afterwards.
// Random damage seldom keeps those plausible all the way to an end of src, as these
// streams do, nor makes a distance of 0, which would never finish copying.
func TestLoopsStopAtTheirLimits(t *testing.T) {
	const (
		size = 8 << 10

		// Mermaid's commands. The first two take no literals, and copy 15 bytes.
		repeat, near, longNear, sevenLiterals = "\xF8", "\x78", "\x01", "\x87"
		// Read as near distances, these are 4096, 256 and 8.
		oneFarOffset = "\x00\x10\x00\x01\x08\x00"
		noFarOffsets = "\x00\x00\x00"
	)
	times := strings.Repeat
	raw := func(content string) string { return string(rawArrays([]byte(content))) }
	stream := func(codec byte, payload string) []byte {
		const plainLiterals = 1<<23 | 1<<19
		payload = "8 bytes." + payload
		quantum := append(appendBE24(nil, plainLiterals|len(payload)), payload...)
		return append(appendBE24([]byte{0x8C, codec}, len(quantum)-1), quantum...)
	}
	// mermaid has no literals or near distances, and its commands start past 4096.
	mermaid := func(commands, rest string) []byte {
		return stream(codecMermaid, raw("")+raw(times(repeat, 300)+commands)+"\x00\x00"+rest)
	}
	// kraken has 512 commands that each take a new distance, in a run-length array.
	kraken := func(codes, extraBits string) []byte {
		return stream(codecKraken, raw("")+"\xB7\xF8\x01\xC0"+"\x80"+raw(codes)+raw("")+extraBits)
	}
	w := newTwins(t, size)
	for name, c := range map[string]struct {
		stream []byte
		want   string
	}{
		"near distances":          {mermaid(times(near, 8), oneFarOffset), "disagree"},
		"long lengths":            {mermaid(longNear+longNear, oneFarOffset+"\x00"), "disagree"},
		"a long length's rest":    {mermaid(longNear, oneFarOffset+"\xFC\x00"), "disagree"},
		"literals":                {mermaid(times(sevenLiterals, 100), noFarOffsets), "disagree"},
		"forward extra bits":      {kraken(times("\xC8\x00", 256), times("\x80", 20)), "extra bits"},
		"backward extra bits":     {kraken(times("\x00\xC8", 256), times("\x80", 20)), "extra bits"},
		"a Kraken distance of 0":  {kraken(times("\x00", 512), "\x80"), "before the start"},
		"a Mermaid distance of 0": {stream(codecMermaid, raw("")+raw(times(near, 64))+"\x01\x00\x00\x00"+noFarOffsets), "before the start"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := w.decode(t, c.stream, size); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
