package pak

import (
	"crypto/sha1"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/format"
)

const (
	blockRecordSize = 16

	flagEncrypted = 0x01
	flagDeleted   = 0x02
)

// A record is an entry as any version stores it. It refers to the index's bytes.
type record struct {
	offset, stored, size int64 // offset is that of the header
	method, blockSize    uint32
	flags                uint8
	iv                   []byte
	// hashAt is where the index has the stored hash, or 0 if only the header does.
	hashAt int

	// The blocks are given as pairs of 64-bit bounds, or as 32-bit lengths, or,
	// for one that is all the stored bytes, by their count alone.
	blocks          int64
	bounds, lengths []byte
}

// A recordLayout says how a game's full records differ from the engine's.
type recordLayout struct {
	narrowMethod bool // the method has one byte
	extra        int  // bytes at the end
}

// chooseRecordLayout finds the layout in which count records, each after a path
// if named, lie within the pak and end their index but for trailer bytes. The
// standard one is tried first, and stays if none fits.
func (f *footer) chooseRecordLayout(start format.Cursor, count int, named bool, trailer int) {
	padding := 0
	if f.indexEncrypted {
		padding = 15
	}
	// A wrong layout fails within a few records, unless the index is hostile.
	budget := 4*count + 1024
	fits := func() bool {
		c := start
		for range count {
			if named {
				c.StoredString()
			}
			r := f.readRecord(&c)
			budget--
			if c.Err() != nil || budget < 0 || !r.isPlausible(f.start) {
				return false
			}
		}
		return c.Len() >= trailer && c.Len() <= trailer+padding
	}
	for extra := range maxHeaderExtra + 1 {
		for _, narrow := range []bool{f.narrowMethod, !f.narrowMethod} {
			f.records = recordLayout{narrow, extra}
			if fits() {
				return
			}
		}
	}
	f.records = recordLayout{narrowMethod: f.narrowMethod}
}

func (r *record) isPlausible(end int64) bool {
	if r.flags&flagDeleted != 0 {
		return r.flags <= flagDeleted|flagEncrypted
	}
	data := section{offset: r.offset, size: r.stored}
	return data.endsBy(end) && r.size >= 0 && (r.method != 0 || block.Up16(r.stored) == block.Up16(r.size))
}

// readFixed reads the fields that come before the hash.
func (f *footer) readFixed(c *format.Cursor, narrowMethod bool) (r record) {
	r.offset, r.stored, r.size = c.I64(), c.I64(), c.I64()
	if narrowMethod {
		r.method = uint32(c.U8())
	} else {
		r.method = c.U32()
	}
	if f.version < versionNoTimestamp {
		c.U64()
	}
	return r
}

// readRecord reads the full form.
func (f *footer) readRecord(c *format.Cursor) record {
	r := f.readFixed(c, f.records.narrowMethod)
	r.hashAt = c.Pos()
	c.Bytes(sha1.Size)
	if f.version < versionBlocks {
		r.blocks = 1
		return r
	}
	if r.method != 0 {
		r.bounds = c.Array(blockRecordSize)
		r.blocks = int64(len(r.bounds) / blockRecordSize)
	}
	r.flags, r.blockSize = c.U8(), c.U32()
	c.Skip(f.records.extra)
	if f.version < versionDelete {
		r.flags = min(r.flags, flagEncrypted) // still a boolean
	}
	return r
}

// readPacked reads the form of version 10 and later.
func (f *footer) readPacked(c *format.Cursor) (r record) {
	const blockSizeFollows, blockSizeUnit = 63, 2048
	bits := c.U32()
	number := func(narrowBit int) int64 {
		if bits>>narrowBit&1 != 0 {
			return int64(c.U32())
		}
		return int64(c.U64())
	}
	r.blocks, r.flags, r.method = int64(bits>>6&0xFFFF), uint8(bits>>22&1), bits>>23&63
	r.blockSize = bits & 63 * blockSizeUnit
	if bits&63 == blockSizeFollows {
		r.blockSize = c.U32()
	}
	r.offset, r.size = number(31), number(30)
	if r.flags == flagEncrypted && f.isCounter {
		r.iv = c.Bytes(block.IVSize)
	}
	r.stored = r.size
	if r.method != 0 {
		r.stored = number(29)
	}
	if r.blocks > 1 || r.blocks == 1 && r.flags == flagEncrypted {
		r.lengths = c.Items(r.blocks, 4)
	}
	return r
}
