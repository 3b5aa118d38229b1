// Package registries writes asset registries for tests and benchmarks, as UE5.2
// to 5.5 ship them. It shares no code with the reader.
package registries

import (
	"encoding/binary"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
)

// An Asset is named after its package. All its text must be ASCII.
type Asset struct {
	Package string
	Class   string // of the engine's module
	Tags    []Tag
	// SharesTags gives it the stored tags of the asset before it, in place of Tags.
	SharesTags bool
}

// A Tag is a key and a string.
type Tag struct{ Key, Value string }

type section []byte

func (s *section) u32(values ...int) {
	for _, value := range values {
		*s = binary.LittleEndian.AppendUint32(*s, uint32(value))
	}
}

type writer struct {
	nameNumbers, valueNumbers map[string]int

	nameHeaders, nameText, offsets, values, pairs, assets section
}

// Write returns a registry of version 17.
func Write(assets iter.Seq[Asset]) []byte {
	const version, filtered, plainPairs, pairSize = 17, 1, 1 << 31, 8
	w := writer{nameNumbers: map[string]int{}, valueNumbers: map[string]int{}}
	var count, firstTag, tagCount int
	for a := range assets {
		if !a.SharesTags {
			firstTag = len(w.pairs) / pairSize
			tagCount = len(a.Tags)
		}
		for _, tag := range a.Tags {
			w.pairs.u32(w.name(tag.Key), w.value(tag.Value))
		}
		w.assets.u32(w.name(path.Dir(a.Package)), w.name("/Script/Engine"), w.name(a.Class), w.name(a.Package), w.name(path.Base(a.Package)))
		w.assets.u32(firstTag, tagCount|plainPairs)
		w.assets.u32(0, 1, 0, 0) // no bundle, chunk 0, and no package flag
		count++
	}
	var head, store, middle, end section
	head.u32(0x717F9EE7, 0xE9B0493A, 0x88B39132, 0x1B388107, version, filtered, len(w.nameNumbers))
	if len(w.nameNumbers) > 0 {
		head.u32(len(w.nameText), 0xC1640000, 0)
	}
	nameHashes := make(section, 8*len(w.nameNumbers))
	store.u32(0x12345679, 0, 0, 0, 0, 0, len(w.valueNumbers), 0, len(w.values), 0, len(w.pairs)/pairSize, 0, 0)
	middle.u32(0x87654321, count)
	end.u32(4, 0, 0, 0) // the size of no nodes, their count, and that of the packages
	return slices.Concat(head, nameHashes, w.nameHeaders, w.nameText, store, w.offsets, w.values, w.pairs, middle, w.assets, end)
}

func (w *writer) name(text string) int {
	number, known := w.nameNumbers[text]
	if !known {
		number = len(w.nameNumbers)
		w.nameNumbers[text] = number
		w.nameHeaders = binary.BigEndian.AppendUint16(w.nameHeaders, uint16(len(text)))
		w.nameText = append(w.nameText, text...)
	}
	return number
}

func (w *writer) value(text string) int {
	const kindBits = 3 // a narrow string is of kind 0
	number, known := w.valueNumbers[text]
	if !known {
		number = len(w.valueNumbers)
		w.valueNumbers[text] = number
		w.offsets.u32(len(w.values))
		w.values = append(append(w.values, text...), 0)
	}
	return number << kindBits
}

// Many yields assets with ten tags each, as real ones have on average.
func Many(count int) iter.Seq[Asset] {
	keys := strings.Fields("Dimensions Format HasAlphaChannel LODGroup LODBias SRGB CompressionSettings Filter MipGenSettings")
	return func(yield func(Asset) bool) {
		for i := range count {
			a := Asset{Package: fmt.Sprintf("/Game/Art/Set%03d/T_Asset%07d", i/1000, i), Class: "Texture2D"}
			for j, key := range keys {
				a.Tags = append(a.Tags, Tag{key, fmt.Sprint("Value", i%(2+j*j))})
			}
			a.Tags = append(a.Tags, Tag{"Title", fmt.Sprintf(`NSLOCTEXT("", "%08X", "Asset %d")`, i, i)})
			if !yield(a) {
				return
			}
		}
	}
}
