package iostore

import (
	"bytes"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
)

const (
	magic      = "-==--==--==--==-"
	headerSize = 144

	idSize         = 12
	rangeSize      = 10
	blockEntrySize = 12
	hashSize       = 20
)

// The first TOC version with each feature.
const (
	versionIndex      = 2
	versionPartitions = 3
	versionBuckets    = 4
	versionOverflow   = 5
	versionShortMeta  = 8
	versionCipher     = 10
	versionNewest     = 10
)

const (
	flagEncrypted = 0x02
	flagSigned    = 0x04
	flagOnDemand  = 0x10

	cipherNone = 0
	cipherCTR  = 2
)

// header holds counts as int64, so that no sum of section sizes can overflow.
type header struct {
	version                   int
	chunks, blocks            int64
	methods, methodNameSize   int64
	blockSize, indexSize      int64
	partitions, partitionSize int64
	buckets, overflow, ivs    int64
	containerID               uint64
	keyGUID                   string
	flags, cipher             uint8
}

func parseHeader(data []byte) (h header, err error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return h, fault.Damaged("it does not start as an IoStore table of contents does")
	}
	c := format.NewCursor(data[len(magic):])
	h.version = int(c.U32() & 0xFF)
	// Games keep private data in the fields that their version does not have.
	since := func(version int, value uint64) int64 {
		if h.version < version {
			return 0
		}
		return int64(value)
	}
	declaredSize := c.U32()
	h.chunks = int64(c.U32())
	h.blocks = int64(c.U32())
	declaredBlockEntry := c.U32()
	h.methods = int64(c.U32())
	h.methodNameSize = int64(c.U32())
	h.blockSize = int64(c.U32())
	h.indexSize = since(versionIndex, uint64(c.U32()))
	h.partitions = since(versionPartitions, uint64(c.U32()))
	h.containerID = c.U64()
	h.keyGUID = c.GUID()
	h.flags = c.U8()
	h.cipher = uint8(since(versionCipher, uint64(c.U8())))
	c.Bytes(2)
	h.buckets = since(versionBuckets, uint64(c.U32()))
	h.partitionSize = max(since(versionPartitions, c.U64()), 0) // all ones: not split
	h.overflow = since(versionOverflow, uint64(c.U32()))
	c.U32() // source hashes, which lie after everything that is read
	h.ivs = since(versionCipher, uint64(c.U32()))

	switch {
	case len(data) < headerSize:
		err = fault.Damaged("cut short inside its header")
	case h.version < 1 || h.version > versionNewest:
		err = fault.Unsupported("TOC version %d", h.version)
	case declaredSize != headerSize || declaredBlockEntry != blockEntrySize:
		err = fault.Damaged("its header has %d bytes and each block entry %d, not %d and %d", declaredSize, declaredBlockEntry, headerSize, blockEntrySize)
	case h.cipher > cipherCTR:
		err = fault.Unsupported("cipher %d", h.cipher)
	default:
		err = h.checkLimits()
	}
	return h, err
}

func (h *header) checkLimits() error {
	const maxMethodName = 256
	switch {
	case h.chunks > fault.MaxFiles:
		return fault.Exceeds("the number of chunks", h.chunks, fault.MaxFiles)
	case h.methods > fault.MaxMethods:
		return fault.Exceeds("the number of compression methods", h.methods, fault.MaxMethods)
	case h.methods > 0 && h.methodNameSize > maxMethodName:
		return fault.Exceeds("the length of a method's name", h.methodNameSize, maxMethodName)
	case h.partitions > fault.MaxPartitions:
		return fault.Exceeds("the number of partitions", h.partitions, fault.MaxPartitions)
	case h.blockSize > fault.MaxBlockSize:
		return fault.Exceeds("the block size", h.blockSize, fault.MaxBlockSize)
	case h.blockSize == 0 && h.blocks > 0:
		return fault.Damaged("its block size is 0")
	case h.counterMode() && h.ivs < h.blocks+min(h.indexSize, 1):
		return fault.Damaged("it has %d IVs for %d blocks and its index", h.ivs, h.blocks)
	}
	return nil
}

func (h *header) encrypted() bool   { return h.flags&flagEncrypted != 0 || h.cipher != cipherNone }
func (h *header) counterMode() bool { return h.cipher == cipherCTR }

func (h *header) metaSize() int64 {
	if h.version >= versionShortMeta {
		return 24
	}
	return 33
}

// The tables come in two runs, with the perfect hash between them. A mount has
// no use for that, as it finds chunks by path.
func (h *header) chunkTablesSize() int64 { return h.chunks * (idSize + rangeSize) }

func (h *header) blockTablesOffset() int64 {
	return headerSize + h.chunkTablesSize() + 4*(h.buckets+h.overflow)
}

func (h *header) blockTablesSize() int64 {
	return h.blocks*blockEntrySize + h.ivs*block.IVSize + h.methods*h.methodNameSize
}
