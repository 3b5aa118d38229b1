// Package ecb decrypts AES-256 in ECB mode, which is how Unreal Engine
// encrypts containers.
package ecb

import (
	"crypto/aes"
	"crypto/cipher"
)

// BlockSize is the unit of encryption in bytes.
const BlockSize = aes.BlockSize

// Cipher decrypts with one key. It is safe for concurrent use.
type Cipher struct {
	block cipher.Block
}

// New expands key.
func New(key [32]byte) *Cipher {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		panic(err) // NewCipher refuses only key sizes other than 16, 24 and 32.
	}
	return &Cipher{block: block}
}

// Decrypt decrypts the whole blocks of buf in place. Bytes after the last
// whole block are left as they are.
func (c *Cipher) Decrypt(buf []byte) {
	for ; len(buf) >= BlockSize; buf = buf[BlockSize:] {
		c.block.Decrypt(buf, buf)
	}
}
