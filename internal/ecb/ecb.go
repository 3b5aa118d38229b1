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
	wide  wideCipher
}

// New expands key.
func New(key [32]byte) *Cipher {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		panic(err) // NewCipher refuses only key sizes other than 16, 24 and 32.
	}
	c := &Cipher{block: block}
	c.wide.init(&key)
	return c
}

// Decrypt decrypts the whole blocks of buf in place. Bytes after the last
// whole block are left as they are.
func (c *Cipher) Decrypt(buf []byte) {
	c.decryptEach(c.wide.decrypt(buf))
}

// decryptEach is the portable way, one block at a time.
func (c *Cipher) decryptEach(buf []byte) {
	for ; len(buf) >= BlockSize; buf = buf[BlockSize:] {
		c.block.Decrypt(buf, buf)
	}
}
