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
