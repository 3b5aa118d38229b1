//go:build !amd64 || noasm

package pixel

func decodeBC1(dst []byte, stride int, src []byte) { decodeBC1InGo(dst, stride, src) }

func decodeBC7(dst []byte, stride int, src []byte) { decodeBC7InGo(dst, stride, src) }
