package lz

// copyMatch copies length bytes to window[at:] from distance bytes earlier, as
// if one at a time. It may spoil the 16 bytes of window that follow.
func copyMatch(window []byte, at, distance, length int) {
	from := at - distance
	if length <= 16 && length <= distance && at+16 <= len(window) {
		*(*[16]byte)(window[at:]) = [16]byte(window[from:])
		return
	}
	// What has been copied so far repeats the pattern, so each step doubles.
	for end := at + length; at < end; {
		at += copy(window[at:end], window[from:at])
	}
}

// copyLiterals writes all of literals to window[at:], where delta added to the
// bytes distance earlier. It may spoil the 8 bytes of window that follow.
func copyLiterals(window []byte, at int, literals []byte, delta bool, distance int) {
	switch {
	case len(literals) <= 8 && cap(literals) >= 8 && at+8 <= len(window) && distance >= 8:
		word := le.Uint64(literals[:8])
		if delta {
			word = addBytes(word, le.Uint64(window[at-distance:]))
		}
		le.PutUint64(window[at:], word)
	case delta:
		addLiterals(window[at-distance:at+len(literals)], literals)
	default:
		copy(window[at:], literals)
	}
}

// addLiterals fills the end of span with literals, each added to the byte that
// lies as far from the start of span as it does from the start of literals.
func addLiterals(span, literals []byte) {
	distance := len(span) - len(literals)
	out := span[distance:]
	i := addLiteralsFast(span, literals)
	if distance >= 8 {
		for ; i+8 <= len(literals); i += 8 {
			le.PutUint64(out[i:], addBytes(le.Uint64(literals[i:]), le.Uint64(span[i:])))
		}
	}
	for ; i < len(literals); i++ {
		out[i] = literals[i] + span[i]
	}
}

// addBytes adds eight pairs of bytes, with no carry from one to the next.
func addBytes(a, b uint64) uint64 {
	const high = 0x8080808080808080
	return (a&^high + b&^high) ^ (a^b)&high
}
