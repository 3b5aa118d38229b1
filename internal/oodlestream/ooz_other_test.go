//go:build static || !(linux || darwin) || !(amd64 || arm64)

package oodlestream

import "testing"

// loadOoz finds no peer in a build that cannot load libraries.
func loadOoz(*testing.B) []decompressor { return nil }
