package layout

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

func (l *Layout) packageChunkID(s tree.Stored) (uint64, bool) {
	chunk, ok := l.ChunkOf(s)
	return chunk.ID, ok && chunk.Kind == container.ChunkPackage && chunk.Index == 0 && chunk.Group == 0
}

// hashChunks builds an open-addressed table of positions in the index. It
// stores no ids, which the containers hold already; a map would cost five
// times the memory.
func (l *Layout) hashChunks() []uint32 {
	slots := make([]uint32, l.index.Files()*4/3+1)
	for position := range l.index.Len() {
		s := l.index.At(position)
		if s.IsDir() {
			continue
		}
		if id, ok := l.packageChunkID(s); ok {
			if slot := l.slotFor(slots, id); *slot == 0 || l.index.At(int(*slot)).Layer() < s.Layer() {
				*slot = uint32(position)
			}
		}
	}
	return slots
}

func (l *Layout) slotFor(slots []uint32, id uint64) *uint32 {
	for i := slotOf(id, len(slots)); ; i = (i + 1) % len(slots) {
		if slots[i] == 0 { // position 0 is the root, never a package
			return &slots[i]
		}
		if other, _ := l.packageChunkID(l.index.At(int(slots[i]))); other == id {
			return &slots[i]
		}
	}
}

// slotSeed is random, so that a container cannot choose ids that all collide.
var slotSeed = maphash.MakeSeed()

func slotOf(id uint64, slots int) int {
	slot, _ := bits.Mul64(maphash.Comparable(slotSeed, id), uint64(slots))
	return int(slot)
}

// ByID finds a package, zen or loose, by the hash of its name.
func (l *Layout) ByID(id uint64) (tree.Stored, bool) {
	s, found := l.ByChunkID(id)
	if loose, ok := l.looseIDs()[id]; ok && (!found || loose.Layer() > s.Layer()) {
		return loose, true
	}
	return s, found
}

// ByChunkID is ByID for IoStore containers alone, and reads nothing.
func (l *Layout) ByChunkID(id uint64) (tree.Stored, bool) {
	position := *l.slotFor(l.chunkIDs(), id)
	return l.index.At(int(position)), position != 0
}

// identifyLoose reads each loose package's own name, as its path may say nothing.
func (l *Layout) identifyLoose() map[uint64]tree.Stored {
	byID := map[uint64]tree.Stored{}
	if !slices.ContainsFunc(l.layers, func(layer Layer) bool { return layer.Loose }) {
		return byID
	}
	for position := range l.index.Len() {
		s := l.index.At(position)
		if !IsPackage(s) || !l.layers[s.Layer()].Loose {
			continue
		}
		if identity, err := asset.Identify(s.Reader()); err == nil && IsPackageName(identity.Name) {
			id := asset.PackageID(identity.Name)
			if other, taken := byID[id]; !taken || other.Layer() < s.Layer() {
				byID[id] = s
			}
		}
	}
	return byID
}

// IsPackageName reports whether a name has a root and something below it.
func IsPackageName(name string) bool {
	return strings.HasPrefix(name, "/") && strings.Count(name, "/") >= 2
}
