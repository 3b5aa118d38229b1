package convert

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/locres"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/usmap"
)

// mappings is the user's .usmap or .jmap, read when it is first needed.
type mappings struct {
	file *File
	warn func(error)

	mutex  sync.Mutex
	loaded atomic.Bool
	parsed *schema.Mappings
	err    error
	// lastFailure is the last failure to get the file's bytes.
	lastFailure atomic.Pointer[error]
}

// load returns nil and no error if there is no file. After a failure to get its
// bytes, the next call tries again.
func (m *mappings) load() (*schema.Mappings, error) {
	if m.file == nil || m.loaded.Load() {
		return m.parsed, m.err
	}
	isFirst, err := m.read()
	if err != nil {
		return nil, err
	}
	if isFirst && m.err != nil {
		m.warn(fmt.Errorf("%s: cannot be used as mappings: %w; %s", m.file.Path, m.err, mappingsRemedy(m.err)))
	}
	return m.parsed, m.err
}

// read gives no warning itself, since a listener may start another conversion.
func (m *mappings) read() (isFirst bool, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.loaded.Load() {
		return false, nil
	}
	parsed, err := usmap.Read(m.file.Main)
	if asset.IsReadError(err) {
		err = fmt.Errorf("%s: %w", m.file.Path, err)
		m.lastFailure.Store(&err)
		return false, err
	}
	m.parsed, m.err = parsed, err
	m.loaded.Store(true)
	return true, nil
}

// failureSince returns a failure to read the file that is later than the one given. The
// library asks for mappings too, and has no way to report that.
func (m *mappings) failureSince(earlier *error) error {
	if last := m.lastFailure.Load(); last != earlier {
		return *last
	}
	return nil
}

// Ancestry implements asset.Types.
func (m *mappings) Ancestry(class string) []string {
	parsed, _ := m.load()
	return parsed.Ancestry(class)
}

// TypeNames implements asset.Types.
func (m *mappings) TypeNames() []string {
	parsed, _ := m.load()
	return parsed.TypeNames()
}

// translations are the .locres files of one language, read when first needed.
type translations struct {
	resolver Resolver
	lang     string
	warn     func(error)

	mutex sync.Mutex
	files []File
	texts map[textID]string
}

type textID struct{ namespace, key string }

// load fails if a file cannot be read, since source text would then pass for the
// translation. The next call tries again.
func (t *translations) load() (map[textID]string, []File, error) {
	var warnings []error
	defer func() { // with the lock released, since a listener may start another conversion
		for _, warning := range warnings {
			t.warn(warning)
		}
	}()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.texts != nil {
		return t.texts, t.files, nil
	}
	texts, files := map[textID]string{}, t.resolver.Translations(t.lang)
	for _, f := range files {
		namespaces, err := readLocres(f)
		switch {
		case asset.IsReadError(err):
			return nil, nil, fmt.Errorf("%s: %w", f.Path, err)
		case errors.Is(err, locres.ErrIncomplete):
			warnings = append(warnings, fmt.Errorf("%s: %w", f.Path, err))
		case err != nil:
			warnings = append(warnings, fmt.Errorf("%s: its translations are left out: %w", f.Path, err))
		}
		for _, namespace := range namespaces {
			for _, entry := range namespace.Entries {
				id := textID{namespace.Name, entry.Key}
				if _, taken := texts[id]; !taken {
					texts[id] = entry.Text
				}
			}
		}
	}
	t.texts, t.files = texts, files
	return texts, files, nil
}

func readLocres(f File) ([]locres.Namespace, error) {
	data, err := asset.ReadAll(f.Main, locres.MaxSize)
	if err != nil {
		return nil, err
	}
	return locres.Parse(data)
}
