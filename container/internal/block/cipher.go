package block

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"

	"github.com/uefs/uefs/internal/ecb"
)

// IVSize is the length of the nonce that counter mode stores.
const IVSize = 12

// A Key is an AES-256 key, expanded for both modes.
type Key struct {
	ecb *ecb.Cipher
	ctr cipher.Block
}

// NewKey expands a key.
func NewKey(secret [32]byte) *Key {
	ctr, _ := aes.NewCipher(secret[:]) // fails only for other key lengths
	return &Key{ecb: ecb.New(secret), ctr: ctr}
}

// Check returns a short value that tells keys apart and does not reveal them.
func (k *Key) Check() uint32 {
	var zeros [aes.BlockSize]byte
	k.ecb.Decrypt(zeros[:])
	return binary.BigEndian.Uint32(zeros[:])
}

// A Cipher says how some bytes are encrypted. The zero value means not at all.
type Cipher struct {
	Key *Key
	IV  *[IVSize]byte // nil for ECB
}

// Padded returns how many bytes on disk hold n bytes of content.
func (c Cipher) Padded(n int64) int64 {
	if c.Key == nil {
		return n
	}
	return Up16(n)
}

// Up16 rounds up to whole cipher blocks.
func Up16(n int64) int64 { return (n + 15) &^ 15 }

// Decrypt works in place on the whole cipher blocks of data, which lies at
// position, a multiple of 16, in what was encrypted.
func (c Cipher) Decrypt(data []byte, position int64) {
	switch {
	case c.Key == nil:
	case c.IV == nil:
		c.Key.ecb.Decrypt(data[:len(data)&^15])
	default:
		counter := make([]byte, aes.BlockSize)
		copy(counter, c.IV[:])
		binary.BigEndian.PutUint32(counter[IVSize:], uint32(position/aes.BlockSize))
		cipher.NewCTR(c.Key.ctr, counter).XORKeyStream(data, data)
	}
}
