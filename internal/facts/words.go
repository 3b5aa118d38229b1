package facts

import (
	"encoding/binary"
	"strings"
	"sync"
	"sync/atomic"
)

// MaxNames bounds the names of one Words, so that a name's number fits 24 bits.
const MaxNames = 1 << 20

// Words is a section with 32 bits for each file of a container, which are 0 until
// something is known, and with the names that those may refer to.
type Words struct {
	section
	words []atomic.Uint32

	mu      sync.RWMutex
	names   []string
	numbers map[string]uint32
}

// Words opens a section about so many files.
func (e Entry) Words(name, variant string, files int) *Words {
	w := &Words{words: make([]atomic.Uint32, files), numbers: map[string]uint32{}}
	w.encode = w.appendTo
	if saved := e.open(&w.section, name, variant); saved != nil && !w.decode(saved) {
		clear(w.words)
	}
	e.register(&w.section)
	return w
}

// At returns a file's word.
func (w *Words) At(file int) uint32 { return w.words[file].Load() }

// Set changes a file's word.
func (w *Words) Set(file int, word uint32) {
	w.words[file].Store(word)
	if !w.unsaved.Load() {
		w.unsaved.Store(true)
	}
}

// SetUnsaved is Set for a word that means nothing to a later run, and so is no
// reason to save.
func (w *Words) SetUnsaved(file int, word uint32) { w.words[file].Store(word) }

// Number returns the number of a name, adding it if need be. It is 0 for the empty
// name, and once there are MaxNames.
func (w *Words) Number(name string) uint32 {
	w.mu.RLock()
	number, known := w.numbers[name]
	w.mu.RUnlock()
	if known || name == "" {
		return number
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.numbers[name] == 0 && len(w.names) < MaxNames {
		w.add(strings.Clone(name))
	}
	return w.numbers[name]
}

func (w *Words) add(name string) {
	w.names = append(w.names, name)
	w.numbers[name] = uint32(len(w.names))
}

// Name is the inverse of Number.
func (w *Words) Name(number uint32) string {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if number == 0 || int(number) > len(w.names) {
		return ""
	}
	return w.names[number-1]
}

// appendTo writes the words first: any name that they refer to exists by then.
func (w *Words) appendTo(data []byte) []byte {
	for i := range w.words {
		data = binary.AppendUvarint(data, uint64(w.words[i].Load()))
	}
	w.mu.RLock()
	defer w.mu.RUnlock()
	for _, name := range w.names {
		data = appendPrefixed(data, []byte(name))
	}
	return data
}

func (w *Words) decode(data []byte) bool {
	for i := range w.words {
		word, size := binary.Uvarint(data)
		if size <= 0 {
			return false
		}
		if word != 0 {
			w.words[i].Store(uint32(word))
		}
		data = data[size:]
	}
	for len(data) > 0 {
		name, rest, isWhole := cutPrefixed(data)
		if !isWhole {
			return false
		}
		w.add(string(name))
		data = rest
	}
	return true
}
