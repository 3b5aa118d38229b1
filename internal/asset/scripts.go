package asset

import (
	"math/bits"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

// The chunks of the global container.
const (
	chunkScriptObjects5 = 5
	chunkScriptObjects4 = 7
	chunkScriptNames4   = 8
)

const (
	scriptObjectSize = 32
	// MaxTableSize bounds a chunk of the global container, and a container header.
	MaxTableSize = 64 << 20
)

// A scriptTable is the global container's list of native objects. It is left
// encoded, since opening one table needs a few of its tens of thousands.
type scriptTable struct {
	modTime time.Time
	names   nameList
	spans   []nameSpan
	entries []byte
	// slots is an open-addressed index of entry numbers plus one.
	slots   []uint32
	seed    uint64
	objects []atomic.Pointer[Object]
	// classes holds the ids that some entry gives as its class.
	classes func() map[ObjectID]bool
}

func readWhole(f File) ([]byte, error) {
	if f.Main.Size() > MaxTableSize {
		return nil, unsupported("a table of %d bytes is past the limit of %d", f.Main.Size(), MaxTableSize)
	}
	data := make([]byte, f.Main.Size())
	return data, ReadFull(f.Main, data, 0)
}

// parseScripts reads UE5's one chunk, or UE4's two if names is not nil.
func parseScripts(objects, names []byte) (*scriptTable, error) {
	t := &scriptTable{seed: rand.Uint64() | 1}
	c := NewCursor(objects, nil)
	if names == nil {
		t.names = readNameBatch(&c)
	} else {
		t.names = nameList{count: len(names) / 2, text: names} // they run to the end
	}
	if t.entries = c.Array(scriptObjectSize); c.Err() != nil {
		return nil, c.Err()
	}
	count := len(t.entries) / scriptObjectSize
	t.spans = make([]nameSpan, 0, min(t.names.count, count))
	for span := range t.names.spans() {
		if len(t.spans) == MaxNames {
			return nil, errNameCount
		}
		t.spans = append(t.spans, span)
	}
	t.objects = make([]atomic.Pointer[Object], count)
	t.slots = make([]uint32, 2*count+1)
	for i := range count {
		if slot := t.slot(t.field(i, scriptOwnID)); *slot == 0 {
			*slot = uint32(i + 1)
		}
	}
	t.classes = sync.OnceValue(t.findClasses)
	return t, nil
}

// The fields of an entry, by offset.
const (
	scriptName  = 0
	scriptOwnID = 8
	scriptOuter = 16
	scriptClass = 24
)

func (t *scriptTable) field(entry, at int) ObjectID {
	return ObjectID(le.Uint64(t.entries[entry*scriptObjectSize+at:]))
}

// slot multiplies the id by a random seed, or a table could be made whose
// ids all collide.
func (t *scriptTable) slot(id ObjectID) *uint32 {
	i, _ := bits.Mul64(uint64(id)*t.seed, uint64(len(t.slots)))
	for t.slots[i] != 0 && t.field(int(t.slots[i]-1), scriptOwnID) != id {
		if i++; i == uint64(len(t.slots)) {
			i = 0
		}
	}
	return &t.slots[i]
}

// entry returns the number of an object, or -1. A nil table is an empty one.
func (t *scriptTable) entry(id ObjectID) int {
	if t == nil {
		return -1
	}
	return int(*t.slot(id)) - 1
}

// object returns nil if the table lacks the object or any of its outers.
func (t *scriptTable) object(id ObjectID) *Object { return t.objectWithin(id, MaxOuterDepth) }

func (t *scriptTable) objectWithin(id ObjectID, levels int) *Object {
	entry := t.entry(id)
	if entry < 0 || levels == 0 {
		return nil
	}
	if o := t.objects[entry].Load(); o != nil {
		if o.Depth() >= levels {
			return nil // as it would be if it were not cached
		}
		return o
	}
	mapped := uint64(t.field(entry, scriptName))
	if mapped&mappedIndex >= uint64(len(t.spans)) || t.spans[mapped&mappedIndex].size > maxScriptName {
		return nil
	}
	o := &Object{Name: numbered(t.names.raw(t.spans[mapped&mappedIndex]).String(), uint32(mapped>>32))}
	if outer := t.field(entry, scriptOuter); outer != NullID {
		if o.Outer = t.objectWithin(outer, levels-1); o.Outer == nil {
			return nil
		}
	}
	t.objects[entry].CompareAndSwap(nil, o)
	return t.objects[entry].Load()
}

// maxScriptName is the engine's limit on a name.
const maxScriptName = 1024

// classOf returns the class that an entry names, which only default objects
// and what they own do.
func (t *scriptTable) classOf(id ObjectID) *Object {
	if entry := t.entry(id); entry >= 0 {
		return t.object(t.field(entry, scriptClass))
	}
	return nil
}

func (t *scriptTable) isClass(id ObjectID) bool { return t != nil && t.classes()[id] }

func (t *scriptTable) findClasses() map[ObjectID]bool {
	classes := map[ObjectID]bool{}
	for entry := range t.objects {
		if class := t.field(entry, scriptClass); class != NullID {
			classes[class] = true
		}
	}
	return classes
}
