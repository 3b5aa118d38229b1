//go:build !noasm

package pixel

import "sync"

// The assembly decodes every BC7 block with the same instructions and no branch.
// These tables tell it where a block's fields are.

// wordFields moves 16 fields of a block, each into a word: it picks the two bytes
// that hold the field, multiplies to shift it left, and masks it.
type wordFields struct {
	bytes         [32]uint8
	factors, mask [16]uint16
}

// set makes a word get the field at a bit of the block, with its top at bit top-1.
func (f *wordFields) set(word int, at, width, top uint) {
	f.bytes[2*word] = uint8(at / 8)
	f.bytes[2*word+1] = uint8(at/8+1) % 16
	f.factors[word] = 1 << (top - width - at%8)
	f.mask[word] = (1<<width - 1) << (top - width)
}

// bc7Endpoints gives the first or the second endpoint of each subset, as 4 words.
type bc7Endpoints struct {
	fields wordFields
	// lowBit is added where the byte that lowBitByte picks has all of lowBitMask.
	// An empty mask always passes, which makes a missing alpha opaque.
	lowBitByte         [32]uint8
	lowBitMask, lowBit [16]uint16
}

type bc7ModeTable struct {
	first, second bc7Endpoints
	// repeat shifts an endpoint right by its own width, as the top of a product.
	repeat        [16]uint16
	secondIndexes wordFields
	// The weights are by an index at the top of four bits, in each half of a vector.
	weights, secondWeights [32]uint8
	// The bits after the mode, under variantMask, count from firstVariant.
	firstVariant, variantMask uint32
	_                         [24]byte
}

// A bc7Variant is a mode with one partition, or with one rotation and swap. The
// halves of a vector hold rows 0 and 2, or rows 1 and 3.
type bc7Variant struct {
	indexes wordFields
	// These pick the endpoint's channel for each byte of the pixels.
	evenRows, oddRows [32]uint8
	// planes picks the weight for each byte of rows 0 and 2.
	planes [32]uint8
}

type bc7Tables struct {
	// The last mode and the last variant are zero, and decode the reserved mode.
	modes    [len(bc7Modes) + 1]bc7ModeTable
	variants [16 + 4*64 + 8 + 4 + 1 + 1]bc7Variant
}

var sharedBC7Tables = sync.OnceValue(func() *bc7Tables {
	t := new(bc7Tables)
	var next uint32
	for number := range bc7Modes {
		mode := &bc7Modes[number]
		table := &t.modes[number]
		variantBits := mode.partition + mode.rotation + mode.swap
		indexesAt := table.setEndpoints(mode, uint(number)+1+variantBits)
		table.setWeights(mode, indexesAt)
		table.firstVariant = next
		table.variantMask = 1<<variantBits - 1
		for variant := range uint64(1) << variantBits {
			t.variants[next].set(mode, variant, indexesAt)
			next++
		}
	}
	t.modes[len(bc7Modes)].firstVariant = next
	return t
})

// setEndpoints takes the bit at which they start, and returns that after them.
func (t *bc7ModeTable) setEndpoints(mode *bc7Mode, at uint) uint {
	count := uint(2 * mode.subsets)
	lowBitsAt := at + count*(3*mode.colour+mode.alpha)
	hasLowBit := mode.endpointLowBit | mode.pairLowBit
	for channel, width := range [...]uint{mode.colour, mode.colour, mode.colour, mode.alpha} {
		for i := range count {
			endpoints := [...]*bc7Endpoints{&t.first, &t.second}[i%2]
			word := int(i/2)*4 + channel
			if width == 0 {
				endpoints.lowBit[word] = 0xFF00
				continue
			}
			endpoints.fields.set(word, at, width, 16)
			at += width
			t.repeat[word] = 1 << (16 - width - hasLowBit)
			lowBitAt := lowBitsAt + i>>mode.pairLowBit
			endpoints.lowBitByte[2*word] = uint8(lowBitAt / 8)
			endpoints.lowBitMask[word] = 1 << (lowBitAt % 8)
			endpoints.lowBit[word] = uint16(hasLowBit) << (15 - width)
		}
	}
	return lowBitsAt + count*mode.endpointLowBit + count/2*mode.pairLowBit
}

func (t *bc7ModeTable) setWeights(mode *bc7Mode, indexesAt uint) {
	for i := range t.weights {
		t.weights[i] = bptcWeights[mode.index][i%16>>(4-mode.index)]
		t.secondWeights[i] = bptcWeights[mode.secondIndex][i%16>>(4-mode.secondIndex)]
	}
	if mode.secondIndex > 0 {
		t.secondIndexes.setIndexes(&oneSubset, indexesAt+16*mode.index-1, mode.secondIndex)
	}
}

func (f *wordFields) setIndexes(part *partition, at, width uint) {
	for pixel := range 16 {
		var missing uint
		if part.isAnchor(pixel) {
			missing = 1
		}
		f.set(pixel, at, width-missing, 16-missing)
		at += width - missing
	}
}

func (v *bc7Variant) set(mode *bc7Mode, variant uint64, indexesAt uint) {
	part := mode.partitionOf(variant)
	v.indexes.setIndexes(part, indexesAt, mode.index)
	channels := [4]uint8{0, 1, 2, 3}
	swapped := false
	if mode.rotation > 0 {
		traded := (variant + 3) % 4
		channels[traded], channels[3] = 3, uint8(traded)
		swapped = variant>>mode.rotation == 1
	}
	for i := range v.planes {
		column := i % 16 / 4
		pixel := i/16*8 + column
		channel := channels[i%4]
		v.evenRows[i] = uint8(part.subsets>>(2*pixel)&3*4) + channel
		v.oddRows[i] = uint8(part.subsets>>(2*pixel+8)&3*4) + channel
		v.planes[i] = uint8(column)
		if mode.secondIndex > 0 && (channel == 3) != swapped {
			v.planes[i] += 8
		}
	}
}
