package oodlestream

import (
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/oodlestream/internal/lz"
)

// A decoder takes 1 to 3 MiB, and a sync.Pool alone would keep one for each thread
// that has had a turn. So it holds only those beyond the first few. Of those, the
// first that is idle is taken, as it is the likeliest to be in the cache.
var (
	idleDecoders [4]atomic.Pointer[lz.Decoder]
	moreDecoders = sync.Pool{New: func() any { return new(lz.Decoder) }}
)

func takeDecoder() *lz.Decoder {
	for i := range idleDecoders {
		d := idleDecoders[i].Swap(nil)
		if d != nil {
			return d
		}
	}
	return moreDecoders.Get().(*lz.Decoder)
}

func returnDecoder(d *lz.Decoder) {
	for i := range idleDecoders {
		kept := idleDecoders[i].CompareAndSwap(nil, d)
		if kept {
			return
		}
	}
	moreDecoders.Put(d)
}
