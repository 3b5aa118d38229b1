//go:build !noasm

package entropy

import (
	"unsafe"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
	"github.com/uefs/uefs/internal/oodlestream/internal/cpu"
)

// Each function here reads one part of a description, or returns false with the
// reader where it was: if the part is invalid, or within a word of the end of
// what may be read. Plain Go then reads it instead.

func (a *alphabet) readUnaryFast(r *bitstream.Reader, count int) bool {
	return cpu.Assembly && readUnaryBMI2(a, r, count)
}

func (a *alphabet) readShapeFast(r *bitstream.Reader) bool {
	return cpu.Assembly && readShapeAVX2(a, r)
}

func (h *huffmanCode) addSplitFast(remainders *bitstream.Reader, rice uint) bool {
	return cpu.Assembly && addSplitAVX2(h, remainders, rice)
}

func (h *huffmanCode) buildFast() bool {
	return cpu.Assembly && buildAVX2(h)
}

//go:noescape
func buildAVX2(h *huffmanCode) bool

//go:noescape
func readUnaryBMI2(a *alphabet, r *bitstream.Reader, count int) bool

//go:noescape
func readShapeAVX2(a *alphabet, r *bitstream.Reader) bool

// addSplitAVX2 agrees with plain Go up to the first length that is out of range.
//
//go:noescape
func addSplitAVX2(h *huffmanCode, remainders *bitstream.Reader, rice uint) bool

// The layout of a bitstream.Reader, for the assembly.
//
//nolint:unused // the assembly uses it
const (
	readerRegion   = unsafe.Offsetof(bitstream.Reader{}.Region)
	readerPosition = unsafe.Offsetof(bitstream.Reader{}.Position)
)
