package tolegacy

import (
	"bytes"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/uefs/uefs/internal/asset"
)

// An fname is a name as a header refers to it.
type fname struct{ index, number uint32 }

// A nameTable is the zen names, then those that the imports add.
type nameTable struct {
	own, added []string
	// Scanning a byte for each name beats a map until it has been done often enough.
	marks        []byte
	scans        int
	exact, loose map[string]int
}

func newNameTable(own, added []string) nameTable {
	const usualAdditions = 32
	t := nameTable{own: own, marks: make([]byte, len(own), len(own)+usualAdditions), added: make([]string, 0, usualAdditions)}
	for i, name := range own {
		t.marks[i] = markOf(name)
	}
	for _, name := range added {
		t.add(name)
	}
	return t
}

// markOf is the same for names that differ only in case.
func markOf(name string) byte {
	mark := byte(len(name))
	if name != "" && name[len(name)-1] < utf8.RuneSelf {
		mark += 37 * (name[len(name)-1] | ('a' - 'A'))
	}
	return mark
}

func (t *nameTable) add(name string) {
	t.index(name, t.len())
	t.added, t.marks = append(t.added, name), append(t.marks, markOf(name))
}

func (t *nameTable) at(i int) string {
	if i < len(t.own) {
		return t.own[i]
	}
	return t.added[i-len(t.own)]
}

func (t *nameTable) len() int { return len(t.own) + len(t.added) }

// splitNumber takes "Mesh_4" apart as the engine does; "Mesh_04" has no number.
func splitNumber(name string) (string, uint32) {
	i := len(name)
	for i > 0 && '0' <= name[i-1] && name[i-1] <= '9' {
		i--
	}
	digits := name[i:]
	if digits == "" || i < 2 || name[i-1] != '_' || len(digits) > 1 && digits[0] == '0' {
		return name, 0
	}
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil || n == 1<<31-1 {
		return name, 0
	}
	return name[:i-1], uint32(n) + 1
}

// ref returns the reference to a name, which it adds if need be.
func (t *nameTable) ref(name string) fname {
	base, number := splitNumber(name)
	index := t.find(base)
	if index < 0 {
		index = t.len()
		t.add(base)
	}
	return fname{uint32(index), number}
}

// find prefers an exact match, and accepts one that differs in case.
func (t *nameTable) find(name string) int {
	const scansWorthAMap = 1000
	if t.scans++; t.scans == scansWorthAMap {
		t.exact, t.loose = make(map[string]int, t.len()), make(map[string]int, t.len())
		for i, name := range slices.Concat(t.own, t.added) {
			t.index(name, i)
		}
	}
	if t.exact != nil {
		if i, found := t.exact[name]; found {
			return i
		}
		if i, found := t.loose[strings.ToLower(name)]; found {
			return i
		}
		return -1
	}
	loose, mark := -1, markOf(name)
	for i := 0; ; i++ {
		skipped := bytes.IndexByte(t.marks[i:], mark)
		if skipped < 0 {
			return loose
		}
		switch i += skipped; {
		case t.at(i) == name:
			return i
		case loose < 0 && strings.EqualFold(t.at(i), name):
			loose = i
		}
	}
}

func (t *nameTable) index(name string, i int) {
	if _, met := t.exact[name]; met || t.exact == nil {
		return
	}
	t.exact[name] = i
	lower := strings.ToLower(name)
	if _, met := t.loose[lower]; !met {
		t.loose[lower] = i
	}
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// appendWide appends text as UTF-16LE.
func appendWide(data []byte, text string) []byte {
	var pair [2]uint16
	for _, r := range text {
		for _, unit := range utf16.AppendRune(pair[:0], r) {
			data = le.AppendUint16(data, unit)
		}
	}
	return data
}

// encode stores text as the engine does, using the memory of scratch.
func encode(scratch []byte, text string) asset.RawText {
	if isASCII(text) {
		return asset.RawText{Data: append(scratch[:0], text...)}
	}
	return asset.RawText{Data: appendWide(scratch[:0], text), Wide: true}
}

// stringSize is the length of text as an FString.
func stringSize(t asset.RawText) int {
	if t.Wide {
		return 4 + len(t.Data) + 2
	}
	return 4 + len(t.Data) + 1
}

const nameHashesSize = 4

// msbTable is the CRC table of the polynomial 0x04C11DB7, most significant bit
// first. wordTables advance the ordinary CRC-32 by four bytes at once.
var msbTable, wordTables = func() (msb [256]uint32, words [4][256]uint32) {
	for i := range uint32(256) {
		crc := i << 24
		for range 8 {
			crc = crc<<1 ^ 0x04C11DB7*(crc>>31)
		}
		msb[i] = crc
		crc = crc32.IEEETable[i]
		for k := range words {
			words[k][i] = crc
			crc = crc>>8 ^ crc32.IEEETable[byte(crc)]
		}
	}
	return msb, words
}()

func upper(c uint32) uint32 {
	if c-'a' < 26 {
		return c - ('a' - 'A')
	}
	return c
}

// nameHashes returns the two hashes that follow a name: one that ignores case,
// and the CRC-32 of the characters widened to four bytes.
func nameHashes(t asset.RawText) (caseless, cased uint16) {
	h, crc := uint32(0), ^uint32(0)
	step := func(c uint32) {
		crc ^= c
		crc = wordTables[3][byte(crc)] ^ wordTables[2][byte(crc>>8)] ^ wordTables[1][byte(crc>>16)] ^ wordTables[0][crc>>24]
	}
	if !t.Wide {
		for _, c := range t.Data {
			h = h>>8 ^ msbTable[byte(h^upper(uint32(c)))]
			step(uint32(c))
		}
	}
	for data := t.Data; t.Wide && len(data) >= 2; data = data[2:] {
		c := uint32(le.Uint16(data))
		h = h>>8 ^ msbTable[byte(h^upper(c))]
		h = h>>8 ^ msbTable[byte(h^upper(c)>>8)]
		step(c)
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
		crc = crc<<8 ^ msbTable[byte(crc>>24^unit)]
		crc = crc<<8 ^ msbTable[byte(crc>>24^unit>>8)]
	}
	return ^crc
}
