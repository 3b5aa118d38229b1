package lz

import "github.com/uefs/uefs/internal/oodlestream/internal/bitstream"

const halfSize = 64 << 10

// The commands below firstShort, which have a long length or a far offset.
const (
	longLiterals = iota
	longNearMatch
	longFarMatch
	firstShort = 24
	// firstRepeat and those above it keep the current distance.
	firstRepeat = 0x80
)

const (
	// What each long command adds to its long length.
	minLongLiterals = 64
	minLongNear     = 91
	minLongFar      = 29
	// maxShortLength is the greatest long length of one byte.
	maxShortLength = 251
	// bigOffset is the least far offset with a fourth byte.
	bigOffset = 0xC00000
)

// mermaidRun is the state of a Mermaid chunk between two commands.
type mermaidRun struct {
	cursor    // its window ends with the current half
	halfStart int
	// What is left of each list. Commands and far offsets are the current half's.
	near    bitstream.Bytes
	lengths bitstream.Bytes
	far     []uint32
	delta   bool
}

// Mermaid decodes a Mermaid or Selkie chunk.
func (d *Decoder) Mermaid(c Chunk) (err error) {
	window, start, payload, mode := c.Window, c.Start, c.Payload, c.Mode
	if mode > modePlain {
		return errMode
	}
	size := len(window) - start
	m := mermaidRun{cursor: cursor{distance: initialDistance}, delta: mode == modeDelta}
	if m.at, err = copyPrefix(window, start, &payload); err != nil {
		return err
	}
	if m.literals, err = d.Arrays.Array(&payload, size); err != nil {
		return err
	}
	commands, err := d.Arrays.Array(&payload, size)
	if err != nil {
		return err
	}
	split, ok := len(commands), true
	if size > halfSize {
		split, ok = payload.LittleEndian(2)
	}
	if !ok || split > len(commands) {
		return errLayout
	}
	if m.near, err = d.readNear(&payload, size/2); err != nil {
		return err
	}
	far, ok := d.readFar(&payload)
	if !ok || size <= halfSize && len(far[1]) > 0 {
		return errLayout
	}
	m.lengths = payload

	for i, half := range [2][]byte{commands[:split], commands[split:]} {
		if m.halfStart = start + i*halfSize; m.halfStart >= len(window) {
			break
		}
		m.window = window[:m.halfStart+min(halfSize, len(window)-m.halfStart)]
		m.stop, m.commands, m.far = len(m.window), half, far[i]
		if err := m.runFast(); err != nil {
			return err
		}
		if err := m.finish(); err != nil {
			return err
		}
	}
	if len(m.literals)+len(m.near)+len(m.lengths) > 0 {
		return errLists
	}
	return nil
}

// readNear consumes the near distances and returns them as 16-bit integers.
func (d *Decoder) readNear(payload *bitstream.Bytes, capacity int) ([]byte, error) {
	const coded = 0xFFFF
	count, ok := payload.LittleEndian(2)
	if count != coded {
		near, whole := payload.Take(2 * count)
		if !ok || !whole {
			return nil, bitstream.ErrTruncated
		}
		return near, nil
	}
	high, err := d.Arrays.Array(payload, capacity)
	if err != nil {
		return nil, err
	}
	low, err := d.Arrays.Array(payload, capacity)
	if err != nil {
		return nil, err
	}
	if len(low) != len(high) {
		return nil, errLayout
	}
	near, err := d.Arrays.Scratch(2 * len(low))
	if err != nil {
		return nil, err
	}
	for i := interleaveFast(near, low, high); i < len(low); i++ {
		le.PutUint16(near[2*i:], uint16(high[i])<<8|uint16(low[i]))
	}
	return near, nil
}

// readFar consumes the far offsets of both halves.
func (d *Decoder) readFar(payload *bitstream.Bytes) (far [2][]uint32, ok bool) {
	const bigCount = 4095
	packed, ok := payload.LittleEndian(3)
	counts := [2]int{packed >> 12, packed & 0xFFF}
	for i, count := range counts {
		if ok && count == bigCount {
			counts[i], ok = payload.LittleEndian(2)
		}
	}
	total := counts[0] + counts[1]
	// Three bytes each of a payload smaller than a chunk also fit the list.
	if !ok || 3*total > len(*payload) {
		return far, false
	}
	offsets, src := d.distances[:total], *payload
	i := readFarFast(offsets, src)
	at := 3 * i
	for ; i < total; i++ {
		if at+3 > len(src) {
			return far, false
		}
		offset := uint32(le.Uint16(src[at:])) | uint32(src[at+2])<<16
		at += 3
		if offset >= bigOffset {
			if at == len(src) {
				return far, false
			}
			offset += uint32(src[at]) << 22
			at++
		}
		offsets[i] = offset
	}
	*payload = src[at:]
	return [2][]uint32{offsets[:counts[0]], offsets[counts[0]:]}, true
}

// finish runs the remaining commands of a half, and the literals that end it.
func (m *mermaidRun) finish() error {
	for m.runShort(); len(m.commands) > 0; m.runShort() {
		if err := m.step(m.commands[0]); err != nil {
			return err
		}
		m.commands = m.commands[1:]
	}
	literals, ok := m.literals.Take(len(m.window) - m.at)
	if !ok || len(m.far) > 0 {
		return errLists
	}
	copyLiterals(m.window, m.at, literals, m.delta, m.distance)
	m.at = len(m.window)
	return nil
}

// runShort runs commands with no long length for as long as they need no care.
// It makes no calls, which would spill its registers.
func (m *mermaidRun) runShort() {
	window, at, distance := m.window, m.at, m.distance
	done, literals, near := 0, 0, 0
	for ; done < len(m.commands) && at+32 <= len(window); done++ {
		command := int(m.commands[done])
		if command < firstShort {
			if command <= longFarMatch || len(m.far) == 0 {
				break
			}
			from := m.halfStart - int(m.far[0])
			if from < 0 || from+8 > at {
				break
			}
			copyWords(vectorAt(window, at), vectorAt(window, from))
			copyWords(vectorAt(window, at+16), vectorAt(window, from+16))
			at, distance, m.far = at+command+5, at-from, m.far[1:]
			continue
		}
		if literals+8 > len(m.literals) || near+2 > cap(m.near) {
			break
		}
		// Arithmetic picks the distance, as a branch would predict badly.
		run, isNew := command&7, command>>7^1
		next := distance ^ (distance^int(le.Uint16(m.near[near:near+2:near+2])))&-isNew
		if distance < 8 || next < 8 || next > at+run || near+2*isNew > len(m.near) {
			break
		}
		word := le.Uint64(wordAt(m.literals, literals))
		if m.delta {
			word = addBytes(word, le.Uint64(wordAt(window, at-distance)))
		}
		le.PutUint64(wordAt(window, at), word)
		at += run
		copyWords(vectorAt(window, at), vectorAt(window, at-next))
		at, distance, literals, near = at+command>>3&15, next, literals+run, near+2*isNew
	}
	m.at, m.distance = at, distance
	m.commands, m.literals, m.near = m.commands[done:], m.literals[literals:], m.near[near:]
}

// step runs any one command.
func (m *mermaidRun) step(command byte) error {
	var run, length int
	ok := true
	switch command {
	case longLiterals:
		run, ok = m.longLength(minLongLiterals)
	case longNearMatch:
		length, ok = m.longLength(minLongNear)
	case longFarMatch:
		length, ok = m.longLength(minLongFar)
	default:
		if length = int(command) + 5; command >= firstShort {
			run, length = int(command&7), int(command>>3&15)
		}
	}
	if run+length > len(m.window)-m.at {
		return errOverrun
	}
	literals, enough := m.literals.Take(run)
	if !ok || !enough {
		return errLists
	}
	copyLiterals(m.window, m.at, literals, m.delta, m.distance)
	m.at += run

	switch {
	case command == longLiterals || command >= firstRepeat:
	case command == longNearMatch || command >= firstShort:
		m.distance, ok = m.near.LittleEndian(2)
	case len(m.far) == 0:
		ok = false
	default:
		m.distance, m.far = m.at-m.halfStart+int(m.far[0]), m.far[1:]
	}
	if !ok {
		return errLists
	}
	return m.match(length)
}

// longLength consumes a long length and adds it to base.
func (m *mermaidRun) longLength(base int) (length int, ok bool) {
	length, ok = m.lengths.LittleEndian(1)
	if length > maxShortLength {
		var more int
		more, ok = m.lengths.LittleEndian(2)
		length += 4 * more
	}
	return base + length, ok
}
