// Package iostore reads IoStore containers: a .utoc and its .ucas files.
package iostore

import (
	"encoding/binary"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/internal/diskfile"
)

// An Archive is one container, whose files are its chunks in table order. It
// holds three tables as they are stored, 34 bytes for a chunk of one block, and
// leaves names and hashes on disk.
type Archive struct {
	format.Secret
	header  header
	summary format.Summary
	reader  *block.Reader
	toc     *diskfile.File

	ids, ranges, blocks, ivs []byte
	methods                  []*block.Method
	partitions               []partition
	index                    format.Index
	hashes                   hashes
	keySamples               []int
	complete                 bool // no block needs a look to know that it is on disk
	ue4Types                 bool
}

// Open is a format.Opener.
func Open(toc *diskfile.File, reader *block.Reader) (format.Archive, error) {
	a := &Archive{reader: reader, toc: toc, summary: format.Summary{Format: "iostore"}}
	if err := a.readHeader(); err != nil {
		return a, err
	}
	if err := a.readTables(); err != nil {
		return a, err
	}
	a.ue4Types = a.usesUE4Types()
	a.openPartitions()
	return a, a.sumSizes()
}

func (a *Archive) readHeader() error {
	if err := block.CheckNotPointer(a.toc); err != nil {
		return err
	}
	data, err := format.ReadTable(a.toc, 0, min(a.toc.Size(), headerSize))
	if err != nil {
		return err
	}
	a.header, err = parseHeader(data)
	h, s := &a.header, &a.summary
	s.Version = h.version
	if err != nil {
		return err
	}
	s.Chunks, s.KeyGUID = int(h.chunks), h.keyGUID
	s.Encrypted, s.Signed, s.Indexed = h.encrypted(), h.flags&flagSigned != 0, h.indexSize > 0
	return nil
}

func (a *Archive) readTables() error {
	h := &a.header
	indexOffset, err := a.findIndex()
	if err != nil {
		return err
	}
	a.index = format.Index{File: a.toc, Offset: indexOffset, Size: h.indexSize}
	a.hashes.table = format.Index{File: a.toc, Offset: indexOffset + h.indexSize, Size: h.chunks * h.metaSize()}
	if end := a.hashes.table.Offset + a.hashes.table.Size; end > a.toc.Size() {
		return fault.Damaged("cut short: it has %d bytes, and its header describes %d", a.toc.Size(), end)
	}

	chunkTables, err := format.ReadTable(a.toc, headerSize, h.chunkTablesSize())
	if err != nil {
		return err
	}
	a.ids, a.ranges = chunkTables[:h.chunks*idSize], chunkTables[h.chunks*idSize:]

	blockTables, err := format.ReadTable(a.toc, h.blockTablesOffset(), h.blockTablesSize())
	if err != nil {
		return err
	}
	c := format.NewCursor(blockTables)
	a.blocks = c.Items(h.blocks, blockEntrySize)
	a.ivs = c.Items(h.ivs, block.IVSize)
	for range h.methods {
		name := format.PaddedName(c.Items(h.methodNameSize, 1))
		a.methods = append(a.methods, a.reader.Method(name))
		if name != "" {
			a.summary.Methods = append(a.summary.Methods, name)
		}
	}
	return nil
}

// findIndex steps over the signatures, which only the publisher's key can check.
func (a *Archive) findIndex() (int64, error) {
	h := &a.header
	offset := h.blockTablesOffset() + h.blockTablesSize()
	if h.flags&flagSigned == 0 {
		return offset, nil
	}
	var length [4]byte
	err := block.ReadFull(a.toc, length[:], offset)
	return offset + 4 + 2*int64(binary.LittleEndian.Uint32(length[:])) + hashSize*h.blocks, err
}

func (a *Archive) sumSizes() error {
	var readable, onDisk int64
	for file := range a.Len() {
		start, size := a.chunkRange(file)
		a.summary.Size += min(size, fault.MaxFileSize)
		if a.checkRange(start, size) == nil {
			readable += size
		}
	}
	for _, file := range a.Files() {
		onDisk += file.Size()
	}
	return fault.CheckContent(readable, onDisk)
}

// Summary implements format.Archive.
func (a *Archive) Summary() format.Summary { return a.summary }

// Len implements format.Archive.
func (a *Archive) Len() int { return len(a.ids) / idSize }

// Size implements format.Archive.
func (a *Archive) Size(file int) int64 {
	_, size := a.chunkRange(file)
	return size
}

// chunkRange unpacks two big-endian numbers of 40 bits.
func (a *Archive) chunkRange(file int) (start, size int64) {
	r := a.ranges[file*rangeSize:][:rangeSize]
	return int64(binary.BigEndian.Uint64(r) >> 24), int64(binary.BigEndian.Uint64(r[2:]) & (1<<40 - 1))
}

func (a *Archive) checkRange(start, size int64) error {
	switch {
	case size > fault.MaxFileSize:
		return fault.Exceeds("the size of a file", size, fault.MaxFileSize)
	case size > 0 && start+size > a.header.blocks*a.header.blockSize:
		return fault.Damaged("a chunk lies past the last block")
	}
	return nil
}

// Extent implements format.Archive.
func (a *Archive) Extent(file int) (block.Extent, error) {
	start, size := a.chunkRange(file)
	x := block.Extent{Layout: a, File: file, Start: start, Size: size, BlockSize: a.header.blockSize, Compressed: len(a.methods) > 0}
	return x, a.checkRange(start, size)
}

// CheckHeader implements format.Archive. Chunks have no headers.
func (a *Archive) CheckHeader(int) error { return nil }

// IdentifyMethods implements format.Archive. A TOC names its methods.
func (a *Archive) IdentifyMethods() {}

// A blockEntry is one record of the block table.
type blockEntry struct {
	offset       int64 // across all partitions
	stored, size int
	method       int
}

func (a *Archive) blockEntry(number int64) blockEntry {
	e := a.blocks[number*blockEntrySize:][:blockEntrySize]
	low, high := binary.LittleEndian.Uint64(e), binary.LittleEndian.Uint32(e[8:])
	return blockEntry{offset: int64(low & (1<<40 - 1)), stored: int(low >> 40), size: int(high & (1<<24 - 1)), method: int(high >> 24)}
}

// Block implements block.Layout.
func (a *Archive) Block(_ int, number int64) (block.Block, error) {
	if a.Locked != nil {
		return block.Block{}, a.Locked
	}
	e := a.blockEntry(number)
	b := block.Block{Stored: e.stored, Size: e.size, Cipher: a.cipher(a.Key, number)}
	switch {
	case int64(e.size) > a.header.blockSize, e.method == 0 && e.stored < e.size:
		return b, fault.Damaged("block %d has impossible sizes", number)
	case e.method > len(a.methods):
		return b, fault.Damaged("block %d uses compression method %d of %d", number, e.method, len(a.methods))
	case e.method > 0:
		b.Method = a.methods[e.method-1]
	}
	part, within := a.locate(e.offset)
	b.Offset = within
	if part >= int64(len(a.partitions)) {
		return b, fault.Damaged("block %d lies in partition %d", number, part)
	}
	b.File = a.partitions[part].file
	return b, a.partitions[part].err
}

// cipher returns the cipher of the block that has the given IV.
func (a *Archive) cipher(key *block.Key, iv int64) block.Cipher {
	if key == nil || !a.header.counterMode() {
		return block.Cipher{Key: key}
	}
	return block.Cipher{Key: key, IV: (*[block.IVSize]byte)(a.ivs[iv*block.IVSize:])}
}

// DiskOrder implements format.Archive.
func (a *Archive) DiskOrder(file int) uint64 {
	start, size := a.chunkRange(file)
	if size == 0 || a.checkRange(start, size) != nil {
		return 0
	}
	return uint64(a.blockEntry(start / a.header.blockSize).offset)
}
