package convert

import (
	"sync"
	"time"

	"github.com/uefs/uefs/internal/asset"
)

const (
	// heavyWeight is the size of a parsed header that the library may not keep.
	heavyWeight = 8 << 20
	// heavyLifetime is how long such a header outlasts its last use.
	heavyLifetime = 10 * time.Second
)

// A heavyHeader keeps the last very large header, so that converting its exports one
// by one parses it once.
type heavyHeader struct {
	mutex   sync.Mutex
	pkg     *asset.Package
	modTime time.Time
	expiry  *time.Timer
}

// open is job.Open, for a job that has opened nothing yet.
func (h *heavyHeader) open(job *asset.Job, f File) (*asset.Package, error) {
	if pkg, modTime := h.get(f.Key); pkg != nil {
		job.Touch(modTime)
		return pkg, nil
	}
	pkg, err := job.Open(f)
	if err == nil && pkg.Weight() >= heavyWeight {
		h.put(pkg, job.ModTime())
	}
	return pkg, err
}

func (h *heavyHeader) get(key uint64) (*asset.Package, time.Time) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.pkg == nil || h.pkg.File.Key != key {
		return nil, time.Time{}
	}
	h.expiry.Reset(heavyLifetime)
	return h.pkg, h.modTime
}

func (h *heavyHeader) put(pkg *asset.Package, modTime time.Time) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.pkg = pkg
	h.modTime = modTime
	if h.expiry == nil {
		h.expiry = time.AfterFunc(heavyLifetime, h.drop)
	}
	h.expiry.Reset(heavyLifetime)
}

func (h *heavyHeader) drop() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.pkg = nil
}
