package corpus

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/uefs/uefs/internal/media/pixel"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

// Textures is the folder of the textures.
const Textures = content + "/Textures"

var textureFormat = assets.Format{Release: 503, Zen: true, Unversioned: true}

// A Mip is one image in a pixel format such as "PF_DXT1".
type Mip struct {
	Format        string
	Width, Height int
	Blocks        []byte
}

// TextureName returns the name of a texture, without an extension.
func TextureName(number int) string { return fmt.Sprintf("T_Surface%04dA", number) }

func texturePackage(number int, texture assets.Texture) assets.Cooked {
	texture.Name = "/Game/Textures/" + TextureName(number)
	return texture.Package().Write(textureFormat)
}

// writeTextures writes a game in which each texture has a .ubulk. It has no
// compression unless it is given a method.
func writeTextures(dir, method string, count int, textureAt func(number int) (assets.Texture, pack.File)) error {
	files := func(yield func(pack.File) bool) {
		for number := range count {
			texture, bulk := textureAt(number)
			stem := Textures + "/" + TextureName(number)
			bulk.Path = stem + ".ubulk"
			if !yield(pack.File{Path: stem + ".uasset", Data: texturePackage(number, texture).Main}) || !yield(bulk) {
				return
			}
		}
	}
	first, _ := textureAt(0)
	var global []pack.File
	for _, chunk := range assets.Global(textureFormat.Release, texturePackage(0, first)) {
		global = append(global, pack.GlobalChunk(chunk.Type, chunk.Data))
	}
	return errors.Join(
		pack.IoStore{NoIndex: true}.Write(filepath.Join(dir, "global.utoc"), global...),
		pack.IoStore{Method: method, Key: []byte(Key)}.WriteSeq(filepath.Join(dir, "pakchunk1-Windows.utoc"), files))
}

// WriteTextures makes an encrypted game with some copies of each mip.
func WriteTextures(dir string, mips []Mip, copies int) error {
	return writeTextures(dir, "", copies*len(mips), func(number int) (assets.Texture, pack.File) {
		m := mips[number%len(mips)]
		return assets.Texture{Format: m.Format, Width: m.Width, Height: m.Height, Mips: [][]byte{m.Blocks}, Streamed: 1}, pack.File{Data: m.Blocks}
	})
}

// WriteBlankTextures makes a compressed and encrypted game of square textures with
// all their mips. As the engine does, it keeps those of up to 64 pixels in the
// package. They are noise, and the larger ones zeros, which take no room.
func WriteBlankTextures(dir, format string, side, count int) error {
	const largestInline = 64
	texture := assets.Texture{Format: format, Width: side, Height: side}
	noise := rand.NewChaCha8([32]byte{})
	var streamed int64
	for ; side > 0; side /= 2 {
		mip := make([]byte, pixel.Named(format).SurfaceSize(side, side))
		texture.Mips = append(texture.Mips, mip)
		if side > largestInline {
			texture.Streamed++
			streamed += int64(len(mip))
		} else {
			_, _ = noise.Read(mip) // it never fails
		}
	}
	bulk := pack.File{Zeros: streamed - streamed%blockSize, Data: make([]byte, streamed%blockSize)}
	return writeTextures(dir, "Zstd", count, func(int) (assets.Texture, pack.File) { return texture, bulk })
}
