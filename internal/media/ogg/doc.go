// Package ogg wraps packets of Vorbis or Opus as an Ogg file whose size is known
// before the packets are read, and describes files that are Ogg already.
//
// The size promised is a little too large. The first read walks the packets to
// plan the pages, and the bytes left over become zeros at the end of the comment
// packet, which decoders ignore. Each page is then made when it is read.
//
// A position counts frames from the start; Ogg calls it the granule position.
// Lacing is the bytes in a page's header that give the lengths of its packets.
package ogg
