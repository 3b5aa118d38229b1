package oodlestream

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// generator makes up LZ commands and writes them as a stream of raw arrays, and
// works out the decoded bytes one at a time, as the format defines them. It
// reaches what encoders avoid: distances below 8, and matches with no margin
// at the end of a chunk. A flipped bit in such a stream changes a command,
// whereas in an entropy-coded one it mostly ends the decoding early.
type generator struct {
	*rand.Rand
	out []byte
	// How far distances and long lengths may reach, in bits.
	distanceBits, lengthBits int

	// Of the current chunk.
	mode, distance int
	literals       [16][]byte
}

const (
	codecKraken    = 6
	codecMermaid   = 10
	codecLeviathan = 12
)

// generate returns a stream of one block, and what it decodes to.
func generate(seed uint64) (stream, decoded []byte) {
	for g := (generator{Rand: rand.New(rand.NewPCG(seed, 0))}); ; {
		g.out, g.distanceBits, g.lengthBits = nil, 1+g.IntN(18), 2+g.IntN(12)
		size := min(64+g.IntN(64<<g.IntN(14)), blockSize)
		codec := []byte{codecKraken, codecMermaid, codecLeviathan}[g.IntN(3)]
		quantum, fits := []byte(nil), true
		for start := 0; start < size; start += chunkSize {
			end := min(start+chunkSize, size)
			payload, ok := g.chunk(codec, end)
			quantum = append(appendBE24(quantum, 1<<23|g.mode<<19|len(payload)), payload...)
			fits = fits && ok && len(payload) < end-start
		}
		if fits && len(quantum) < size {
			return append(appendBE24([]byte{0x8C, codec}, len(quantum)-1), quantum...), g.out
		}
	}
}

func (g *generator) chunk(codec byte, end int) (payload []byte, ok bool) {
	start := len(g.out)
	g.mode, g.distance, g.literals = g.IntN(2), 8, [16][]byte{}
	if start == 0 {
		g.out = binary.LittleEndian.AppendUint64(nil, g.Uint64())
		payload = bytes.Clone(g.out)
	}
	if codec == codecMermaid {
		return g.mermaid(payload, start, end), true
	}
	return g.krakenOrLeviathan(payload, start, end, codec == codecLeviathan)
}

// upTo returns a number of at most the given bits, more often small than large.
func (g *generator) upTo(bits int) int {
	return g.IntN(1 << g.IntN(bits+1))
}

func (g *generator) newDistance(at int) int {
	return min(1+g.upTo(g.distanceBits), at)
}

func (g *generator) writeLiterals(run int) {
	for i := range run {
		at, literal, index := len(g.out), byte(g.Uint32()), 0
		switch g.mode {
		case 2:
			index = 1 - min(i, 1)
		case 3:
			index = at % 4
		case 4:
			index = int(g.out[at-1] / 16)
		case 5:
			index = at % 16
		}
		g.literals[index] = append(g.literals[index], literal)
		if g.mode != 1 && g.mode != 4 {
			literal += g.out[at-g.distance]
		}
		g.out = append(g.out, literal)
	}
}

func (g *generator) writeMatch(distance, length int) {
	g.distance = distance
	for range length {
		g.out = append(g.out, g.out[len(g.out)-distance])
	}
}

func (g *generator) krakenOrLeviathan(payload []byte, start, end int, leviathan bool) (_ []byte, ok bool) {
	recent, longMatch, commandStrings := []int{8, 8, 8}, 15, 1
	if leviathan {
		recent, longMatch = slices.Repeat([]int{8}, 7), 7
		g.mode, commandStrings = g.IntN(6), 1+7*g.IntN(2)
	}
	commands := make([][]byte, commandStrings)
	var distances, front, back []int
	for misses := 0; misses < 8; {
		l, m, selector := g.IntN(4), min(g.IntN(longMatch+4), longMatch), min(g.IntN(2*len(recent)), len(recent))
		run, length := l+l/3*g.upTo(g.lengthBits-2), m+2+m/longMatch*g.upTo(g.lengthBits)
		at := len(g.out)
		if at+run+length > end {
			misses++
			continue
		}
		if l == 3 {
			front = append(front, run-l)
		}
		command := selector<<6 | m<<2 | l
		if leviathan {
			command = selector<<5 | l<<3 | m
		}
		if m == longMatch && leviathan {
			back = append(back, length-m-2)
		} else if m == longMatch {
			front = append(front, length-m-2)
		}
		commands[at%commandStrings] = append(commands[at%commandStrings], byte(command))
		g.writeLiterals(run)
		all := append(recent, g.newDistance(at+run))
		distance := all[selector]
		if selector == len(recent) {
			distances = append(distances, distance)
		}
		recent = slices.Insert(slices.Delete(all, selector, selector+1), 0, distance)[:len(recent)]
		g.writeMatch(distance, length)
	}
	g.writeLiterals(end - len(g.out))
	slices.Reverse(back)
	lengths := append(front, back...)
	lists, extra, ok := g.packLists(distances, lengths)
	ok = ok && len(lengths) <= (end-start)/5 && len(distances) <= (end-start)/3
	literals := g.literals[:[]int{1, 1, 2, 4, 16, 16}[g.mode]]
	if !leviathan {
		return slices.Concat(payload, rawArrays(literals...), rawArrays(commands...), lists, extra), ok
	}
	payload = slices.Concat(payload, lists, rawArrays(literals...))
	if commandStrings > 1 {
		payload = append(payload, 0x83)
	}
	return slices.Concat(payload, rawArrays(commands...), extra), ok
}

// packLists returns the arrays of distances and lengths, and their extra bits.
func (g *generator) packLists(distances, lengths []int) (arrays, extra []byte, ok bool) {
	var pair [2]bitWriter
	var codes, residues, packed []byte
	var escapes []int
	for _, length := range lengths {
		if packed = append(packed, byte(min(length, 255))); length >= 255 {
			escapes = append(escapes, length-255)
		}
	}
	pair[1].write(len(escapes)+1, 2*bits.Len(uint(len(escapes)+1))-1)
	scale := g.upTo(7)
	if scale == 0 && slices.ContainsFunc(distances, func(d int) bool { return d < 8 }) {
		scale = 1 // the classic scheme starts at 8
	}
	for i, distance := range distances {
		if scale == 0 {
			value := distance + 248
			width := bits.Len(uint(value)) - 5
			codes = append(codes, byte((width-4)<<4|value&15))
			pair[i%2].write(value>>4, width)
			continue
		}
		value := distance/scale + 8
		width := bits.Len(uint(value)) - 4
		codes, residues = append(codes, byte(width<<3|value>>width&7)), append(residues, byte(distance%scale))
		pair[i%2].write(value, width)
	}
	for i, escape := range escapes {
		pair[i%2].write(escape+64, 2*bits.Len(uint(escape+64))-7)
	}
	if arrays = rawArrays(codes); scale > 0 {
		arrays = slices.Insert(arrays, 0, byte(scale+127))
	}
	if scale > 1 {
		arrays = append(arrays, rawArrays(residues)...)
	}
	slices.Reverse(pair[1].data)
	return append(arrays, rawArrays(packed)...), append(pair[0].data, pair[1].data...), len(escapes) <= 512
}

func (g *generator) mermaid(payload []byte, start, end int) []byte {
	const halfSize = chunkSize / 2
	var commands, near, far, lengths, split []byte
	var farCounts [2]int
	for half, halfStart := 0, start; halfStart < end; half, halfStart = half+1, halfStart+halfSize {
		if half == 1 {
			split = binary.LittleEndian.AppendUint16(nil, uint16(len(commands)))
		}
		halfEnd := min(halfStart+halfSize, end)
		for misses := 0; misses < 8; {
			command, long := g.upTo(8)^g.IntN(2)*0xFF, g.upTo(g.lengthBits)
			run, length := command%8, command/8%16
			switch {
			case command == 0:
				run, length = 64+long, 0
			case command < 3:
				run, length = 0, []int{1: 91, 2: 29}[command]+long
			case command < 24:
				run, length = 0, command+5
			}
			at, distance := len(g.out)+run, g.distance
			if at+length > halfEnd {
				misses++
				continue
			}
			if command >= 2 && command < 24 {
				offset := g.newDistance(halfStart+1) - 1
				if at-halfStart+offset == 0 || farCounts[half] == 4094 {
					continue
				}
				distance, far = at-halfStart+offset, appendLE24(far, offset)
				farCounts[half]++
			} else if command > 0 && command < 128 {
				distance = min(g.newDistance(at), 0xFFFF)
				near = binary.LittleEndian.AppendUint16(near, uint16(distance))
			}
			if command < 3 && long <= 251 {
				lengths = append(lengths, byte(long))
			} else if command < 3 {
				lengths = appendLE24(lengths, (long-252)/4<<8|(252+long%4))
			}
			commands = append(commands, byte(command))
			g.writeLiterals(run)
			g.writeMatch(distance, length)
		}
		g.writeLiterals(halfEnd - len(g.out))
	}
	return slices.Concat(payload, rawArrays(g.literals[0]), rawArrays(commands), split,
		binary.LittleEndian.AppendUint16(nil, uint16(len(near)/2)), near,
		appendLE24(nil, farCounts[0]<<12|farCounts[1]), far, lengths)
}

// rawArrays writes one array, or several as a multi-array with no sources.
func rawArrays(contents ...[]byte) (data []byte) {
	if len(contents) > 1 {
		data = []byte{0x80}
	}
	for _, content := range contents {
		data = append(appendBE24(data, len(content)), content...)
	}
	return data
}

func appendBE24(data []byte, v int) []byte { return append(data, byte(v>>16), byte(v>>8), byte(v)) }
func appendLE24(data []byte, v int) []byte { return append(data, byte(v), byte(v>>8), byte(v>>16)) }

// bitWriter writes a high-first bit stream.
type bitWriter struct {
	data []byte
	size int
}

func (w *bitWriter) write(value, width int) {
	for ; width > 0; width, w.size = width-1, w.size+1 {
		if w.size%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.size/8] |= byte(value >> (width - 1) & 1 << (7 - w.size%8))
	}
}

// FuzzCommands checks a generated stream against its known output, and then the
// twins against each other on damaged copies.
func FuzzCommands(f *testing.F) {
	for seed := range uint64(150) {
		f.Add(seed)
	}
	w := newTwins(f, blockSize+8)
	f.Fuzz(func(t *testing.T, seed uint64) {
		stream, want := generate(seed)
		if got, err := w.decode(t, stream, len(want)); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("wrong bytes, or an error: %v", err)
		}
		random := rand.New(rand.NewPCG(seed, 1))
		w.checkPrefix(t, stream, len(want), random.IntN(len(want)))
		for range 4 {
			stream[random.IntN(len(stream))] = byte(random.Uint32())
			size := len(want) - random.IntN(2)*random.IntN(len(want))
			w.checkPrefix(t, stream, size, random.IntN(size))
		}
	})
}
