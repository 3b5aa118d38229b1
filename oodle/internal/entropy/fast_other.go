//go:build !amd64 || noasm

package entropy

// Without assembly, all the work is left to plain Go.

func (*triple) startFast(*huffmanTable)                {}
func startBothFast(*[2]triple, *huffmanTable)          {}
func (*tansStreams) startFast(*[maxTANSSlots]tansSlot) {}
