package tolegacy

import (
	"hash/crc32"
	"strings"

	"github.com/uefs/uefs/internal/asset"
)

const nameHashesSize = 4

// Table k gives what a byte adds to a hash once k more have followed it, so that
// several bytes can be taken in one step.
var (
	// The engine shifts the wrong way for this table, which is that of the
	// polynomial 0x04C11DB7 with the most significant bit first.
	caselessTables = slicedTables(func(b uint32) uint32 {
		crc := b << 24
		for range 8 {
			crc = crc<<1 ^ 0x04C11DB7*(crc>>31)
		}
		return crc
	})
	casedTables = slicedTables(func(b uint32) uint32 { return crc32.IEEETable[b] })
)

func slicedTables(entry func(b uint32) uint32) (tables [16][256]uint32) {
	for b := range uint32(256) {
		tables[0][b] = entry(b)
	}
	for k := 1; k < len(tables); k++ {
		for b, crc := range tables[k-1] {
			tables[k][b] = crc>>8 ^ tables[0][byte(crc)]
		}
	}
	return tables
}

// advance takes a word of four bytes, after which rest more follow.
func advance(t *[16][256]uint32, word uint32, rest int) uint32 {
	return t[rest+3][byte(word)] ^ t[rest+2][byte(word>>8)] ^ t[rest+1][byte(word>>16)] ^ t[rest][word>>24]
}

func upper(c uint32) uint32 {
	if c-'a' < 26 {
		return c - ('a' - 'A')
	}
	return c
}

// upperFour is upper for each byte of a word.
func upperFour(word uint32) uint32 {
	const each, tops = 0x01010101, 0x80808080
	low := word &^ tops
	isLower := (low + (0x80-'a')*each) &^ (low + (0x7F-'z')*each) &^ word & tops
	return word - isLower>>2
}

// nameHashes returns the two hashes that follow a name: one that ignores case,
// and the CRC-32 of the characters widened to four bytes.
func nameHashes(t asset.RawText) (caseless, cased uint16) {
	h, crc, data := uint32(0), ^uint32(0), t.Data
	for ; !t.Wide && len(data) >= 4; data = data[4:] {
		h = advance(&caselessTables, h^upperFour(le.Uint32(data)), 0)
		crc = advance(&casedTables, crc^uint32(data[0]), 12) ^ casedTables[11][data[1]] ^ casedTables[7][data[2]] ^ casedTables[3][data[3]]
	}
	for ; !t.Wide && len(data) > 0; data = data[1:] {
		c := uint32(data[0])
		h = h>>8 ^ caselessTables[0][byte(h^upper(c))]
		crc = advance(&casedTables, crc^c, 0)
	}
	for ; len(data) >= 2; data = data[2:] {
		c := uint32(le.Uint16(data))
		h = h>>8 ^ caselessTables[0][byte(h^upper(c))]
		h = h>>8 ^ caselessTables[0][byte(h^upper(c)>>8)]
		crc = advance(&casedTables, crc^c, 0)
	}
	return uint16(h), uint16(^crc)
}

// sourceHash is the summary's mark of a package that the engine cooked: the
// CRC-32/BZIP2 of the last part of its name, in upper case, as UTF-16.
func sourceHash(packageName string) uint32 {
	var scratch [256]byte
	crc := ^uint32(0)
	for text := appendWide(scratch[:0], packageName[strings.LastIndexByte(packageName, '/')+1:]); len(text) > 0; text = text[2:] {
		unit := upper(uint32(le.Uint16(text)))
		crc = crc<<8 ^ caselessTables[0][byte(crc>>24^unit)]
		crc = crc<<8 ^ caselessTables[0][byte(crc>>24^unit>>8)]
	}
	return ^crc
}
