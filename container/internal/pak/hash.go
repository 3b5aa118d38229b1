package pak

import (
	"crypto/sha1"
	"encoding/binary"
	"hash"
	"io"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/tree"
)

// storedHash returns the SHA-1 of a file's bytes as they lie on disk, or zeros.
func (a *Archive) storedHash(e *entry) (digest tree.Digest, err error) {
	if a.footer.version >= versionSplitIndex {
		return a.readHeader(e)
	}
	err = a.names.ReadRecord(a.reader, digest[:], int64(e.extra))
	return digest, err
}

// hashRange returns the SHA-1 of bytes as they lie in the pak.
func (a *Archive) hashRange(off, size int64) (tree.Digest, error) {
	hash := sha1.New()
	err := block.Copy(hash, a.file, off, size)
	return tree.Digest(hash.Sum(nil)), err
}

func (e *entry) isVerbatim() bool { return e.method == 0 && !e.is(isEncrypted) }

// Digest implements format.Archive.
func (a *Archive) Digest(file int) (tree.Digest, bool) {
	e := &a.entries[file]
	digest, err := a.storedHash(e)
	switch {
	case err != nil, digest == tree.Digest{}, !a.isOnDisk(e):
		return digest, false
	case e.isVerbatim():
		return digest, true
	case e.is(isEncrypted) && (a.Locked != nil || a.Unproven):
		return digest, false
	}
	// The same stored bytes are other content when they are unpacked another way.
	packing := [...]uint64{uint64(e.size)<<1 | uint64(e.state&isEncrypted), uint64(e.blockSize) << 32}
	if e.method != 0 {
		packing[1] |= uint64(a.methods[e.method-1].id)
	}
	for i, word := range packing {
		binary.LittleEndian.PutUint64(digest[8*i:], binary.LittleEndian.Uint64(digest[8*i:])^word)
	}
	return digest, true
}

// Stream implements format.Archive.
func (a *Archive) Stream(file int, w io.Writer) (checked bool, err error) {
	e := &a.entries[file]
	x, err := a.Extent(file)
	if err != nil || x.Size == 0 {
		return err == nil, err
	}
	want, err := a.storedHash(e)
	if err == nil && a.footer.version < versionSplitIndex { // later ones have just read the header
		err = a.CheckHeader(file)
	}
	if err != nil {
		return false, err
	}
	if want == (tree.Digest{}) {
		return false, a.reader.Stream(x, w)
	}
	h := &hasher{hash: sha1.New(), next: w}
	if !e.isVerbatim() {
		h.file, h.size = a.file, x.Size
		h.start, h.stored = a.dataOffset(e), e.stored
	}
	err = a.reader.Stream(x, h)
	if err == nil && h.sum() != want && !e.isVerbatim() {
		// Some mod tools hash the content instead.
		h = &hasher{hash: sha1.New(), next: io.Discard}
		err = a.reader.Stream(x, h)
	}
	switch {
	case err != nil:
		return false, err
	case h.sum() != want:
		return true, format.ErrHashMismatch
	}
	// A hash of encrypted bytes says nothing of the key.
	return !e.is(isEncrypted) || !a.Unproven, nil
}

// A hasher hashes what passes through it or, given a file, as large a share of
// the stored bytes, while the system still has those in its cache.
type hasher struct {
	hash hash.Hash
	next io.Writer

	file                  *diskfile.File
	start, stored, hashed int64
	size, written         int64
}

func (h *hasher) Write(p []byte) (int, error) {
	if h.file == nil {
		h.hash.Write(p)
		return h.next.Write(p)
	}
	h.written += int64(len(p))
	end := h.stored
	if h.written < h.size {
		end = min(int64(float64(h.written)/float64(h.size)*float64(h.stored)), h.stored)
	}
	if err := block.Copy(h.hash, h.file, h.start+h.hashed, end-h.hashed); err != nil {
		return 0, err
	}
	h.hashed = end
	return h.next.Write(p)
}

func (h *hasher) sum() tree.Digest { return tree.Digest(h.hash.Sum(nil)) }
