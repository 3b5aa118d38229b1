//go:build !static && (linux || darwin) && (amd64 || arm64)

package oodlelib

import "github.com/ebitengine/purego"

func open(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookUp(library uintptr, name string) (uintptr, error) {
	return purego.Dlsym(library, name)
}
