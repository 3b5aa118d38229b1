package oodlestream

import (
	"sync"

	"github.com/uefs/uefs/internal/oodlestream/internal/lz"
)

// A decoder takes 3 MiB, and a sync.Pool alone would keep one for each thread
// that has had a turn. So it holds only those beyond the first few.
var (
	idleDecoders = make(chan *lz.Decoder, 4)
	moreDecoders = sync.Pool{New: func() any { return new(lz.Decoder) }}
)

func takeDecoder() *lz.Decoder {
	select {
	case d := <-idleDecoders:
		return d
	default:
		return moreDecoders.Get().(*lz.Decoder)
	}
}

func returnDecoder(d *lz.Decoder) {
	select {
	case idleDecoders <- d:
	default:
		moreDecoders.Put(d)
	}
}
