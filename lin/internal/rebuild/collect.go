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

	// chosen counts copies from 1. Of two of one export, a certain one wins.
	chosen, counts := make([][]int32, len(r.Packages)), make([]int, len(r.Packages))
	for i, p := range r.Packages {
		chosen[i] = make([]int32, len(p.Exports))
	}
	for i, c := range r.Copies {
		if slot := &chosen[c.Package.Number][c.Export]; *slot == 0 || r.Copies[*slot-1].Guessed && !c.Guessed {
			*slot = int32(i + 1)
			counts[c.Package.Number]++
		}
	}
	images, met := make([]*Image, 0, len(r.Packages)), map[*reel.File]bool{}
	for i, p := range r.Packages {
		parts := make([]Part, 0, counts[i])
		for export, n := range chosen[i] {
			if n > 0 {
				row, c := &p.Exports[export], &r.Copies[n-1]
				parts = append(parts, Part{int32(export), uint32(row.Offset), uint32(row.Size), c.Guessed, c.Pieces, tape, sum(c.Pieces)})
			}
		}
		images, met[p.File] = append(images, newPackage(p.File.Path, p.Header, parts)), true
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
