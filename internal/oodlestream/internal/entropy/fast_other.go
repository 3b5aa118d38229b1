//go:build !amd64 || noasm

package entropy

import "github.com/uefs/uefs/internal/oodlestream/internal/bitstream"

// Without assembly, all the work is left to plain Go.

func (*triple) startFast(*huffmanTable)                 {}
func bothRoundsFast(*[2]triple, *huffmanTable, int) int { return 0 }
func (*tansStreams) startFast(*[maxTANSSlots]tansSlot)  {}

func (*alphabet) readUnaryFast(*bitstream.Reader, int) bool    { return false }
func (*alphabet) readShapeFast(*bitstream.Reader) bool         { return false }
func (*huffmanCode) addSplitFast(*bitstream.Reader, uint) bool { return false }
func (*huffmanCode) buildFast() bool                           { return false }
