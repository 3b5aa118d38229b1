//go:build !noasm

package ecb

import "github.com/klauspost/cpuid/v2"

// The bytes that each loop decrypts at once: eight registers, which is enough to
// hide the latency of a round.
const (
	aesniStride = 8 * BlockSize
	vaesStride  = 16 * BlockSize
)

// wideCipher decrypts many blocks at once, which crypto/aes offers only in
// other modes.
type wideCipher struct {
	keys        roundKeys
	aesni, vaes bool
}

// roundKeys is the schedule for decryption, in order of use.
type roundKeys [15][BlockSize]byte

func (w *wideCipher) init(key *[32]byte) {
	w.aesni = cpuid.CPU.Supports(cpuid.AESNI)
	w.vaes = cpuid.CPU.Supports(cpuid.AESNI, cpuid.AVX2, cpuid.VAES)
	if w.aesni {
		expandKey(&w.keys, key)
	}
}

// decrypt decrypts as many whole strides as it can and returns what is left.
func (w *wideCipher) decrypt(buf []byte) (rest []byte) {
	if n := len(buf) &^ (vaesStride - 1); w.vaes && n > 0 {
		decryptVAES(&w.keys, buf[:n])
		buf = buf[n:]
	}
	if n := len(buf) &^ (aesniStride - 1); w.aesni && n > 0 {
		decryptAESNI(&w.keys, buf[:n])
		buf = buf[n:]
	}
	return buf
}

//go:noescape
func expandKey(keys *roundKeys, key *[32]byte)

//go:noescape
func decryptAESNI(keys *roundKeys, buf []byte)

//go:noescape
func decryptVAES(keys *roundKeys, buf []byte)
