package rebuild

import (
	"hash/maphash"

	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
)

type piece = replay.Piece

// A Tape gives the bytes at a replay's addresses, once the streams are no longer
// in memory.
type Tape struct {
	Common, Map *reel.Reader
	Split       replay.Split
}

// A window is what is left of the block last read. A package's small exports
// mostly share a few blocks.
type window struct {
	tape    *Tape
	address int
	data    []byte
}

func (t *Tape) read(p []byte, address int, w *window) (err error) {
	for len(p) > 0 {
		if w.tape != t || address < w.address || address >= w.address+len(w.data) {
			if w.data, err = t.from(address); err != nil {
				return err
			}
			w.tape, w.address = t, address
		}
		n := copy(p, w.data[address-w.address:])
		p, address = p[n:], address+n
	}
	return nil
}

func (t *Tape) from(address int) ([]byte, error) {
	inMap, offset := t.Split.Locate(address)
	if inMap {
		return t.Map.From(offset)
	}
	data, err := t.Common.From(offset)
	return data[:min(len(data), t.Split.CommonEnd-offset)], err
}

var sumSeed = maphash.MakeSeed()

// Collect makes the files of one replay: its packages in order of opening, then
// its lip-sync files. With sums, Merge can tell where replays disagree.
func Collect(r *replay.Replay, tape *Tape, sums bool) []*Image {
	var hash maphash.Hash
	hash.SetSeed(sumSeed)
	sum := func(pieces []piece) uint64 {
		if !sums {
			return 0
		}
		hash.Reset()
		for _, p := range pieces {
			_, _ = hash.Write(r.Bytes(int(p.Address), int(p.Size)))
		}
		return hash.Sum64()
	}

	counts := make([]int, len(r.Packages))
	for _, c := range r.Copies {
		counts[c.Package.Number]++
	}
	copies := make([][]Part, len(r.Packages))
	for i, n := range counts {
		copies[i] = make([]Part, 0, n)
	}
	for _, guessed := range []bool{false, true} {
		for _, c := range r.Copies {
			if row, list := &c.Package.Exports[c.Export], &copies[c.Package.Number]; c.Guessed == guessed {
				*list = append(*list, Part{int32(c.Export), uint32(row.Offset), uint32(row.Size), guessed, c.Pieces, tape, sum(c.Pieces)})
			}
		}
	}
	images, met := make([]*Image, 0, len(r.Packages)), map[*reel.File]bool{}
	for i, p := range r.Packages {
		images, met[p.File] = append(images, newPackage(p.File.Path, p.Header, copies[i])), true
	}
	for _, side := range r.SideFiles {
		if length := side.File.Length; !met[side.File] {
			pieces := []piece{{Address: uint32(side.Address), Size: length}}
			part := Part{Length: length, Guessed: side.Guessed, pieces: pieces, tape: tape, sum: sum(pieces)}
			images, met[side.File] = append(images, &Image{Path: side.File.Path, Size: int64(length), Parts: []Part{part}}), true
		}
	}
	return images
}
