package game

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

func (l *layout) packageChunkID(s tree.Stored) (uint64, bool) {
	chunk, ok := chunkOf(l.layers, s)
	return chunk.ID, ok && chunk.Kind == container.ChunkPackage && chunk.Index == 0 && chunk.Group == 0
}

// hashChunks builds an open-addressed table of positions in the index. It
// stores no ids, which the containers hold already; a map would cost five
// times the memory.
func (l *layout) hashChunks() []uint32 {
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

func (l *layout) slotFor(slots []uint32, id uint64) *uint32 {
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

func (l *layout) byChunkID(id uint64) (tree.Stored, bool) {
	position := *l.slotFor(l.chunkIDs(), id)
	return l.index.At(int(position)), position != 0
}

// identifyLoose reads each loose package's own name, as its path may say nothing.
func (l *layout) identifyLoose() map[uint64]tree.Stored {
	byID := map[uint64]tree.Stored{}
	if !slices.ContainsFunc(l.layers, func(c *Container) bool { return c.Info.Format == looseFormat }) {
		return byID
	}
	for position := range l.index.Len() {
		s := l.index.At(position)
		if !isPackage(s) || l.layers[s.Layer()].Info.Format != looseFormat {
			continue
		}
		if identity, err := asset.Identify(s.Reader()); err == nil && isPackageName(identity.Name) {
			id := asset.PackageID(identity.Name)
			if other, taken := byID[id]; !taken || other.Layer() < s.Layer() {
				byID[id] = s
			}
		}
	}
	return byID
}

func isPackageName(name string) bool {
	return strings.HasPrefix(name, "/") && strings.Count(name, "/") >= 2
}
