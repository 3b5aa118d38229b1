package tolegacy

import (
	"bytes"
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
