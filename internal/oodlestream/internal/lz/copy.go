package lz

// maxInlineCopy is the length up to which a loop beats a call to copy.
const maxInlineCopy = 128

// These name a fixed number of bytes in the way that is cheapest to check.
func wordAt(b []byte, at int) []byte       { return b[at : at+8 : at+8] }
func vectorAt(b []byte, at int) *[16]byte  { return (*[16]byte)(b[at : at+16 : at+16]) }
func vectorsAt(b []byte, at int) *[32]byte { return (*[32]byte)(b[at : at+32 : at+32]) }

// copyWords copies as if a byte at a time, given a distance of at least 8.
func copyWords(to, from *[16]byte) {
	le.PutUint64(to[:], le.Uint64(from[:]))
	le.PutUint64(to[8:], le.Uint64(from[8:]))
}

// copyMatch copies length bytes to window[at:] from distance bytes earlier, as
// if one at a time. It may spoil the 16 bytes of window that follow.
func copyMatch(window []byte, at, distance, length int) {
	from := at - distance
	if length <= maxInlineCopy && distance >= min(length, 16) && at+length+16 <= len(window) {
		for i := 0; i < length; i += 16 {
			*vectorAt(window, at+i) = *vectorAt(window, from+i)
		}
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
	if distance == 8 {
		i += addRunning(span[i:], literals[i:])
	}
	if distance >= 8 {
		for ; i+8 <= len(literals); i += 8 {
			le.PutUint64(wordAt(out, i), addBytes(le.Uint64(wordAt(literals, i)), le.Uint64(wordAt(span, i))))
		}
	}
	for ; i < len(literals); i++ {
		out[i] = literals[i] + span[i]
	}
}

// addRunning starts on addLiterals at a distance of 8, and returns how many it has
// written. It keeps the latest word, as loading what has just been stored is slow.
func addRunning(span, literals []byte) (done int) {
	word := le.Uint64(span)
	for ; done+32 <= len(literals); done += 32 {
		from, to := vectorsAt(literals, done), vectorsAt(span, done+8)
		word = addBytes(word, le.Uint64(from[:]))
		le.PutUint64(to[:], word)
		word = addBytes(word, le.Uint64(from[8:]))
		le.PutUint64(to[8:], word)
		word = addBytes(word, le.Uint64(from[16:]))
		le.PutUint64(to[16:], word)
		word = addBytes(word, le.Uint64(from[24:]))
		le.PutUint64(to[24:], word)
	}
	return done
}

// addBytes adds eight pairs of bytes, with no carry from one to the next.
func addBytes(a, b uint64) uint64 {
	const high = 0x8080808080808080
	return (a&^high + b&^high) ^ (a^b)&high
}
