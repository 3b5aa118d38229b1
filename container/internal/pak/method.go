package pak

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/format"
)

// maxMethods bounds the methods that the files of one pak use.
const maxMethods = 32

// A method is a way of compressing that some file uses.
type method struct {
	*block.Method
	// stored is what entries have in their method field.
	stored uint32
	// id is the same for one method in any pak.
	id uint32
}

func newMethod(m *block.Method, stored uint32) method {
	return method{m, stored, crc32.ChecksumIEEE([]byte(strings.ToLower(m.Name)))}
}

// namesItsMethods is false where the methods are bits, to which games give their
// own meanings, and where a game may have moved the names.
func (f *footer) namesItsMethods() bool { return f.version >= versionMethodNames && !f.isVariant }

// methodName returns "" for a method that the footer does not name.
func (f *footer) methodName(stored uint32) string {
	const withoutHints = 0x0F
	switch {
	case f.version < versionMethodNames:
		return map[uint32]string{1: "Zlib", 2: "Gzip", 4: "Oodle"}[stored&withoutHints]
	case int64(stored) <= int64(len(f.methods)):
		return f.methods[stored-1]
	}
	return ""
}

// methodNumber returns one more than a method's place in a.methods, or 0 if it
// has none and can get none.
func (a *Archive) methodNumber(stored uint32) uint8 {
	for i := range a.methods {
		if a.methods[i].stored == stored {
			return uint8(i + 1)
		}
	}
	name := a.footer.methodName(stored)
	switch {
	case len(a.methods) == maxMethods, a.footer.namesItsMethods() && name == "":
		return 0
	case a.footer.namesItsMethods():
		a.methods = append(a.methods, newMethod(a.reader.Method(name), stored))
	default:
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
			name = fmt.Sprintf("number %d", stored)
		}
		a.methods = append(a.methods, newMethod(a.reader.UncertainMethod(name), stored))
	}
	return uint8(len(a.methods))
}

// IdentifyMethods implements format.Archive. A method that no sample identifies
// stays uncertain, so that each of its blocks is tried in every way.
func (a *Archive) IdentifyMethods() {
	if a.footer.namesItsMethods() {
		return
	}
	for i := range a.methods {
		if found := a.identify(uint8(i + 1)); found != nil {
			a.methods[i] = newMethod(found, a.methods[i].stored)
		}
		if name := a.methods[i].Name; !slices.Contains(a.summary.Methods, name) {
			a.summary.Methods = append(a.summary.Methods, name)
		}
	}
}

func (a *Archive) identify(number uint8) *block.Method {
	const samples, largestBlock = 2, 1 << 20
	files := format.Smallest(a.Len(), samples, func(file int) int64 {
		if e := &a.entries[file]; e.method == number && e.blockSize <= largestBlock && a.isOnDisk(e) {
			return e.size
		}
		return 0
	})
	for _, file := range files {
		b, err := a.Block(file, 0)
		if err != nil {
			continue
		}
		if found := block.Identify(b); found != nil {
			return found
		}
	}
	return nil
}
