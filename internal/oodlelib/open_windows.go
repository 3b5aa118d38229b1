//go:build !static && (amd64 || arm64)

package oodlelib

import "golang.org/x/sys/windows"

func open(path string) (uintptr, error) {
	// Its dependencies come from the system, never from the game's folder.
	library, err := windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	return uintptr(library), err
}

func lookUp(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}
