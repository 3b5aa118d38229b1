package entropy

import (
	"errors"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

const (
	maxSources    = 63
	maxPieceWidth = 16
)

var (
	errComposite = errors.New("bad composite array")
	errMulti     = errors.New("bad multi-array")
)

// composite decodes a concatenation of arrays, or a multi-array of one output.
func (d *Decoder) composite(out []byte, payload bitstream.Bytes, wanted int) error {
	first, _ := payload.BigEndian(1)
	size := 0
	switch {
	case first < 2 || first >= 0x80 && first&maxSources < 2:
		return errComposite
	case first >= 0x80:
		var outputs [1][]byte
		if err := d.splice(outputs[:], out, &payload, first&maxSources); err != nil {
			return err
		}
		size = len(outputs[0])
	default:
		for range first {
			n, err := d.into(out[size:], &payload, wanted-size)
			if err != nil {
				return err
			}
			size += n
		}
	}
	if size != len(out) || len(payload) > 0 {
		return errComposite
	}
	return nil
}

// Multi consumes a multi-array, which codes len(outputs) strings of at most
// capacity bytes in all. It leaves them end to end in scratch memory.
func (d *Decoder) Multi(outputs [][]byte, src *bitstream.Bytes, capacity int) error {
	first, _ := src.BigEndian(1)
	if first < 0x80 {
		return errMulti
	}
	out, err := d.Scratch(capacity)
	if err != nil {
		return err
	}
	if sources := first & maxSources; sources > 0 {
		used := d.used
		err = d.splice(outputs, out, src, sources)
		d.used = used
		return err
	}
	for i := range outputs {
		n, err := d.into(out, src, len(out))
		if err != nil {
			return err
		}
		outputs[i], out = out[:n], out[n:]
	}
	return nil
}

// splice decodes source strings, and cuts them up into outputs that lie in out.
func (d *Decoder) splice(outputs [][]byte, out []byte, src *bitstream.Bytes, sourceCount int) error {
	var sources [maxSources + 1][]byte
	total := 0
	for i := 1; i <= sourceCount; i++ {
		var err error
		if sources[i], err = d.Array(src, len(out)-total); err != nil {
			return err
		}
		total += len(sources[i])
	}
	p, err := d.readPlan(src, total, len(outputs))
	if err != nil {
		return err
	}

	closed, start, end, widthsUsed := 0, 0, 0, 0
	for _, entry := range p.entries {
		source, width := int(entry), 0
		if p.packed {
			source, width = int(entry&15), int(entry>>4)
		} else if source != 0 {
			if widthsUsed == len(p.widths) {
				return errMulti
			}
			width = int(p.widths[widthsUsed])
		}
		if source > sourceCount || width > maxPieceWidth || closed == len(outputs) {
			return errMulti
		}
		length := 1<<width + p.lengths[widthsUsed&1].Bits(width)
		if p.packed || source != 0 {
			widthsUsed++
		}
		if source == 0 {
			outputs[closed], start = out[start:end], end
			closed++
			continue
		}
		if length > len(sources[source]) {
			return errMulti
		}
		end += copy(out[end:], sources[source][:length])
		sources[source] = sources[source][length:]
	}
	if closed != len(outputs) || end != total || !p.lengths.Met() {
		return errMulti
	}
	return nil
}

// plan says which source each piece of a multi-array comes from. Source 0 ends
// an output.
type plan struct {
	entries []byte
	packed  bool // the widths are the high halves of the entries
	widths  []byte
	lengths bitstream.Pair
}

func (d *Decoder) readPlan(src *bitstream.Bytes, total, outputs int) (p plan, err error) {
	control, ok := src.LittleEndian(2)
	if !ok {
		return p, bitstream.ErrTruncated
	}
	if p.entries, err = d.Array(src, total); err != nil {
		return p, err
	}
	pieces := len(p.entries) - outputs
	if p.packed = control&0x8000 != 0; !p.packed {
		if p.widths, err = d.Array(src, pieces); err != nil {
			return p, err
		}
	}
	region, ok := src.Take(control & 0x3FFF)
	if !ok || pieces <= 0 {
		return p, errMulti
	}
	p.lengths = bitstream.NewPair(region)
	return p, nil
}
