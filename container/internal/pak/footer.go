package pak

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"slices"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
)

const (
	magic          = "\xE1\x12\x6F\x5A"
	methodNameSize = 32
	guidSize       = 16
	// footerSearch is how much of a pak's end is read, which leaves room for
	// the longer footers of some games and of versions to come.
	footerSearch = 1024
	cipherCTR    = 2
)

// The first version with each feature.
const (
	versionNoTimestamp    = 2
	versionBlocks         = 3
	versionIndexCipher    = 4
	versionRelativeBlocks = 5
	versionDelete         = 6
	versionKeyGUID        = 7
	versionMethodNames    = 8
	versionFrozen         = 9 // and the last
	versionSplitIndex     = 10
	versionFlatDirectory  = 13
	versionChunkNumber    = 14
	versionCipher         = 15
)

// A shape is one way to lay a footer out.
type shape struct {
	length       int // from the magic to the end of the pak
	methodNames  int
	versions     []int
	narrowMethod bool // UE4.22 alone numbers an entry's method with one byte
}

var shapes = []shape{
	{204, 5, []int{8, 10, 11, 12, 13}, false},
	{205, 5, []int{9}, false},
	{172, 4, []int{8}, true},
	{208, 5, []int{14}, false},
	{245, 5, []int{15}, false},
	{44, 0, []int{1, 2, 3, 4, 5, 6, 7}, false},
}

// The indexes, in the order of their IVs.
const (
	primaryIndex = iota
	pathHashIndex
	directoryIndex
	indexCount
)

// A section is where an index lies, and its hash once decrypted.
type section struct {
	offset, size int64
	hash         [sha1.Size]byte
}

func readSection(c *format.Cursor) (s section) {
	s.offset, s.size = int64(c.U64()), int64(c.U64())
	copy(s.hash[:], c.Bytes(sha1.Size))
	return s
}

func (s *section) endsBy(end int64) bool {
	return s.offset >= 0 && s.size >= 0 && s.size <= end && s.offset <= end-s.size
}

type footer struct {
	start                   int64 // in the pak
	version                 int
	index                   section
	keyGUID                 string
	methods                 []string
	indexEncrypted, frozen  bool
	narrowMethod, isCounter bool
	// isVariant marks a footer that was searched for, and that only the hash of the index can prove.
	isVariant bool
	// records is the layout of the full records in the index.
	records recordLayout
	ivs     [indexCount][block.IVSize]byte
}

// parseFooter reads the end of a pak of the given size, in the standard shapes.
func parseFooter(tail []byte, pakSize int64) (footer, error) {
	versionAt := func(at int) int { return int(int32(binary.LittleEndian.Uint32(tail[at+len(magic):]))) }
	for _, s := range shapes {
		at := len(tail) - s.length
		if at >= 0 && bytes.HasPrefix(tail[at:], []byte(magic)) && slices.Contains(s.versions, versionAt(at)) {
			f := footer{version: versionAt(at)}
			err := f.read(tail[:at], tail[at+len(magic)+4:], s, pakSize-int64(s.length))
			return f, err
		}
	}
	at := bytes.LastIndex(tail, []byte(magic))
	if at < 0 || len(tail)-at < len(magic)+4 {
		return footer{}, fault.New(fault.ErrUnknownFormat,
			"not a standard Unreal pak, as it has no footer; it is cut short, another program's file, or a game's private variant")
	}
	f := footer{version: versionAt(at)}
	if f.version < 1 || f.version > versionCipher {
		return f, fault.Unsupported("pak version %d", f.version)
	}
	return f, fault.New(fault.ErrUnsupported,
		"its footer has the wrong length for pak version %d; it is cut short or a game's private variant, so verify the game's files", f.version)
}

// read takes the fields before the magic, which lies at magicAt in the pak, and
// those from the index's offset on.
func (f *footer) read(before, after []byte, s shape, magicAt int64) error {
	f.narrowMethod = s.narrowMethod
	f.records.narrowMethod = s.narrowMethod
	guid, leading := make([]byte, guidSize), 0
	if f.version >= versionIndexCipher {
		leading = 1
	}
	if f.version >= versionKeyGUID {
		leading += guidSize
	}
	if len(before) < leading {
		return fault.Damaged("cut short inside its footer")
	}
	if f.version >= versionKeyGUID {
		guid = before[len(before)-leading:]
	}
	f.indexEncrypted = leading > 0 && before[len(before)-1] != 0
	c := format.NewCursor(guid)
	f.keyGUID = c.GUID()

	c = format.NewCursor(after)
	f.index = readSection(&c)
	f.frozen = f.version == versionFrozen && c.U8() != 0
	for range s.methodNames {
		f.methods = append(f.methods, format.PaddedName(c.Bytes(methodNameSize)))
	}
	if f.version >= versionChunkNumber {
		c.U32()
	}
	if f.version >= versionCipher {
		cipher := c.U8()
		if cipher > cipherCTR {
			return fault.Unsupported("cipher %d", cipher)
		}
		f.isCounter = cipher == cipherCTR
		for i := range f.ivs {
			copy(f.ivs[i][:], c.Bytes(block.IVSize))
		}
	}
	f.start = magicAt - int64(leading)
	if !f.index.endsBy(f.start) {
		return fault.Damaged("its footer puts the index outside the file")
	}
	return nil
}

// headerSize is the standard length of the record in front of a file's data.
func (f *footer) headerSize(compressed bool, blocks int64) int64 {
	switch {
	case f.version < versionNoTimestamp:
		return 56
	case f.version < versionBlocks:
		return 48
	}
	size := int64(53)
	if f.narrowMethod {
		size -= 3
	}
	if compressed {
		size += 4 + blockRecordSize*blocks
	}
	return size
}
