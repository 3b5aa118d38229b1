package pak

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/format"
)

const (
	// A game's data headers may be longer or shorter than the standard by this much.
	maxHeaderExtra = 128
	minHeaderExtra = -16
	// layoutSamples is how many stored files, and how many compressed, are looked at.
	layoutSamples = 8
	// layoutBudget bounds the bytes that are hashed for each of the two kinds.
	layoutBudget = 64 << 20
	// startSize is how much of a file is compared to rule a length out unhashed.
	startSize = 64
)

// A sample is a file from which the length of data headers is inferred.
type sample struct {
	*entry
	// end is where it would end after a standard header, and gap how far it is
	// from there to whatever comes next.
	end, gap int64
}

// findHeaderLayouts infers the length of data headers, which nothing states and
// which some games change. Stored and compressed files are judged apart, and a
// kind that proves nothing follows the other.
func (a *Archive) findHeaderLayouts() error {
	a.checkedHeaders = make([]atomic.Uint32, (len(a.entries)+31)/32)
	for kind := range a.headers {
		layout, err := a.findHeaderLayout(a.layoutSamples(kind))
		if err != nil {
			return err
		}
		a.headers[kind] = layout
	}
	for kind := range a.headers {
		if !a.headers[kind].proven {
			a.headers[kind] = a.headers[1-kind]
		}
	}
	return nil
}

// layoutSamples returns the smallest files of a kind, tiny ones as a last resort.
func (a *Archive) layoutSamples(kind int) []sample {
	var samples []sample
	for _, file := range format.Smallest(a.Len(), layoutSamples, func(file int) int64 {
		switch e := &a.entries[file]; {
		case e.size == 0 || e.headerKind() != kind || e.is(hasBadBlocks|hasBadMethod):
			return 0
		case e.stored < startSize:
			return layoutBudget/maxHeaderExtra - e.stored
		default:
			return e.stored
		}
	}) {
		e := &a.entries[file]
		end := e.offset + a.standardHeaderSize(e) + e.stored
		if e.is(isEncrypted) {
			end += block.Up16(e.stored) - e.stored
		}
		if end+minHeaderExtra <= a.dataEnd {
			samples = append(samples, sample{e, end, a.nextStart(e.offset) - end})
		}
	}
	return samples
}

// nextStart returns the offset of the first header or index after offset.
func (a *Archive) nextStart(offset int64) int64 {
	next := a.dataEnd
	for i := range a.entries {
		if start := a.entries[i].offset; start > offset && start < next {
			next = start
		}
	}
	return next
}

func (a *Archive) findHeaderLayout(samples []sample) (headerLayout, error) {
	layout := a.footer.standardHeader()
	if len(samples) == 0 {
		return layout, nil
	}
	gap := samples[0].gap
	gapsAreEqual := !slices.ContainsFunc(samples, func(s sample) bool { return s.gap != gap })
	if gapsAreEqual && gap == 0 { // the usual case, which needs no read
		layout.proven = true
		return layout, nil
	}
	budget := int64(layoutBudget)
	for _, s := range samples {
		if found, err := a.proveByHash(s, &budget); err != nil || found.proven {
			return found, err
		}
	}
	if gapsAreEqual && gap >= minHeaderExtra && gap <= maxHeaderExtra {
		return a.proveByEnd(samples[0])
	}
	// Some files end exactly, and the others are padded.
	layout.proven = slices.ContainsFunc(samples, func(s sample) bool { return s.gap == 0 })
	return layout, nil
}

// likelyExtras returns the lengths to try: the standard one, the one that ends
// exactly, and then the rest from the least change up.
func (s sample) likelyExtras() []int64 {
	extras := []int64{0, s.gap}
	for change := int64(1); change <= maxHeaderExtra; change++ {
		extras = append(extras, change, -change)
	}
	return slices.DeleteFunc(extras, func(extra int64) bool { return extra < minHeaderExtra || extra > min(s.gap, maxHeaderExtra) })
}

// proveByHash looks for the one length after which the stored bytes have a hash
// that the header or the index holds. It needs no key.
func (a *Archive) proveByHash(s sample, budget *int64) (headerLayout, error) {
	standard := a.standardHeaderSize(s.entry)
	head, err := a.readUpTo(s.offset, standard+maxHeaderExtra+startSize)
	if err != nil {
		return headerLayout{}, err
	}
	startAfter := func(extra int64) []byte { return head[standard+extra:][:min(s.stored, startSize)] }
	var found headerLayout
	for _, extra := range s.likelyExtras() {
		if s.stored > *budget {
			break
		}
		if found.proven && (extra == found.extra || !bytes.Equal(startAfter(extra), startAfter(found.extra))) {
			continue
		}
		*budget -= s.stored
		layout, err := a.tryLayout(s, head, extra)
		switch {
		case err != nil:
			return headerLayout{}, err
		case layout.proven && found.proven:
			return headerLayout{}, nil // bytes that repeat, as zeros do, prove nothing
		case layout.proven:
			found = layout
		}
	}
	return found, nil
}

func (a *Archive) readUpTo(off, size int64) ([]byte, error) {
	return format.ReadTable(a.file, off, min(size, a.file.Size()-off))
}

// tryLayout hashes a sample from one place, and gives a proven layout if that fits.
func (a *Archive) tryLayout(s sample, head []byte, extra int64) (headerLayout, error) {
	length := a.standardHeaderSize(s.entry) + extra
	sum, err := a.hashRange(s.offset+length, s.stored)
	if err != nil {
		return headerLayout{}, err
	}
	layout := a.layoutWith(s, head, extra)
	if at := bytes.Index(head[:min(length, longestHead, int64(len(head)))], sum[:]); at >= 0 {
		layout.hashAt = at
		return layout, nil
	}
	if a.footer.version >= versionSplitIndex {
		return headerLayout{}, nil
	}
	want, err := a.storedHash(s.entry)
	layout.proven = want == sum
	return layout, err
}

// proveByEnd takes the length that makes a file end exactly where the next
// starts, unless a hash says otherwise. A gap of zeros is more likely padding,
// where the footer is the standard one.
func (a *Archive) proveByEnd(s sample) (headerLayout, error) {
	standard := a.footer.standardHeader()
	if s.gap > 0 && !a.footer.isVariant {
		gap, err := a.readUpTo(s.end, s.gap)
		if err != nil || isZero(gap) {
			return standard, err
		}
	}
	head, err := a.readUpTo(s.offset, longestHead)
	if err != nil {
		return standard, err
	}
	layout := a.layoutWith(s, head, s.gap)
	// The hash keeps its distance from the sizes, less the bytes of a shorter method.
	layout.hashAt += layout.sizesAt - standard.sizesAt + int(min(s.gap, 0))
	hashEnd := layout.hashAt + sha1.Size
	if layout.hashAt < 0 || hashEnd > len(head) {
		return standard, nil
	}
	if s.stored > layoutBudget || isZero(head[layout.hashAt:hashEnd]) {
		return layout, nil
	}
	layout, err = a.tryLayout(s, head, s.gap)
	if !layout.proven {
		return standard, err
	}
	return layout, err
}

func isZero(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }

// layoutWith returns a proven layout, with the sizes where a sample has them.
func (a *Archive) layoutWith(s sample, head []byte, extra int64) headerLayout {
	layout := a.footer.standardHeader()
	layout.extra = extra
	layout.proven = true
	sizes := binary.LittleEndian.AppendUint64(nil, uint64(s.stored))
	sizes = binary.LittleEndian.AppendUint64(sizes, uint64(s.size))
	if at := bytes.Index(head[:min(len(head), longestHead)], sizes); at >= 0 && extra != 0 {
		layout.sizesAt = at
	}
	return layout
}
