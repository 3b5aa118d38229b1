//go:build unix

package guarded

import (
	"testing"

	"golang.org/x/sys/unix"
)

func allocate(t testing.TB, size, page int) Region {
	t.Helper()
	mapping, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(mapping) })
	region := mapping[page : page+size : page+size]
	if err := unix.Mprotect(region, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return region
}
