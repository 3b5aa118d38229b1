package pak

import (
	"crypto/sha1"
	"encoding/binary"
	"fmt"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/internal/tree"
)

const (
	// sizesLength is that of the stored size and the file's size, in a record.
	sizesLength = 16
	// longestHead bounds the part of a data header that holds its sizes and hash.
	longestHead = 64 + maxHeaderExtra
	// maxRehash bounds a file that is hashed to excuse a header that disagrees.
	maxRehash = 16 << 20
)

// A headerLayout describes the record that is repeated in front of a file's data.
type headerLayout struct {
	// extra is its length, less the standard one.
	extra int64
	// sizesAt and hashAt are the places of those fields.
	sizesAt, hashAt int
	// proven is set if a hash or an exact end shows extra to be right.
	proven bool
}

func (f *footer) standardHeader() headerLayout {
	c := format.NewCursor(make([]byte, longestHead))
	f.readFixed(&c, f.narrowMethod)
	return headerLayout{sizesAt: 8, hashAt: c.Pos()}
}

func (e *entry) headerKind() int { return int(min(e.method, 1)) }

func (a *Archive) headerLayout(e *entry) *headerLayout { return &a.headers[e.headerKind()] }

// readHeader returns the hash in a file's data header, if that agrees with the
// index. As with File.Peek, the file may have changed meanwhile.
func (a *Archive) readHeader(e *entry) (tree.Digest, error) {
	layout := a.headerLayout(e)
	var room [longestHead]byte
	head := room[:max(layout.sizesAt+sizesLength, layout.hashAt+sha1.Size)]
	if err := block.CheckRange(a.file, e.offset, int64(len(head))); err != nil {
		return tree.Digest{}, err
	}
	if _, err := a.file.Peek(head, e.offset); err != nil {
		return tree.Digest{}, a.unlessChanged(fmt.Errorf("%s: %w", a.file.Name(), err))
	}
	if !a.agrees(e, head, layout) {
		return tree.Digest{}, a.unlessChanged(fault.New(fault.ErrDamaged,
			"the header at offset %d does not agree with the index; the pak is damaged, so verify the game's files, or it is a game's private variant", e.offset))
	}
	return tree.Digest(head[layout.hashAt:]), nil
}

func (a *Archive) unlessChanged(err error) error {
	if changed := a.file.Changed(); changed != nil {
		return changed
	}
	return err
}

// agrees compares what the engine does: the sizes and the method. Packers differ
// on whether the stored size counts a cipher's padding.
func (a *Archive) agrees(e *entry, head []byte, layout *headerLayout) bool {
	stored := int64(binary.LittleEndian.Uint64(head[layout.sizesAt:]))
	size := int64(binary.LittleEndian.Uint64(head[layout.sizesAt+8:]))
	if size != e.size || stored != e.stored && (!e.is(isEncrypted) || block.Up16(stored) != block.Up16(e.stored)) {
		return false
	}
	if layout.extra != 0 || e.size == 0 {
		return true // a game's own layout may have the method anywhere
	}
	var want uint32
	if e.method != 0 {
		want = a.methods[e.method-1].stored
	}
	c := format.NewCursor(head)
	return a.footer.readFixed(&c, a.footer.narrowMethod).method == want
}

// CheckHeader implements format.Archive. Only agreement is remembered.
func (a *Archive) CheckHeader(file int) error {
	e := &a.entries[file]
	word, bit := &a.checkedHeaders[file/32], uint32(1)<<(file%32)
	if e.size == 0 || word.Load()&bit != 0 {
		return nil
	}
	if _, err := a.readHeader(e); err != nil && !a.matchesIndexHash(e) {
		return err
	}
	word.Or(bit)
	return nil
}

// matchesIndexHash proves a file's place without its header, where the index has
// the hash too.
func (a *Archive) matchesIndexHash(e *entry) bool {
	if a.footer.version >= versionSplitIndex || e.stored > maxRehash {
		return false
	}
	want, err := a.storedHash(e)
	if err != nil {
		return false
	}
	got, err := a.hashRange(a.dataOffset(e), e.stored)
	return err == nil && got == want
}
