package entropy

import (
	"errors"

	"github.com/uefs/uefs/internal/oodlestream/internal/bitstream"
)

const maxNestedRunLength = 256 << 10

var errRunLength = errors.New("bad run-length data")

func (d *Decoder) runLength(out []byte, payload bitstream.Bytes) error {
	switch {
	case len(payload) == 0:
		return errRunLength
	case len(payload) == 1:
		Fill(out, payload[0])
		return nil
	case payload[0] == 0:
		return expandRuns(out, payload[1:])
	}
	var nested array
	if err := nested.read(&payload, maxNestedRunLength); err != nil {
		return err
	}
	work, err := d.Scratch(nested.size + len(payload))
	if err != nil {
		return err
	}
	if err := d.decode(work[:nested.size], &nested, nested.size); err != nil {
		return err
	}
	copy(work[nested.size:], payload)
	return expandRuns(out, work)
}

// expandRuns applies the operations at the back of work to the data at its front.
func expandRuns(out, work []byte) error {
	const vector, maxInline = 16, 256
	var value byte
	for len(work) > 0 {
		op := int(work[len(work)-1])
		work = work[:len(work)-1]
		var copied, run int
		switch {
		case op == 0 || op >= 0x30:
			copied, run = 15-op&15, op>>4
		case len(work) == 0:
			return errRunLength
		case op == 1:
			value, work = work[0], work[1:]
			continue
		default:
			operand := op<<8 | int(work[len(work)-1])
			work = work[:len(work)-1]
			switch {
			case op >= 0x10:
				copied, run = operand&63, (operand-0x1000)>>6
			case op >= 9:
				run = 128 * (operand - 0x900 + 1)
			default:
				copied = 64 * (operand - 0x200 + 1)
			}
		}
		if copied > len(work) || copied+run > len(out) {
			return errRunLength
		}
		if copied|run < maxInline && copied+run+vector <= len(out) && copied+vector <= cap(work) {
			// Each loop takes a step even for no bytes, which spares most operations a branch.
			for i := 0; i == 0 || i < copied; i += vector {
				*(*[vector]byte)(out[i : i+vector]) = [vector]byte(work[i : i+vector])
			}
			pattern := uint64(value) * 0x0101010101010101
			for i := 0; i == 0 || i < run; i += vector {
				to := (*[vector]byte)(out[copied+i : copied+i+vector])
				le.PutUint64(to[:], pattern)
				le.PutUint64(to[8:], pattern)
			}
		} else {
			copy(out, work[:copied])
			Fill(out[copied:copied+run], value)
		}
		out, work = out[copied+run:], work[copied:]
	}
	if len(out) > 0 {
		return errRunLength
	}
	return nil
}
