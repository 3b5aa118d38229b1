//go:build !amd64 || noasm

package ecb

// wideCipher does nothing without assembly.
type wideCipher struct{}

func (*wideCipher) init(*[32]byte) {}

func (*wideCipher) decrypt(buf []byte) (rest []byte) { return buf }
