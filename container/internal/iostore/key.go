package iostore

import (
	"errors"
	"io"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/format"
)

// sampleLimit is the largest chunk that is hashed only to learn something.
const sampleLimit = 4 << 20

// A wrong key decrypts a chunk below shortestSample rightly too often by chance.
const shortestSample = 8

// IndexEncrypted implements format.Archive.
func (a *Archive) IndexEncrypted() bool { return a.header.encrypted() && a.index.Size > 0 }

// DataEncrypted implements format.Archive.
func (a *Archive) DataEncrypted() bool { return a.header.encrypted() && a.header.blocks > 0 }

// LoadIndex implements format.Archive.
func (a *Archive) LoadIndex(key *block.Key) error {
	if a.index.Size == 0 {
		return nil
	}
	a.index.Cipher = a.cipher(key, a.header.ivs-1)
	if a.IndexEncrypted() {
		if err := a.index.CheckKey(); err != nil {
			return err
		}
	}
	data, err := a.index.Read()
	if err != nil {
		return err
	}
	d, err := parseDirectory(data)
	if err != nil {
		return err
	}
	if a.summary.Files, err = d.walk(a.Len(), nil); err != nil {
		return err
	}
	a.summary.MountPoint = d.mountPoint
	a.index.Keep(data)
	return nil
}

// TestKey implements format.Archive.
func (a *Archive) TestKey(key *block.Key) (result block.KeyResult) {
	defer func(saved format.Secret) { a.Secret = saved }(a.Secret)
	a.UseKey(key, false)
	if a.keySamples == nil {
		a.keySamples = a.samples(format.KeySamples)
	}
	for _, file := range a.keySamples {
		result = max(result, a.testKeyOn(file))
		if result == block.Right {
			break
		}
	}
	return result
}

func (a *Archive) testKeyOn(file int) block.KeyResult {
	x, _ := a.Extent(file) // samples have one
	first, err := a.Block(file, x.Start/x.BlockSize)
	if err != nil {
		return block.Untestable
	}
	if result := block.Probe(first, false); result != block.Untestable || x.Size > sampleLimit {
		return result
	}
	checked, err := a.streamWith(x, a.likelyAlgorithm(), io.Discard)
	switch {
	case errors.Is(err, format.ErrHashMismatch):
		return block.Wrong
	case checked && err == nil && x.Size >= shortestSample:
		return block.Right
	}
	return block.Untestable
}

// samples returns the smallest chunks whose data seems to be on disk.
func (a *Archive) samples(limit int) []int {
	return format.Smallest(a.Len(), limit, func(file int) int64 {
		x, err := a.Extent(file)
		if err != nil || x.Size == 0 || !a.isOnDisk(x.Start/x.BlockSize) {
			return 0
		}
		if x.Size < shortestSample {
			return sampleLimit // as a last resort
		}
		return x.Size
	})
}
