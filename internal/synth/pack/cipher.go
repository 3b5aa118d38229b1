package pack

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
)

const ivSize = 12

// A sealer pads and encrypts. The zero value does neither.
type sealer struct {
	aes     cipher.Block
	counter bool // CTR rather than ECB
	ivs     uint64
	scratch []byte
}

func newSealer(key []byte, counter bool) (s sealer, err error) {
	if key != nil {
		s.aes, err = aes.NewCipher(key)
		s.counter = counter
	}
	return s, err
}

// nextIV returns a nonce that is new in this container, or nil if none is needed.
func (s *sealer) nextIV() []byte {
	if !s.counter {
		return nil
	}
	s.ivs++
	return binary.LittleEndian.AppendUint64([]byte("uefs"), s.ivs)
}

// pad fills data up to whole cipher blocks as the engine does, by repeating its
// start. The result is valid until the next call.
func (s *sealer) pad(data []byte) []byte {
	if s.aes == nil {
		return data
	}
	s.scratch = append(s.scratch[:0], data...)
	for i := 0; len(s.scratch)%aes.BlockSize != 0; i++ {
		s.scratch = append(s.scratch, s.scratch[i])
	}
	return s.scratch
}

// seal pads and encrypts data, which lies at position in the stream of iv. The
// result is valid until the next call.
func (s *sealer) seal(data, iv []byte, position int64) []byte {
	data = s.pad(data)
	switch {
	case s.counter:
		start := binary.BigEndian.AppendUint32(iv[:ivSize:ivSize], uint32(position/aes.BlockSize))
		cipher.NewCTR(s.aes, start).XORKeyStream(data, data)
	case s.aes != nil:
		for rest := data; len(rest) > 0; rest = rest[aes.BlockSize:] {
			s.aes.Encrypt(rest, rest)
		}
	}
	return data
}
