package pack

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Pak describes a pak to write. The zero value gives a plain one as UE4.26 to 5.6
// write it.
type Pak struct {
	Version int  // 11 if zero
	UE422   bool // the first of the two layouts of version 8
	// MountPoint is "../../../" if empty, unless NoMountPoint is set.
	MountPoint   string
	NoMountPoint bool
	// Method is as in IoStore. Below version 8 it is Zlib, Gzip or Oodle.
	Method    string
	BlockSize int // 64 KiB if zero

	// Key encrypts the index and the data, unless they are to be plain.
	Key                   []byte
	KeyGUID               string
	PlainIndex, PlainData bool
	CTR                   bool // needs version 15

	Frozen      bool // needs version 9
	FullRecords bool // from version 10, in place of the packed form
	NoDirectory bool // from version 10; only the names of .ini files are kept
	Flat        bool // needs version 13
	NoIndexHash bool // so that an edited index is still parsed
	HashContent bool // and not the stored bytes, as some mod tools do
	Variant     Variant
}

// A Variant is a game's own changes to the format of a pak.
type Variant struct {
	Magic       uint32 // the engine's if zero
	VersionHigh int    // the upper half of the version's field
	// These bytes are added to the footer.
	AfterVersion, AfterHash, AfterNames string
	// These bytes are added to each data header.
	BeforeHeader, AfterHeader string
	NarrowMethod              bool // a data header's method has one byte
	// InIndex gives full records in the index AfterHeader and NarrowMethod too.
	InIndex bool
	// MethodBits stands for the method, below version 8.
	MethodBits int
}

// Write writes the pak at path.
func (p Pak) Write(path string, files ...File) error { return p.WriteSeq(path, slices.Values(files)) }

// WriteSeq is Write for more files than fit in memory. It keeps no file's data.
func (p Pak) WriteSeq(path string, files iter.Seq[File]) error {
	w, err := p.newWriter(path)
	if err != nil {
		return err
	}
	for f := range files {
		if err = w.add(&f); err != nil {
			break
		}
	}
	w.finish()
	return cmp.Or(err, w.out.close())
}

type pakWriter struct {
	Pak
	guid                    []byte
	method                  int
	encoder                 *encoder
	dataSealer, indexSealer sealer
	out                     *output
	entries                 []pakEntry
}

type pakEntry struct {
	path                 string
	offset, stored, size int64
	method, blockSize    int
	hash                 [sha1.Size]byte
	blocks               []bounds // from the header's first byte
	iv                   []byte
	encrypted, deleted   bool
}

type bounds struct{ start, end int64 }

func (p Pak) newWriter(path string) (w *pakWriter, err error) {
	p.Version = cmp.Or(p.Version, 11)
	if !p.NoMountPoint {
		p.MountPoint = cmp.Or(p.MountPoint, defaultMountPoint)
	}
	w = &pakWriter{Pak: p, method: min(len(p.Method), 1), encoder: newEncoder(p.Method, p.BlockSize)}
	if p.Version < 8 {
		w.method = map[string]int{"zlib": 1, "gzip": 2, "oodle": 4}[strings.ToLower(p.Method)]
		w.method = cmp.Or(p.Variant.MethodBits, w.method)
	}
	if p.Method != "" && w.method == 0 || p.CTR && p.Version < 15 || p.Frozen && p.Version != 9 || p.Flat && p.Version < 13 ||
		p.UE422 && p.Version != 8 || p.Key != nil && (p.Version < 3 || p.Version < 4 && !p.PlainIndex) {
		return nil, fmt.Errorf("pak version %d lacks a feature that was asked for", p.Version)
	}
	if w.guid, err = encodeGUID(p.KeyGUID); err != nil {
		return nil, err
	}
	sealer, err := newSealer(p.Key, p.CTR)
	if err != nil {
		return nil, err
	}
	if !p.PlainData {
		w.dataSealer = sealer
	}
	if !p.PlainIndex {
		w.indexSealer = sealer
		w.indexSealer.ivs = 1 << 40 // apart from those of the data
	}
	w.out = create(path)
	return w, nil
}

func (w *pakWriter) add(f *File) error {
	if f.Deleted {
		if w.Version < 6 {
			return fmt.Errorf("pak version %d has no delete records", w.Version)
		}
		w.entries = append(w.entries, pakEntry{path: f.Path, deleted: true})
		return nil
	}
	w.out.skip(f.Gap)
	e := pakEntry{path: f.Path, offset: w.out.position(), size: f.size(), encrypted: w.dataSealer.aes != nil, iv: w.dataSealer.nextIV()}
	if w.Version < 3 { // a file is one stream
		w.encoder.blockSize = max(int(e.size), 1)
	}
	if err := f.check(w.encoder.blockSize); err != nil {
		return err
	}
	if blockSize := int64(w.encoder.blockSize); w.method != 0 && e.size > 0 {
		e.method, e.blockSize = w.method, int(min(blockSize, e.size))
		e.blocks = make([]bounds, (e.size+blockSize-1)/blockSize)
	}
	w.out.write(w.header(&e))
	w.writeData(&e, f)
	w.out.patch(w.header(&e), e.offset)
	w.entries = append(w.entries, e)
	return w.out.err
}

func (w *pakWriter) writeData(e *pakEntry, f *File) {
	hash, start, number := sha1.New(), w.out.position(), 0
	for p := range w.encoder.pieces(f) {
		sealed := w.dataSealer.seal(p.stored, e.iv, w.out.position()-start)
		counted := sealed[:len(p.stored)] // only compressed files count their padding
		if e.method != 0 {
			at := w.out.position() - e.offset
			e.blocks[number], counted = bounds{at, at + int64(len(p.stored))}, sealed
			number++
		}
		e.stored += int64(len(counted))
		if w.HashContent {
			counted = p.content
		}
		if f.Zeros == 0 {
			hash.Write(counted)
		}
		if p.zeros && e.method == 0 && !e.encrypted {
			w.out.skip(int64(len(sealed)))
		} else {
			w.out.write(sealed)
		}
	}
	if f.Zeros == 0 {
		hash.Sum(e.hash[:0])
	}
}

// header encodes the record in front of a file's data.
func (w *pakWriter) header(e *pakEntry) record {
	return slices.Concat(record(w.Variant.BeforeHeader), w.encodeRecord(e, 0, w.Variant))
}

// fullRecord encodes an entry for the index.
func (w *pakWriter) fullRecord(e *pakEntry) record {
	if w.Variant.InIndex {
		return w.encodeRecord(e, e.offset, w.Variant)
	}
	return w.encodeRecord(e, e.offset, Variant{})
}

func (w *pakWriter) encodeRecord(e *pakEntry, offset int64, v Variant) (r record) {
	r.u64(offset)
	r.u64(e.stored)
	r.u64(e.size)
	if w.UE422 || v.NarrowMethod {
		r.u8(e.method)
	} else {
		r.u32(e.method)
	}
	if w.Version == 1 {
		r.u64(0) // timestamp
	}
	r.bytes(e.hash[:])
	if w.Version < 3 {
		return r
	}
	if e.method != 0 {
		r.u32(len(e.blocks))
		r.bytes(w.blockBounds(e))
	}
	r.u8(e.flags())
	r.u32(e.blockSize)
	r.bytes([]byte(v.AfterHeader))
	return r
}

func (w *pakWriter) blockBounds(e *pakEntry) (r record) {
	var base int64
	if w.Version < 5 {
		base = e.offset
	}
	for _, b := range e.blocks {
		r.u64(base + b.start)
		r.u64(base + b.end)
	}
	return r
}

func (e *pakEntry) flags() int { return bitOf(e.encrypted) | bitOf(e.deleted)<<1 }
