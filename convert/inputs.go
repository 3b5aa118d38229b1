package convert

import (
	"fmt"
	"io"
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/locres"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/usmap"
)

func readAll(f File, limit int64) ([]byte, error) {
	if f.Main.Size() > limit {
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", f.Main.Size(), limit)
	}
	data := make([]byte, f.Main.Size())
	if _, err := io.ReadFull(io.NewSectionReader(f.Main, 0, f.Main.Size()), data); err != nil {
		return nil, &asset.ReadError{Err: err}
	}
	return data, nil
}

// mappings is the user's .usmap, read when it is first needed.
type mappings struct {
	file *File
	warn func(error)

	once   sync.Once
	parsed *schema.Mappings
	err    error
}

// load returns nil and no error if there is no file.
func (m *mappings) load() (*schema.Mappings, error) {
	m.once.Do(func() {
		if m.file == nil {
			return
		}
		var data []byte
		if data, m.err = readAll(*m.file, usmap.MaxSize); m.err == nil {
			m.parsed, m.err = usmap.Parse(data)
		}
		if m.err != nil {
			m.warn(fmt.Errorf("%s: cannot be used as mappings: %w; %s", m.file.Path, m.err, mappingsRemedy(m.err)))
		}
	})
	return m.parsed, m.err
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
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.texts != nil {
		return t.texts, t.files, nil
	}
	texts, files := map[textID]string{}, t.resolver.Translations(t.lang)
	for _, f := range files {
		namespaces, err := readLocres(f)
		if asset.IsReadError(err) {
			return nil, nil, fmt.Errorf("%s: %w", f.Path, err)
		} else if err != nil {
			t.warn(fmt.Errorf("%s: its translations are left out: %w", f.Path, err))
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
	data, err := readAll(f, locres.MaxSize)
	if err != nil {
		return nil, err
	}
	return locres.Parse(data)
}
