//go:build !static && (linux || darwin) && (amd64 || arm64)

package oodlestream

import (
	"errors"
	"os"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"
)

// loadOoz returns the peer that UEFS_OOZ names, if it does.
func loadOoz(b *testing.B) []decompressor {
	name := os.Getenv("UEFS_OOZ")
	if name == "" {
		return nil
	}
	library, err := purego.Dlopen(name, purego.RTLD_NOW)
	if err != nil {
		b.Fatal(err)
	}
	entry, err := purego.Dlsym(library, "Ooz_Decompress")
	if err != nil {
		b.Fatal(err)
	}
	return []decompressor{func(dst, src []byte) error {
		size, _, _ := purego.SyscallN(entry,
			uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)), uintptr(unsafe.Pointer(&dst[0])), uintptr(len(dst)),
			0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
		if int(int32(size)) != len(dst) {
			return errors.New("ooz refused it")
		}
		return nil
	}}
}
