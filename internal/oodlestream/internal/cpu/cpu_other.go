//go:build !amd64 || noasm

package cpu

func supported() bool { return false }
