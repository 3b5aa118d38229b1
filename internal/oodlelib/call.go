//go:build !static && (linux || darwin || windows) && (amd64 || arm64)

package oodlelib

import (
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

const entryPoint = "OodleLZ_Decompress"

func load(path string) (func(dst, src []byte) error, error) {
	library, err := open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: it must be a library for this system and CPU", err)
	}
	address, err := lookUp(library, entryPoint)
	if err != nil {
		return nil, fmt.Errorf("not an Oodle library: it has no %s", entryPoint)
	}
	return func(dst, src []byte) error { return call(address, dst, src) }, nil
}

func call(address uintptr, dst, src []byte) error {
	if len(dst) == 0 && len(src) == 0 {
		return nil
	}
	const (
		noChecksum = 0
		silent     = 0
		unthreaded = 3
	)
	decoded, _, _ := purego.SyscallN(address,
		uintptr(unsafe.Pointer(unsafe.SliceData(src))), uintptr(len(src)),
		uintptr(unsafe.Pointer(unsafe.SliceData(dst))), uintptr(len(dst)),
		fuzzSafe(src), noChecksum, silent,
		0, 0, // no earlier window
		0, 0, // no callback
		0, 0, // the library allocates its scratch memory
		unthreaded)
	if decoded == 0 || int(decoded) != len(dst) {
		return fmt.Errorf("corrupt Oodle stream: the library decoded %d of %d bytes", int(decoded), len(dst))
	}
	return nil
}

// fuzzSafe returns 1 to ask for a decoder that is safe on any input. It returns
// 0 for the old codecs, some of which have no such decoder and would be refused.
func fuzzSafe(src []byte) uintptr {
	const kraken, mermaid, leviathan = 6, 10, 12
	if len(src) < 2 || src[0]&0x3F != 0x0C {
		return 1
	}
	if codec := src[1] & 0x7F; codec == kraken || codec == mermaid || codec >= leviathan {
		return 1
	}
	return 0
}
