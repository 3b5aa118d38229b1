package audio

import (
	"sync"

	"github.com/uefs/uefs/internal/asset"
)

// Lazy is sync.OnceValues, except that it tries again after a failure of the
// source, which may pass.
func Lazy[Value any](compute func() (Value, error)) func() (Value, error) {
	var (
		mu    sync.Mutex
		known bool
		value Value
		err   error
	)
	return func() (Value, error) {
		mu.Lock()
		defer mu.Unlock()
		if !known {
			value, err = compute()
			known = !asset.IsReadError(err)
		}
		return value, err
	}
}
