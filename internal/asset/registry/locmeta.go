package registry

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// MaxLocmetaSize bounds a .locmeta. Real ones have a few hundred bytes.
const MaxLocmetaSize = 1 << 20

const locmetaMagic = "\x4F\xEE\x4C\xA1\x68\x48\x55\x83\x6C\x4C\x46\xBD\x70\xDA\x50\x7C"

// The versions of a .locmeta, by what each added.
const (
	withCultures = 1 + iota
	withUserContent
	newestLocmeta = withUserContent
)

// A Locmeta describes the translations of one target, such as Game or Engine.
type Locmeta struct {
	version                     uint8
	nativeCulture, nativeLocres string
	cultures                    []string
	isUserContent               bool
}

// ParseLocmeta reads a whole .locmeta of at most MaxLocmetaSize.
func ParseLocmeta(data []byte) (*Locmeta, error) {
	if !bytes.HasPrefix(data, []byte(locmetaMagic)) {
		return nil, errors.New("it does not start as a .locmeta does; it is damaged, or the game changes the format")
	}
	c := asset.NewCursor(data[len(locmetaMagic):], nil)
	m := &Locmeta{version: c.U8()}
	if m.version > newestLocmeta {
		return nil, fmt.Errorf("its format is version %d, and the newest known is %d", m.version, newestLocmeta)
	}
	m.nativeCulture = c.FString()
	m.nativeLocres = c.FString()
	if m.version >= withCultures {
		for range c.Count(4) {
			m.cultures = append(m.cultures, c.FString())
		}
	}
	if m.version >= withUserContent {
		m.isUserContent = c.Bool32()
	}
	if c.Len() > 0 {
		c.Fail(errors.New("bytes follow its last field"))
	}
	if c.Err() != nil {
		return nil, fmt.Errorf("it is damaged, or the game changes the format (%w)", c.Err())
	}
	return m, nil
}

// WriteJSON writes the fields that the file's version has.
func (m *Locmeta) WriteJSON(to io.Writer) error {
	w := &writer{to: to, limit: math.MaxInt64}
	w.Open('{')
	w.intMember("version", int64(m.version))
	w.stringMember("nativeCulture", m.nativeCulture)
	w.stringMember("nativeLocres", m.nativeLocres)
	if m.version >= withCultures {
		writeArray(w, "cultures", slices.Values(m.cultures), w.string)
	}
	if m.version >= withUserContent {
		w.key("userContent")
		w.Raw(fmt.Sprint(m.isUserContent))
	}
	return w.end()
}
