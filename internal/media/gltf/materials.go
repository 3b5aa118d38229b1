package gltf

import (
	"cmp"
	"strconv"

	"github.com/uefs/uefs/internal/media/material"
	"github.com/uefs/uefs/internal/media/mesh"
)

// maxListed bounds the text of all the materials' lists of textures, which a small
// file could otherwise repeat for each of its slots.
const maxListed = 4 << 20

// addMaterial adds that of the next slot.
func (b *builder) addMaterial(slot mesh.Slot, found material.Material) {
	for parameter, path := range found.Textures {
		b.listed += len(parameter) + len(path)
	}
	if b.listed > maxListed {
		found.Textures = nil
	}
	m := materialJSON{
		Name:            slot.Name,
		NormalTexture:   b.addImage(found.Images[material.Normal]),
		EmissiveTexture: b.addImage(found.Images[material.Emissive]),
		DoubleSided:     found.TwoSided,
		Extras:          materialExtras{Slot: slot.Name, Material: found.Path, Textures: found.Textures},
	}
	if slot.Name == "" || slot.Name == "None" {
		m.Name = cmp.Or(found.Name, "Slot_"+strconv.Itoa(len(b.Materials)))
	}
	m.PBR.BaseColorTexture = b.addImage(found.Images[material.BaseColor])
	if color := found.Color; color != nil {
		m.PBR.BaseColorFactor = &[4]float32{color[0], color[1], color[2], 1}
	}
	// The factors multiply their textures. Without one, a metallic factor of 1 looks black.
	if packed := b.addImage(found.Images[material.OcclusionRoughnessMetal]); packed != nil {
		m.OcclusionTexture = packed
		m.PBR.MetallicRoughnessTexture = packed
		m.PBR.MetallicFactor = 1
	}
	if m.EmissiveTexture != nil {
		m.EmissiveFactor = &[3]float32{1, 1, 1}
	}
	switch found.Blend {
	case material.Masked:
		m.AlphaMode = "MASK"
		m.AlphaCutoff = &found.Cutoff
	case material.Translucent:
		m.AlphaMode = "BLEND"
	}
	b.Materials = append(b.Materials, m)
}

// addImage embeds an image once, however many materials use it. It passes nil through.
func (b *builder) addImage(found *material.Image) *textureReference {
	if found != nil && b.embedded[found] == nil {
		b.weight += found.Weight
		png := found.Picture.File()
		b.embedded[found] = &textureReference{Index: len(b.Textures)}
		b.Textures = append(b.Textures, texture{Source: len(b.Images)})
		b.Images = append(b.Images, image{Name: found.Name, MimeType: "image/png", BufferView: b.addView(png, bufferView{ByteLength: png.Size()})})
	}
	return b.embedded[found]
}
