package asset

import (
	"fmt"
	"strings"
)

// An ObjectID is how a zen header refers to an object: a kind in the top two
// bits, and below them an export number, a path hash or two indexes.
type ObjectID uint64

// NullID refers to nothing.
const NullID = ^ObjectID(0)

const (
	idExport  ObjectID = 0 << 62
	idScript  ObjectID = 1 << 62
	idPackage ObjectID = 2 << 62
	idKind    ObjectID = 3 << 62
)

// IsScript reports whether the id is of a native object.
func (id ObjectID) IsScript() bool { return id.kind() == idScript }

func (id ObjectID) kind() ObjectID { return id & idKind }

// An Object is the target of a reference. The zero Object is null.
type Object struct {
	// Name is the object's own name, or for a package such as "/Script/Engine"
	// the whole of that.
	Name string
	// Outer is nil for a package. For an unresolved object it is its package,
	// if that much is known.
	Outer *Object
	// Unresolved marks an object of which only Hash is known. That is normal
	// when its package or the global container is absent.
	Unresolved bool
	Hash       uint64
}

// IsNull reports whether the reference is to nothing.
func (o Object) IsNull() bool { return o == Object{} }

// Package returns the name of the object's package, or "" if that is unknown.
func (o Object) Package() string {
	for o.Outer != nil {
		o = *o.Outer
	}
	return o.Name
}

// IsScript reports whether the object is native code.
func (o Object) IsScript() bool { return strings.HasPrefix(o.Package(), scriptPrefix) }

const scriptPrefix = "/Script/"

// Path returns "Package.Object:Sub.Deeper", "" for null, and for an unresolved
// object its hash as 0x and 16 hex digits.
func (o Object) Path() string {
	if o.Unresolved {
		return fmt.Sprintf("0x%016X", o.Hash)
	}
	var buf [192]byte
	return string(o.appendPath(buf[:0]))
}

func (o *Object) appendPath(path []byte) []byte {
	switch o.Depth() {
	case 0:
	case 2:
		path = append(o.Outer.appendPath(path), ':')
	default:
		path = append(o.Outer.appendPath(path), '.')
	}
	return append(path, o.Name...)
}

// Depth counts the object's outers: 0 for a package, 1 for an asset.
func (o Object) Depth() int {
	depth := 0
	for outer := o.Outer; outer != nil; outer = outer.Outer {
		depth++
	}
	return depth
}
