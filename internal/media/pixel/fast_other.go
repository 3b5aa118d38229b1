//go:build !amd64 || noasm

package pixel

var (
	decodeBC1 = decodeBC1InGo
	decodeBC3 = decodeBC3InGo
	decodeBC4 = decodeBC4InGo
	decodeBC5 = decodeBC5InGo
	decodeBC7 = decodeBC7InGo
)
