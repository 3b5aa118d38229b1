package catalog

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/usmap"
)

// mappings are read on first use, and again if that read failed.
type mappings struct {
	file *io.SectionReader
	// unread is set while the last read has failed.
	unread, loaded atomic.Bool
	mu             sync.Mutex
	parsed         *schema.Mappings
}

func (m *mappings) load() *schema.Mappings {
	if m.file == nil || m.loaded.Load() {
		return m.parsed
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.loaded.Load() {
		var err error
		m.parsed, err = usmap.Read(m.file) // the Converter warns of the cause
		m.unread.Store(asset.IsReadError(err))
		m.loaded.Store(!asset.IsReadError(err))
	}
	return m.parsed
}

func (m *mappings) Ancestry(class string) []string { return m.load().Ancestry(class) }
func (m *mappings) TypeNames() []string            { return m.load().TypeNames() }
