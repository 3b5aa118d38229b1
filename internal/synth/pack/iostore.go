package pack

import (
	"cmp"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/blake3"
)

// IoStore describes a container to write. The zero value gives a plain, indexed
// one as UE5.5 writes it.
type IoStore struct {
	// Version is the TOC's, 8 if zero. Up to 3, chunk types and hashes are UE4's.
	Version int
	// MountPoint is "../../../" if empty, unless NoMountPoint is set.
	MountPoint   string
	NoMountPoint bool
	// Method is Zlib, Gzip, LZ4, Zstd, Oodle, any other name, or empty for none.
	Method    string
	BlockSize int // 64 KiB if zero

	Key     []byte // 32 bytes, or nil
	KeyGUID string // 32 hex digits
	CTR     bool   // needs version 10

	PartitionSize int64 // 0 for one data file
	Signed        bool  // the signatures are filler
	PerfectHash   bool  // so are these tables
	NoIndex       bool  // implied by version 1
	NoHashes      bool
	OtherHash     bool  // BLAKE3 for SHA-1 or the reverse, as mod tools write
	Flags         uint8 // set in the header besides the true ones
}

func (s IoStore) isUE4() bool { return s.Version > 0 && s.Version <= 3 }

// Write writes the .utoc at path and the .ucas files beside it.
func (s IoStore) Write(path string, files ...File) error {
	return s.WriteSeq(path, slices.Values(files))
}

// WriteSeq is Write for more files than fit in memory. It keeps no file's data.
func (s IoStore) WriteSeq(path string, files iter.Seq[File]) error {
	w, err := s.newWriter(path)
	if err != nil {
		return err
	}
	for f := range files {
		if err = w.add(&f); err != nil {
			break
		}
	}
	if err = cmp.Or(err, w.data.close()); err != nil {
		return err
	}
	toc := create(path)
	toc.write(w.toc())
	return toc.close()
}

type ioStoreWriter struct {
	IoStore
	path      string
	guid      []byte
	encoder   *encoder
	sealer    sealer
	hash      hash.Hash
	data      *output
	partition int64
	directory *directory

	chunkCount, blockCount          int
	ids, ranges, blocks, ivs, metas record
}

func (s IoStore) newWriter(path string) (w *ioStoreWriter, err error) {
	s.Version = cmp.Or(s.Version, 8)
	s.NoIndex = s.NoIndex || s.Version == 1
	if !s.NoMountPoint {
		s.MountPoint = cmp.Or(s.MountPoint, defaultMountPoint)
	}
	if s.CTR && s.Version < 10 || s.PartitionSize > 0 && s.Version < 3 {
		return nil, fmt.Errorf("TOC version %d lacks a feature that was asked for", s.Version)
	}
	w = &ioStoreWriter{IoStore: s, path: path, encoder: newEncoder(s.Method, s.BlockSize), directory: newDirectory(), hash: blake3.New()}
	if s.isUE4() != s.OtherHash {
		w.hash = sha1.New()
	}
	if w.guid, err = encodeGUID(s.KeyGUID); err != nil {
		return nil, err
	}
	if w.sealer, err = newSealer(s.Key, s.CTR); err != nil {
		return nil, err
	}
	w.data = create(w.dataPath())
	return w, nil
}

func (w *ioStoreWriter) dataPath() string {
	stem := strings.TrimSuffix(w.path, filepath.Ext(w.path))
	if w.partition > 0 {
		return fmt.Sprintf("%s_s%d.ucas", stem, w.partition)
	}
	return stem + ".ucas"
}

func (w *ioStoreWriter) add(f *File) error {
	if f.Deleted {
		return errors.New("IoStore has no delete records")
	}
	if err := f.check(w.encoder.blockSize); err != nil {
		return err
	}
	w.addID(f)
	for _, number := range []int64{int64(w.blockCount) * int64(w.encoder.blockSize), f.size()} {
		w.ranges = binary.BigEndian.AppendUint32(append(w.ranges, byte(number>>32)), uint32(number))
	}
	hashed := !w.NoHashes && f.Zeros == 0
	w.hash.Reset()
	w.data.skip(f.Gap)
	for p := range w.encoder.pieces(f) {
		if hashed {
			w.hash.Write(p.content)
		}
		w.addBlock(p)
	}
	w.addMeta(hashed)
	if f.Path != "" && !w.NoIndex {
		w.directory.add(f.Path, w.chunkCount)
	}
	w.chunkCount++
	return w.data.err
}

func (w *ioStoreWriter) addID(f *File) {
	chunk := f.Chunk
	if chunk == (ChunkID{}) {
		chunk = w.chunkOf(strings.TrimSuffix(w.MountPoint, "/") + "/" + f.Path)
	}
	w.ids.u64(int64(chunk.ID))
	w.ids = append(binary.BigEndian.AppendUint16(w.ids, chunk.Index), chunk.Group, chunk.Type)
}

func (w *ioStoreWriter) addBlock(p piece) {
	iv := w.sealer.nextIV()
	w.ivs.bytes(iv)
	sealed := w.sealer.seal(p.stored, iv, 0)
	if w.PartitionSize > 0 && w.data.position()+int64(len(sealed)) > w.PartitionSize {
		w.nextPartition()
	}
	method := min(len(w.Method), 1)
	w.blocks.u64((w.partition*w.PartitionSize + w.data.position()) | int64(len(p.stored))<<40)
	w.blocks.u32(len(p.content) | method<<24)
	w.blockCount++
	if p.zeros && method == 0 && w.Key == nil {
		w.data.skip(int64(len(sealed)))
	} else {
		w.data.write(sealed)
	}
}

func (w *ioStoreWriter) nextPartition() {
	err := w.data.close()
	w.partition++
	w.data = create(w.dataPath())
	w.data.err = cmp.Or(err, w.data.err)
}

func (w *ioStoreWriter) addMeta(hashed bool) {
	var sum [32]byte
	if hashed {
		w.hash.Sum(sum[:0])
	}
	w.metas.bytes(sum[:20])
	if w.Version < 8 {
		w.metas.zeros(12)
	}
	w.metas.u8(min(len(w.Method), 1))
	if w.Version >= 8 {
		w.metas.zeros(3)
	}
}
