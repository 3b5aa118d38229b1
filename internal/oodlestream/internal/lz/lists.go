package lz

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

const (
	maxDistance    = math.MaxInt32
	escapeByte     = 255
	maxEscapes     = 512
	maxEscapeClass = 12
)

var (
	errDistanceCode = errors.New("bad distance code")
	errExtraBits    = errors.New("bad extra bits")
)

// packedLists is the new distances and the length values of a Kraken or
// Leviathan chunk, a byte for each, before their extra bits are added.
type packedLists struct {
	codes    []byte
	scale    int // 0 for the classic scheme
	residues []byte
	lengths  []byte
}

// readLists consumes the arrays of distances and of lengths.
func (d *Decoder) readLists(payload *bitstream.Bytes, maxDistances, maxLengths int) (p packedLists, err error) {
	if payload.HighBitNext() {
		first, _ := payload.BigEndian(1)
		p.scale = first - 127
	}
	if p.codes, err = d.Arrays.Array(payload, maxDistances); err != nil {
		return p, err
	}
	if p.scale > 1 {
		if p.residues, err = d.Arrays.Array(payload, maxDistances); err != nil {
			return p, err
		}
		if len(p.residues) != len(p.codes) {
			return p, errLayout
		}
	}
	p.lengths, err = d.Arrays.Array(payload, maxLengths)
	return p, err
}

// unpack fills d.distances and d.lengths from the usual single region.
func (d *Decoder) unpack(p *packedLists, region []byte) error {
	extra := bitstream.NewPair(region)
	class := extra[1].Unary()
	if class > 9 {
		return errExtraBits
	}
	escapes := 1<<class - 1 + extra[1].Bits(class)
	if escapes > maxEscapes {
		return errExtraBits
	}
	if err := d.unpackDistances(p, &extra); err != nil {
		return err
	}
	if found, ok := d.unpackLengths(p.lengths, &extra); !ok || found != escapes || !extra.Met() {
		return errExtraBits
	}
	return nil
}

// unpackExcess is unpack for Kraken's excess framing, in which the escapes have
// a region of their own. No sample shows that its streams must meet.
func (d *Decoder) unpackExcess(p *packedLists, region, excessRegion []byte) error {
	extra, excess := bitstream.NewPair(region), bitstream.NewPair(excessRegion)
	if err := d.unpackDistances(p, &extra); err != nil {
		return err
	}
	if _, ok := d.unpackLengths(p.lengths, &excess); !ok || !extra.Inside() || !excess.Inside() {
		return errExtraBits
	}
	return nil
}

// distanceCode gives the distance base + bits(width)<<shift.
type distanceCode struct {
	base         uint32
	width, shift uint8
}

// distance takes the extra bits from the top of word.
func (c distanceCode) distance(word uint64) uint64 {
	return uint64(c.base) + bitstream.Top(word, uint(c.width))<<(c.shift&7)
}

var classicCodes, scaledCodes = func() (classic, scaled [256]distanceCode) {
	for c := range uint32(256) {
		if c < 0xF0 {
			classic[c] = distanceCode{16<<(c/16+4) + c%16 - 248, uint8(c/16 + 4), 4}
		} else {
			classic[c] = distanceCode{8322816 + 1<<(c-224), uint8(c - 224), 0}
		}
		if c < 0xD8 {
			scaled[c] = distanceCode{(8+c%8)<<(c/8) - 8, uint8(c / 8), 0}
		} else {
			scaled[c] = distanceCode{base: maxDistance + 1}
		}
	}
	return classic, scaled
}()

func (d *Decoder) unpackDistances(p *packedLists, extra *bitstream.Pair) error {
	table := &classicCodes
	if p.scale > 0 {
		table = &scaledCodes
	}
	// An even number is done, so the forward stream is next.
	done := unpackDistancesFast(d.distances[:len(p.codes)], p, extra)
	distances := d.distances[done:len(p.codes)]
	codes := p.codes[done:]
	i, all := unpackPairs(distances, codes, table, extra)
	for ; i < len(codes); i++ {
		code, r := table[codes[i]], &extra[i&1]
		distance := code.distance(r.Peek())
		r.Position += uint(code.width)
		distances[i] = uint32(distance)
		all |= distance
	}
	for i, residue := range p.residues[min(done, len(p.residues)):] {
		distance := uint64(distances[i])*uint64(p.scale) + uint64(residue)
		distances[i] = uint32(distance)
		all |= distance
	}
	if all > maxDistance {
		return errDistanceCode
	}
	return nil
}

// unpackPairs takes a distance from each stream for as long as both loads lie in
// the region. It returns how many it took, and all their bits together.
func unpackPairs(distances []uint32, codes []byte, table *[256]distanceCode, extra *bitstream.Pair) (n int, all uint64) {
	region, forward, backward := extra[0].Region, extra[0].Position, extra[1].Position
	for ; n+1 < len(codes) && int(max(forward, backward)/8)+8 <= len(region); n += 2 {
		first, second := table[codes[n]], table[codes[n+1]]
		a := first.distance(binary.BigEndian.Uint64(wordAt(region, int(forward/8))) << (forward % 8))
		b := second.distance(le.Uint64(wordAt(region, len(region)-8-int(backward/8))) << (backward % 8))
		forward, backward = forward+uint(first.width), backward+uint(second.width)
		distances[n], distances[n+1], all = uint32(a), uint32(b), all|a|b
	}
	extra[0].Position, extra[1].Position = forward, backward
	return n, all
}

// unpackLengths widens the length bytes and adds the escape numbers.
func (d *Decoder) unpackLengths(packed []byte, extra *bitstream.Pair) (escapes int, ok bool) {
	lengths := d.lengths[:len(packed)]
	for i := widenFast(lengths, packed); i < len(packed); i++ {
		lengths[i] = uint32(packed[i])
	}
	for i := 0; ; i++ {
		skip := bytes.IndexByte(packed[i:], escapeByte)
		if skip < 0 {
			return escapes, true
		}
		i += skip
		r := &extra[escapes&1]
		class := r.Unary()
		if class > maxEscapeClass {
			return 0, false
		}
		lengths[i] = uint32(escapeByte + 64*(1<<class-1) + r.Bits(class+6))
		escapes++
	}
}
