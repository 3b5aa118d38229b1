package pack

import (
	"bytes"
	"path/filepath"
)

const (
	methodNameSize = 32
	signatureSize  = 512
)

func (w *ioStoreWriter) toc() record {
	var index []byte
	if !w.NoIndex {
		iv := w.sealer.nextIV()
		w.ivs.bytes(iv)
		index = w.sealer.seal(w.directory.encode(w.MountPoint), iv, 0)
	}
	var buckets, overflow int
	if w.PerfectHash && w.Version >= 4 {
		buckets = (w.chunkCount + 1) / 2
		if w.Version >= 5 {
			overflow = min(w.chunkCount, 3)
		}
	}
	r := w.header(len(index), buckets, overflow)
	r.bytes(w.ids)
	r.bytes(w.ranges)
	r.zeros(4 * (buckets + overflow))
	r.bytes(w.blocks)
	r.bytes(w.ivs)
	if w.Method != "" {
		r.padded(w.Method, methodNameSize)
	}
	if w.Signed {
		r.u32(signatureSize)
		r.bytes(bytes.Repeat([]byte{0x5A}, 2*signatureSize+20*w.blockCount))
	}
	r.bytes(index)
	r.bytes(w.metas)
	if w.Version == 6 && w.Flags&0x10 != 0 {
		r.zeros(20 * (w.chunkCount + w.blockCount)) // the hashes of an on-demand container
	}
	return r
}

func (w *ioStoreWriter) header(indexSize, buckets, overflow int) (r record) {
	const headerSize, blockEntrySize = 144, 12
	partitions, partitionSize := int(w.partition)+1, w.PartitionSize
	switch {
	case w.Version < 3:
		partitions = 0
	case partitionSize == 0:
		partitionSize = -1
	}
	id := int64(ContainerID(w.path))
	if filepath.Base(w.path) == "global.utoc" && !w.isUE4() {
		id = -1
	}
	r.padded("-==--==--==--==-", 16)
	for _, field := range []int{
		w.Version, headerSize, w.chunkCount, w.blockCount, blockEntrySize,
		min(len(w.Method), 1), methodNameSize, w.encoder.blockSize, indexSize, partitions,
	} {
		r.u32(field)
	}
	r.u64(id)
	r.bytes(w.guid)
	r.u8(w.flags())
	r.u8(cipherNumber(w.Version >= 10 && w.Key != nil, w.CTR))
	r.zeros(2)
	r.u32(buckets)
	r.u64(partitionSize)
	r.u32(overflow)
	r.u32(0) // source hashes
	r.u32(len(w.ivs) / ivSize)
	r.zeros(headerSize - len(r))
	return r
}

func (w *ioStoreWriter) flags() int {
	flags := int(w.Flags)
	for bit, set := range []bool{w.Method != "", w.Key != nil, w.Signed, !w.NoIndex} {
		flags |= bitOf(set) << bit
	}
	return flags
}

func cipherNumber(encrypted, counter bool) int { return bitOf(encrypted) + bitOf(encrypted && counter) }

func bitOf(set bool) int {
	if set {
		return 1
	}
	return 0
}
