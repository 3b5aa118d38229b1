package texture

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/pixel"
)

const (
	// The properties before the first entry are short, so a little is searched first.
	shortSearch = 4 << 10
	longSearch  = 64 << 10
	// maxTrials bounds the readings that are tried for one export.
	maxTrials = 16
	// maxEntries bounds the formats of one export.
	maxEntries = 8

	layoutAdvice = "it is damaged, which `uefs verify` shows, or the game changes the format"
)

var (
	errEditorAsset = errors.New("it is an editor asset, and only cooked textures are supported")
	errNoEntry     = errors.New("it names no pixel format, so it holds no pixels; a server is cooked that way")
	errNoLayout    = errors.New("its pixels are in no known layout")
)

// Read finds the entry of a texture export: the first whose format can be decoded,
// or else the first. It reads only the headers of the mips, and no side file.
func Read(p *asset.Package, export int) (*Texture, error) {
	s := search{pkg: p, export: export, shape: shapeOf(p, export), reader: p.ReadExport(export)}
	namesFormat := slices.ContainsFunc(p.Names, isFormatName)
	if namesFormat && s.reader.Err() == nil {
		s.run()
	}
	s.reader.Restart(0)
	switch {
	case s.found != nil:
		return s.found, nil
	case asset.IsReadError(s.reader.Err()):
		return nil, s.reader.Err()
	case s.failure != nil:
		return nil, fmt.Errorf("%w (%w); %s", errNoLayout, s.failure, layoutAdvice)
	case s.shape == unknownShape:
		return nil, ErrNotTexture
	case s.reader.Err() != nil:
		return nil, s.reader.Err()
	case !p.Cooked():
		return nil, errEditorAsset
	case !namesFormat:
		return nil, errNoEntry
	}
	return nil, fmt.Errorf("%w; %s", errNoLayout, layoutAdvice)
}

// A search looks for the string that names the format of an export's first entry.
type search struct {
	pkg    *asset.Package
	export int
	shape  shape
	reader *asset.ExportReader

	trials int
	found  *Texture
	// failure is that of the reading which got furthest.
	failure  error
	furthest int64
}

func (s *search) run() {
	const lengthSize = 4
	from := int64(lengthSize)
	for _, limit := range [...]int{shortSearch, longSearch} {
		for s.found == nil && s.trials < maxTrials {
			s.reader.Restart(0)
			head := s.reader.Peek(limit)
			i := bytes.Index(head[min(from, int64(len(head))):], []byte(formatPrefix))
			if i < 0 {
				break
			}
			s.tryString(from + int64(i) - lengthSize)
			from += int64(i) + 1
		}
	}
}

// tryString tries each layout that has the name of the format where it should be.
func (s *search) tryString(at int64) {
	r := s.reader
	r.Restart(at)
	format := r.FString()
	if r.Err() != nil || !isFormatName(format) {
		return
	}
	for _, l := range layouts {
		start := at - l.stringOffset()
		r.Restart(start)
		if s.found != nil || start < 0 || r.FName() != format {
			continue
		}
		s.trials++
		s.tryEntries(start, l)
	}
}

func (s *search) tryEntries(start int64, l layout) {
	r := entryReader{ExportReader: s.reader, layout: l, pkg: s.pkg, export: s.export, shape: s.shape}
	r.mipsElsewhere = r.saysMipsAreElsewhere(start)
	r.Restart(start)
	first := r.entry()
	if r.Err() != nil {
		if s.failure == nil || r.Pos() > s.furthest {
			s.failure = fmt.Errorf("%.40s: %w", first.Format, r.Err())
			s.furthest = r.Pos()
		}
		return
	}
	s.found = first
	next := first
	for range maxEntries {
		if r.Err() != nil {
			return
		}
		if pixel.Named(next.Format).CanDecode() {
			s.found = next
			return
		}
		next = r.entry()
	}
}
