package pak

import (
	"bytes"
	"slices"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/format"
)

// tellingExtensions name files whose start never looks like noise.
var tellingExtensions = []string{".uasset", ".umap", ".locres", ".png", ".wav", ".wem", ".bnk", ".ogg"}

// DataEncrypted implements format.Archive.
func (a *Archive) DataEncrypted() bool { return a.dataEncrypted }

func (a *Archive) noteTelling(file int, name []byte) {
	const shortest = 64
	e := &a.entries[file]
	if !e.is(isEncrypted) || e.method != 0 || e.size < shortest || len(a.telling) == format.KeySamples {
		return
	}
	extension := name[max(bytes.LastIndexByte(name, '.'), 0):]
	if slices.Contains(tellingExtensions, string(extension)) && a.isOnDisk(e) {
		a.telling = append(a.telling, file)
	}
}

func (a *Archive) isOnDisk(e *entry) bool {
	return !e.is(hasBadBlocks|hasBadMethod) && a.dataOffset(e)+e.stored <= a.file.Size()
}

// TestKey implements format.Archive. Stored hashes are of no use for it, as
// they cover the encrypted bytes.
func (a *Archive) TestKey(key *block.Key) (result block.KeyResult) {
	if a.samples == nil {
		a.samples = slices.Concat(a.telling, a.smallest(true), a.smallest(false))
	}
	for i, file := range a.samples {
		b, _ := a.Block(file, 0) // it is not locked yet
		b.Cipher.Key = key
		result = max(result, block.Probe(b, i < len(a.telling)))
		if result == block.Right {
			break
		}
	}
	return result
}

// smallest returns a few encrypted files that are long enough to tell by.
func (a *Archive) smallest(compressed bool) []int {
	return format.Smallest(a.Len(), format.KeySamples, func(file int) int64 {
		if e := &a.entries[file]; e.is(isEncrypted) && (e.method != 0) == compressed && e.stored >= block.ShortestProof && a.isOnDisk(e) {
			return e.size
		}
		return 0
	})
}
