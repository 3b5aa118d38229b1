package asset

import (
	"unicode/utf16"

	"github.com/go-faster/city"
)

// A pathKey is a name in the form that the engine hashes: UTF-16LE, with A to
// Z lowered.
type pathKey []byte

// keyBuffer is stack space that holds most keys.
type keyBuffer [384]byte

func (k pathKey) add(name string) pathKey {
	for _, r := range name {
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
		} else if r > 0xFFFF {
			var high rune
			high, r = utf16.EncodeRune(r)
			k = append(k, byte(high), byte(high>>8))
		}
		k = append(k, byte(r), byte(r>>8))
	}
	return k
}

// child extends the key of an object to that of one inside it.
func (k pathKey) child(name string) pathKey { return append(k, '/', 0).add(name) }

func (k pathKey) hash() uint64 { return city.Hash64(k) }

func (k pathKey) id(kind ObjectID) ObjectID { return ObjectID(k.hash())&^idKind | kind }

// addPath appends the names of an object and its outers, from the one at a
// depth downwards.
func (k pathKey) addPath(o *Object, fromDepth int) pathKey {
	if o.Depth() <= fromDepth {
		return k.add(o.Name)
	}
	return k.addPath(o.Outer, fromDepth).child(o.Name)
}

// PackageID returns the hash of a package name such as "/Game/X", which is the
// first eight bytes of its chunk id.
func PackageID(name string) uint64 {
	var buf keyBuffer
	return pathKey(buf[:0]).add(name).hash()
}

// ScriptID returns the id of a native object, such as ("/Script/Engine", "DataTable").
func ScriptID(module string, names ...string) ObjectID {
	var buf keyBuffer
	key := pathKey(buf[:0]).add(module)
	for _, name := range names {
		key = key.child(name)
	}
	return key.id(idScript)
}
