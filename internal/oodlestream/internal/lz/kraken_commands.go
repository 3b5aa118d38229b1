package lz

// krakenCommand is a command with all that it takes from the lists.
type krakenCommand struct {
	run, length, distance uint32
}

// lengthField gives the length base + value&mask, from the next length value.
type lengthField struct {
	mask, base uint32
}

// newLengthField describes a field that stands for field+least, and takes a length value if it is long.
func newLengthField(field, least, long int) lengthField {
	// No true value has the top bits, and without them a stale one cannot wrap.
	const valueMask = 1<<30 - 1
	if field == long {
		return lengthField{valueMask, uint32(field + least)}
	}
	return lengthField{0, uint32(field + least)}
}

func (f *lengthField) of(value uint32) uint32 { return f.base + value&f.mask }

// values returns how many length values the field takes.
func (f *lengthField) values() uint64 { return uint64(f.mask & 1) }

type lengthFields struct {
	run, length       lengthField
	runValues, values uint64
}

// krakenLengths describes the low six bits of a command.
var krakenLengths = func() (table [64]lengthFields) {
	for c := range table {
		run, length := newLengthField(c&3, 0, 3), newLengthField(c>>2, 2, 15)
		table[c] = lengthFields{run, length, run.values(), run.values() + length.values()}
	}
	return table
}()

// finish runs the remaining commands, up to the stop. It decodes a batch of them
// and then copies, as one loop for both would have too few registers.
func (k *krakenRun) finish(d *Decoder) error {
	for len(k.commands) > 0 && !k.stopsAt(k.at) {
		batch := d.batch[:min(len(d.batch), len(k.commands))]
		k.expand(batch, d)
		for {
			batch = batch[k.runShort(batch):]
			if len(batch) == 0 || k.stopsAt(k.at) {
				break
			}
			if err := k.step(&batch[0]); err != nil {
				return err
			}
			batch = batch[1:]
		}
	}
	return nil
}

// expand consumes a command for each element of batch. It has no branch on their
// fields, which would predict badly: each "if" becomes a conditional move.
func (k *krakenRun) expand(batch []krakenCommand, d *Decoder) {
	commands := k.commands[:len(batch)]
	k.commands = k.commands[len(batch):]

	lengths := uint(k.lengths)
	for i, b := range commands {
		fields := &krakenLengths[b%64]
		batch[i].run = fields.run.of(d.lengths[lengths])
		batch[i].length = fields.length.of(d.lengths[lengths+uint(fields.runValues)])
		lengths += uint(fields.values)
	}
	k.lengths = int(lengths)

	distances := uint(k.distances)
	first, second, third := k.recent[0], k.recent[1], k.recent[2]
	for i, b := range commands {
		command := uint(b)
		distance := d.distances[distances]
		distances += (command + 0x40) >> 8
		if command < 0xC0 {
			distance = third
		}
		if command >= 0x80 {
			third = second
		}
		if command < 0x80 {
			distance = second
		}
		if command >= 0x40 {
			second = first
		}
		if command >= 0x40 {
			first = distance
		}
		batch[i].distance = first
	}
	k.distances = int(distances)
	k.recent[0], k.recent[1], k.recent[2] = first, second, third
}

// step runs any one command.
func (k *krakenRun) step(c *krakenCommand) error {
	run, length := int(c.run), int(c.length)
	if run+length > len(k.window)-k.at {
		return errOverrun
	}
	literals, ok := k.literals.Take(run)
	if !ok {
		return errLists
	}
	copyLiterals(k.window, k.at, literals, k.delta, k.distance)
	k.at += run
	k.distance = int(c.distance)
	return k.match(length)
}

// runShort runs commands for as long as they need no care, and returns how many.
// It makes no calls, which would spill its registers.
func (k *krakenRun) runShort(batch []krakenCommand) (done int) {
	const maxRun, maxLength = 8, 256
	if k.distance < 8 {
		return 0
	}
	window, at, used := k.window, k.at, 0
	limit := min(len(window)-maxRun-maxLength-32, k.stop-1)
	for ; done < len(batch) && at <= limit && used+maxRun <= len(k.literals); done++ {
		c := &batch[done]
		run, distance := int(c.run), int(c.distance)
		if run > maxRun || c.length > maxLength || distance < 8 || distance > at+run {
			break
		}
		word := le.Uint64(wordAt(k.literals, used))
		if k.delta {
			word = addBytes(word, le.Uint64(wordAt(window, at-k.distance)))
		}
		le.PutUint64(wordAt(window, at), word)
		k.distance = distance
		used += run
		at += run
		copyWords(vectorAt(window, at), vectorAt(window, at-distance))
		end := at + int(c.length)
		for at += 16; at < end; at += 32 {
			to, from := vectorsAt(window, at), vectorsAt(window, at-distance)
			if distance >= 16 {
				*(*[16]byte)(to[:]) = [16]byte(from[:])
				*(*[16]byte)(to[16:]) = [16]byte(from[16:])
				continue
			}
			copyWords((*[16]byte)(to[:]), (*[16]byte)(from[:]))
			copyWords((*[16]byte)(to[16:]), (*[16]byte)(from[16:]))
		}
		at = end
	}
	k.at = at
	k.literals = k.literals[used:]
	return done
}
