package audio

const (
	seekMagic      = "SEEK"
	seekHeaderSize = 15
)

// A SeekBlock lists the packets after it, each by its distance from the one before,
// which for the first is 0. The engine puts one at the start of each chunk of Bink
// Audio and Opus, from 5.3.
type SeekBlock struct {
	FirstFrame, Packets int64
	// End is the position of the first of those packets.
	End int64
}

// ReadSeekBlock reads the seek block at a position, if there is one.
func ReadSeekBlock(w *Window, offset int64) (block SeekBlock, found bool, err error) {
	if offset+seekHeaderSize > w.Stream.Size() {
		return SeekBlock{}, false, nil
	}
	header, err := w.Bytes(offset, seekHeaderSize)
	if err != nil || string(header[:len(seekMagic)]) != seekMagic {
		return SeekBlock{}, false, err
	}
	block.FirstFrame = int64(le.Uint32(header[7:]))
	block.Packets = int64(le.Uint32(header[11:]))
	block.End = offset + seekHeaderSize + 2*block.Packets
	if header[4] != 0 || block.End > w.Stream.Size() {
		return SeekBlock{}, false, Damaged("the seek block at byte %d is in no known form", offset)
	}
	return block, true, nil
}

// SkipSeekBlocks returns the first position from offset on that has none.
func SkipSeekBlocks(w *Window, offset int64) (int64, error) {
	for {
		block, found, err := ReadSeekBlock(w, offset)
		if !found {
			return offset, err
		}
		offset = block.End
	}
}

// LastPacket returns the position of the last packet that is listed.
func (b SeekBlock) LastPacket(w *Window) (int64, error) {
	last := b.End
	for offset := b.End - 2*b.Packets; offset < b.End; offset += 2 {
		distance, err := w.Bytes(offset, 2)
		if err != nil {
			return 0, err
		}
		last += int64(le.Uint16(distance))
	}
	return last, nil
}
