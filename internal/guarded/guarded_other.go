//go:build !unix

package guarded

import "testing"

// allocate has no guards to offer here; the tests still compare results.
func allocate(_ testing.TB, size, _ int) Region {
	return make(Region, size)
}
