package lz

import "github.com/uefs/uefs/internal/oodlestream/internal/bitstream"

// krakenRun is the state of a Kraken chunk between two commands.
type krakenRun struct {
	cursor
	distances, lengths int // how many of each list are used
	recent             [4]uint32
	delta              bool
}

// Kraken decodes a Kraken chunk.
func (d *Decoder) Kraken(c Chunk) (err error) {
	window, start, payload, mode := c.Window, c.Start, c.Payload, c.Mode
	if mode > modePlain {
		return errMode
	}
	size := len(window) - start
	k := krakenRun{
		cursor: cursor{window: window, stop: c.Stop, distance: initialDistance},
		recent: [4]uint32{initialDistance, initialDistance, initialDistance},
		delta:  mode == modeDelta,
	}
	if k.at, err = copyPrefix(window, start, &payload); err != nil {
		return err
	}
	var excess []byte
	hasExcess := payload.HighBitNext()
	if hasExcess {
		if excess, err = cutExcess(&payload); err != nil {
			return err
		}
	}
	// A literal gives one byte, and a command at least two. Assembly may start
	// one more command at the stop itself.
	wanted := c.Stop - start
	if k.literals, err = d.Arrays.ArrayPrefix(&payload, size, wanted); err != nil {
		return err
	}
	if k.commands, err = d.Arrays.ArrayPrefix(&payload, size/2, wanted/2+1); err != nil {
		return err
	}
	lists, err := d.readLists(&payload, len(k.commands), size/4)
	if err != nil {
		return err
	}
	if hasExcess {
		err = d.unpackExcess(&lists, payload, excess)
	} else {
		err = d.unpack(&lists, payload)
	}
	if err != nil {
		return err
	}
	if err := k.runFast(d); err != nil {
		return err
	}
	if err := k.finish(d); err != nil {
		return err
	}
	if k.stopsAt(k.at) {
		return nil
	}
	if k.distances != len(lists.codes) || k.lengths != len(lists.lengths) || len(k.literals) != len(window)-k.at {
		return errLists
	}
	copyLiterals(window, k.at, k.literals[:k.stop-k.at], k.delta, int(k.recent[0]))
	return nil
}

// stopsAt reports whether only a prefix is wanted, and it ends by at.
func (k *krakenRun) stopsAt(at int) bool {
	return at >= k.stop && k.stop < len(k.window)
}

// cutExcess consumes the excess header and cuts its region off the payload's end.
func cutExcess(payload *bitstream.Bytes) ([]byte, error) {
	first, _ := payload.BigEndian(1)
	size, ok := first&0x3F, first&0x40 == 0
	if ok && size >= 32 {
		var more int
		more, ok = payload.BigEndian(1)
		size += 32 * more
	}
	rest := len(*payload) - size
	if !ok || rest < 0 {
		return nil, errLayout
	}
	excess := (*payload)[rest:]
	*payload = (*payload)[:rest]
	return excess, nil
}

// finish runs the remaining commands, up to the stop.
func (k *krakenRun) finish(d *Decoder) error {
	window, at, literals := k.window, k.at, k.literals
	distances, lengths := k.distances, k.lengths
	// The fourth entry is the next new distance, so a selector is an index.
	recent := k.recent
	for _, command := range k.commands {
		if k.stopsAt(at) {
			break
		}
		run, length, selector := int(command&3), int(command>>2&15)+2, int(command>>6)
		long := (run + 1) >> 2
		run += int(d.lengths[lengths]) & -long
		lengths += long
		if length == 17 {
			length += int(d.lengths[lengths])
			lengths++
		}
		if run > len(literals) || run+length > len(window)-at {
			return errOverrun
		}
		latest := recent[0]
		recent[3] = d.distances[distances]
		distances += (selector + 1) >> 2
		distance := int(recent[selector])
		second, third := recent[1], recent[2]
		if selector >= 2 {
			third = second
		}
		if selector >= 1 {
			second = latest
		}
		recent[0], recent[1], recent[2] = uint32(distance), second, third
		if uint(distance-1) >= uint(at+run) {
			return errDistance
		}

		if run <= 8 && length <= 16 && min(distance, int(latest)) >= 8 && at+24 <= len(window) && cap(literals) >= 8 {
			word := le.Uint64(literals[:8])
			if k.delta {
				word = addBytes(word, le.Uint64(window[at-int(latest):]))
			}
			le.PutUint64(window[at:], word)
			to, from := (*[16]byte)(window[at+run:]), (*[16]byte)(window[at+run-distance:])
			le.PutUint64(to[:], le.Uint64(from[:]))
			le.PutUint64(to[8:], le.Uint64(from[8:]))
		} else {
			copyLiterals(window, at, literals[:run], k.delta, int(latest))
			copyMatch(window, at+run, distance, length)
		}
		literals = literals[run:]
		at += run + length
	}
	k.at, k.literals, k.distances, k.lengths, k.recent = at, literals, distances, lengths, recent
	return nil
}
