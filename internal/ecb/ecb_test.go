package ecb

import (
	"bytes"
	"encoding/hex"
	"math/rand/v2"
	"testing"

	"github.com/uefs/uefs/internal/guarded"
)

// The AES-256 example of FIPS 197, often enough to pass through every loop.
func TestKnownAnswer(t *testing.T) {
	var key [32]byte
	for i := range key {
		key[i] = byte(i)
	}
	encrypted, _ := hex.DecodeString("8ea2b7ca516745bfeafc49904b496089")
	plain, _ := hex.DecodeString("00112233445566778899aabbccddeeff")
	const blocks, tail = 32 + 8 + 3, "not a block"
	buf := append(bytes.Repeat(encrypted, blocks), tail...)
	New(key).Decrypt(buf)
	if want := append(bytes.Repeat(plain, blocks), tail...); !bytes.Equal(buf, want) {
		t.Fatalf("got %x", buf)
	}
}

func FuzzDecrypt(f *testing.F) {
	for size := range uint16(80) {
		f.Add([]byte{byte(size)}, size*13)
	}
	region := guarded.New(f, 1<<16)
	f.Fuzz(func(t *testing.T, seed []byte, size uint16) {
		var key [32]byte
		copy(key[:], seed)
		random, encrypted := rand.NewChaCha8(key), make([]byte, size)
		_, _ = random.Read(key[:])
		_, _ = random.Read(encrypted)
		c, want := New(key), bytes.Clone(encrypted)
		c.decryptEach(want)
		for _, front := range []bool{true, false} {
			got := region.Copy(encrypted, front)
			if c.Decrypt(got); !bytes.Equal(got, want) {
				t.Fatal("Decrypt disagrees with crypto/aes")
			}
		}
	})
}
