//go:build static || !(linux || darwin || windows) || !(amd64 || arm64)

package oodlelib

import "errors"

func load(string) (func(dst, src []byte) error, error) {
	return nil, errors.New("this build cannot load libraries: use one made without the static tag, for 64-bit Linux, macOS or Windows")
}
