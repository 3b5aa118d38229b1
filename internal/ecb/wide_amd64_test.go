//go:build !noasm

package ecb

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/uefs/uefs/internal/guarded"
)

// Beside VAES, the AES-NI loop would never run more than one pass.
func TestWithoutVAES(t *testing.T) {
	key := [32]byte{1, 2, 3}
	want := make([]byte, 5*aesniStride)
	_, _ = rand.NewChaCha8(key).Read(want)
	got := guarded.New(t, len(want)).Copy(want, false)
	c := New(key)
	c.wide.vaes = false
	c.decryptEach(want)
	if c.Decrypt(got); !bytes.Equal(got, want) {
		t.Fatal("Decrypt disagrees with crypto/aes")
	}
}
