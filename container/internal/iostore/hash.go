package iostore

import (
	"crypto/sha1"
	"hash"
	"io"
	"sync"
	"sync/atomic"

	"github.com/zeebo/blake3"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/internal/tree"
)

// An algorithm is one of the two ways in which packers hash a decoded chunk.
// Nothing in a container says which.
type algorithm uint8

const (
	useSHA1 algorithm = iota
	useBLAKE3
)

func (g algorithm) other() algorithm { return 1 - g }

var hashers = [...]sync.Pool{
	useSHA1:   {New: func() any { return &hashingWriter{hash: sha1.New()} }},
	useBLAKE3: {New: func() any { return &hashingWriter{hash: blake3.New()} }},
}

// hashes locates the stored hashes, and remembers their algorithm.
type hashes struct {
	table format.Index
	learn sync.Once
	// isOther is set while the packer seems to have used the less likely algorithm.
	isOther atomic.Bool
}

// Digest implements format.Archive.
func (a *Archive) Digest(file int) (tree.Digest, bool) {
	digest, err := a.storedHash(file)
	return digest, err == nil && digest != tree.Digest{} && a.seemsReadable(file)
}

// seemsReadable rules out what the tables alone can.
func (a *Archive) seemsReadable(file int) bool {
	x, err := a.Extent(file)
	if err != nil || x.Size == 0 {
		return err == nil
	}
	if a.complete && a.Locked == nil {
		return true
	}
	for number := x.Start / x.BlockSize; number*x.BlockSize < x.Start+x.Size; number++ {
		if !a.isOnDisk(number) {
			return false
		}
	}
	return true
}

// storedHash is all zeros for a chunk that has none.
func (a *Archive) storedHash(file int) (tree.Digest, error) {
	var digest tree.Digest
	err := a.hashes.table.ReadRecord(a.reader, digest[:], int64(file)*a.header.metaSize())
	return digest, err
}

// Stream implements format.Archive.
func (a *Archive) Stream(file int, w io.Writer) (bool, error) {
	x, err := a.Extent(file)
	if err != nil {
		return false, err
	}
	a.hashes.learn.Do(a.learnAlgorithm)
	g := a.likelyAlgorithm()
	if a.hashes.isOther.Load() {
		g = g.other()
	}
	return a.streamWith(x, g, w)
}

// streamWith hashes with one algorithm, and reads the chunk again for the other
// before it reports a mismatch.
func (a *Archive) streamWith(x block.Extent, g algorithm, w io.Writer) (checked bool, err error) {
	want, err := a.storedHash(x.File)
	if err != nil {
		return false, err
	}
	if want == (tree.Digest{}) {
		return false, a.reader.Stream(x, w)
	}
	got, err := a.sum(x, g, w)
	if err == nil && got != want {
		got, err = a.sum(x, g.other(), io.Discard)
		if got == want { // the sample was unreadable, or too large
			a.hashes.isOther.Store(g == a.likelyAlgorithm())
		}
	}
	if err == nil && got != want {
		return true, format.ErrHashMismatch
	}
	return err == nil, err
}

// likelyAlgorithm is the one that the engine uses with this TOC version.
func (a *Archive) likelyAlgorithm() algorithm {
	if a.header.version <= versionPartitions {
		return useSHA1
	}
	return useBLAKE3
}

// learnAlgorithm tries the smallest chunk, so that large ones are hashed once.
func (a *Archive) learnAlgorithm() {
	for _, file := range a.samples(1) {
		x, _ := a.Extent(file) // samples have one
		want, ok := a.Digest(file)
		if !ok {
			return
		}
		// Hashing a huge chunk only to learn would cost what learning is to save.
		if x.Size > sampleLimit {
			return
		}
		if got, err := a.sum(x, a.likelyAlgorithm().other(), io.Discard); err == nil && got == want {
			a.hashes.isOther.Store(true)
		}
	}
}

// sum streams a chunk to w and returns its hash.
func (a *Archive) sum(x block.Extent, g algorithm, w io.Writer) (tree.Digest, error) {
	h := hashers[g].Get().(*hashingWriter)
	defer hashers[g].Put(h)
	h.hash.Reset()
	h.next = w
	err := a.reader.Stream(x, h)
	h.next = nil
	return tree.Digest(h.hash.Sum(h.sum[:0])), err
}

// A hashingWriter is an io.MultiWriter that can be reused.
type hashingWriter struct {
	hash hash.Hash
	next io.Writer
	sum  [32]byte
}

func (h *hashingWriter) Write(p []byte) (int, error) {
	h.hash.Write(p)
	return h.next.Write(p)
}
