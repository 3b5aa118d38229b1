package main

import (
	"runtime"
	"strings"
	"unsafe"
)

// hideKeys returns a copy of args, and blanks the keys in the original, which
// is the memory that ps shows to every user.
func hideKeys(args []string) []string {
	copied := make([]string, len(args))
	for i, arg := range args {
		copied[i] = strings.Clone(arg)
		key, isKey := strings.CutPrefix(arg, "--key=")
		if isKey = isKey || i > 0 && copied[i-1] == "--key"; !isKey || runtime.GOOS == "windows" {
			continue
		}
		shown := unsafe.Slice(unsafe.StringData(key), len(key))
		for j := range shown {
			shown[j] = '*'
		}
	}
	return copied
}
