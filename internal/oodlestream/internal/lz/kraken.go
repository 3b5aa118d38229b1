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
	// a match at the stop itself, and joins the next command to it.
	wanted := c.Stop - start
	if k.literals, err = d.Arrays.ArrayPrefix(&payload, size, wanted); err != nil {
		return err
	}
	if k.commands, err = d.Arrays.ArrayPrefix(&payload, size/2, wanted/2+2); err != nil {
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
	copyLiterals(window, k.at, k.literals[:k.stop-k.at], k.delta, k.distance)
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
	for len(k.commands) > 0 && !k.stopsAt(k.at) {
		run, length := k.runShort(d)
		if length == 0 {
			break
		}
		if run+length > len(k.window)-k.at {
			return errOverrun
		}
		literals, ok := k.literals.Take(run)
		if !ok {
			return errLists
		}
		copyLiterals(k.window, k.at, literals, k.delta, k.distance)
		k.at, k.distance = k.at+run, int(k.recent[0])
		if err := k.match(length); err != nil {
			return err
		}
	}
	return nil
}

// runShort runs commands until it has taken one that needs care. It returns that
// one's lengths, with its distance in front of the recent ones, or zeros if the
// commands run out. It makes no calls, which would spill its registers.
func (k *krakenRun) runShort(d *Decoder) (run, length int) {
	window, at, latest, used := k.window, k.at, k.distance, 0
	limit := min(len(window)-16, k.stop)
	lengths, done := k.lengths, 0
	for done < len(k.commands) {
		command := int(k.commands[done])
		done++
		run, length = command&3, command>>2&15+2
		long := (run + 1) >> 2
		run += int(d.lengths[lengths]) & -long
		lengths += long
		long = (length + 15) >> 5
		length += int(d.lengths[lengths]) & -long
		lengths += long

		// The fourth entry is the next new distance, so a selector is an index.
		recent, selector := &k.recent, command>>6
		recent[3] = d.distances[k.distances]
		k.distances += (selector + 1) >> 2
		distance := int(recent[selector])
		recent[2] = recent[2-selector>>1]
		recent[1] = recent[1-(selector+3)>>2]
		recent[0] = uint32(distance)

		if at+run+length > limit || used+run+8 > len(k.literals) || distance < 8 || latest < 8 || distance > at+run {
			break
		}
		for i := 0; ; i += 8 {
			word := le.Uint64(wordAt(k.literals, used+i))
			if k.delta {
				word = addBytes(word, le.Uint64(wordAt(window, at+i-latest)))
			}
			le.PutUint64(wordAt(window, at+i), word)
			if i+8 >= run {
				break
			}
		}
		at, used, latest = at+run, used+run, distance
		for i := 0; i < length; i += 16 {
			copyWords(vectorAt(window, at+i), vectorAt(window, at+i-distance))
		}
		at += length
		run, length = 0, 0
	}
	k.at, k.distance, k.lengths = at, latest, lengths
	k.commands, k.literals = k.commands[done:], k.literals[used:]
	return run, length
}
