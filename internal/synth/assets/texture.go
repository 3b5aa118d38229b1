package assets

import (
	"cmp"
	"slices"
)

// A Texture is a texture before it is cooked.
type Texture struct {
	// Name is that of its package. Class is a Texture2D unless it is set.
	Name, Class string
	Properties  Fields
	// Format is such as "PF_DXT1".
	Format string
	// Slices is 1 unless it is set. Those of a VolumeTexture halve with each mip.
	Width, Height, Slices int
	// Mips holds the blocks of each mip. A virtual texture has Tiles instead.
	Mips  [][]byte
	Tiles *Tiles
	// Streamed is how many of the largest mips are in the .ubulk.
	Streamed int
}

// Package returns the texture without its .ubulk.
func (t Texture) Package() Package {
	return t.cookedAs(func(w *writer) {
		// UE4 counts from the start of the .uasset, whose size only a trial shows.
		var headerSize int
		if w.Release < 500 && !w.Zen {
			headerSize = len(t.cookedAs(func(w *writer) { t.write(w, 0) }).Write(w.Format).Main)
		}
		t.write(w, headerSize)
	})
}

func (t Texture) cookedAs(body func(*writer)) Package {
	return single(t.Name, Export{Class: cmp.Or(t.Class, "/Script/Engine.Texture2D"), Properties: t.Properties, body: body})
}

// Bulk returns the .ubulk.
func (t Texture) Bulk() []byte { return slices.Concat(t.payloads()[:t.Streamed]...) }

func (t Texture) payloads() [][]byte {
	if t.Tiles != nil {
		return t.Tiles.chunks()
	}
	return t.Mips
}

func (t Texture) write(w *writer, headerSize int) {
	const stripFlags, cubeFlag = 0x0001_0001, 1 << 31
	w.u32(stripFlags)
	w.u32(1) // cooked
	if w.Release >= 503 && t.Class == "" {
		w.u32(1) // it has mip data
	}
	w.name(t.Format)
	end := w.later()
	if w.Release >= 420 {
		w.u32(0)
	}
	if w.Release >= 500 {
		w.zeros(16)
	}
	w.count(t.Width)
	w.count(t.Height)
	packed := uint32(max(t.Slices, 1))
	if w.Release >= 424 && objectAt(t.Class).name == "TextureCube" {
		packed |= cubeFlag
	}
	w.u32(packed)
	w.string(t.Format)
	w.count(0) // dropped mips
	t.writeMips(w)
	if w.Release >= 423 {
		w.u32(uint32(bit(t.Tiles != nil)))
	}
	if t.Tiles != nil {
		t.writeTiles(w)
	}
	if w.Release >= 500 {
		w.set(end, len(w.buffer)-end)
	} else {
		w.set(end, headerSize+len(w.buffer))
	}
	w.name("None")
}

func (t Texture) writeMips(w *writer) {
	w.count(len(t.Mips))
	for i := range t.Mips {
		if w.Release < 500 {
			w.u32(1) // cooked
		}
		t.writeBulk(w, t.Mips, i)
		w.count(max(t.Width>>i, 1))
		w.count(max(t.Height>>i, 1))
		switch {
		case objectAt(t.Class).name == "VolumeTexture":
			w.count(max(t.Slices>>i, 1))
		case w.Release >= 420:
			w.count(1)
		}
	}
}

// writeBulk writes a reference with its own header, which a package of any
// release may have as long as it has no table of them.
func (t Texture) writeBulk(w *writer, payloads [][]byte, i int) {
	const inline, inUbulk = 0x48, 0x10501
	flags, offset := uint32(inline), 0
	if i < t.Streamed {
		flags = inUbulk
		for _, earlier := range payloads[:i] {
			offset += len(earlier)
		}
	}
	w.u32(flags)
	w.count(len(payloads[i]))
	w.count(len(payloads[i]))
	w.u64(uint64(offset))
	if flags == inline {
		w.raw(payloads[i])
	}
}
