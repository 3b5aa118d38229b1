package pak

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"encoding/binary"
	"slices"
)

const (
	// sectionSize is the length of an index's offset, size and hash.
	sectionSize = 16 + sha1.Size
	// maxFooterGap bounds the bytes that a game may put after the version.
	maxFooterGap = 64
	// maxVariants bounds the readings of a footer that are tried, each at the cost
	// of hashing an index.
	maxVariants = 4
)

// searchFooters returns the ways to read a footer that has a game's own bytes in
// it, a magic of its own, or more in the high half of its version. The likeliest,
// whose index ends nearest to it, comes first. None is proven yet.
func searchFooters(tail []byte, pakSize int64) []footer {
	const magicAndVersion = len(magic) + 4
	var found []footer
	for sectionAt := magicAndVersion; sectionAt+sectionSize <= len(tail); sectionAt++ {
		nearest := sectionAt - magicAndVersion
		from := max(nearest-maxFooterGap, 0)
		magicAt := nearest
		if i := bytes.LastIndex(tail[from:nearest+len(magic)], []byte(magic)); i >= 0 {
			magicAt = from + i
		}
		if f, ok := readVariant(tail, magicAt, sectionAt, pakSize); ok {
			found = append(found, f)
		}
	}
	distance := func(f footer) int64 { return f.start - f.index.offset - f.index.size }
	slices.SortStableFunc(found, func(a, b footer) int { return cmp.Compare(distance(a), distance(b)) })
	return found[:min(len(found), maxVariants)]
}

func readVariant(tail []byte, magicAt, sectionAt int, pakSize int64) (f footer, plausible bool) {
	f = footer{version: int(binary.LittleEndian.Uint16(tail[magicAt+len(magic):])), isVariant: true}
	s, fits := variantShape(f.version, len(tail)-sectionAt)
	// With another magic, only the standard length tells a footer from an index's own fields.
	if !bytes.HasPrefix(tail[magicAt:], []byte(magic)) && len(tail)-magicAt != s.length {
		return f, false
	}
	if !fits || f.read(tail[:magicAt], tail[sectionAt:], s, pakSize-int64(len(tail)-magicAt)) != nil {
		return f, false
	}
	const cipherBlock = 16
	f.indexEncrypted = f.indexEncrypted && f.index.size%cipherBlock == 0
	return f, f.index.size > 0 && f.index.hash != [sha1.Size]byte{}
}

// variantShape returns the standard shape that is nearest to a footer with so
// many bytes from the index's offset on. A footer may lack whole method names;
// one that lacks anything else is cut short.
func variantShape(version, length int) (nearest shape, fits bool) {
	length += len(magic) + 4
	for _, s := range shapes {
		if !slices.Contains(s.versions, version) {
			continue
		}
		if length >= s.length {
			return s, true
		}
		nearest = s
	}
	lacking := nearest.length - length
	nearest.methodNames -= lacking / methodNameSize
	return nearest, lacking > 0 && lacking%methodNameSize == 0 && nearest.methodNames >= 0
}
