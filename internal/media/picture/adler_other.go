//go:build !amd64 || noasm

package picture

import "hash/adler32"

func adlerOf(data []byte) adler { return adler(adler32.Checksum(data)) }
