package property

import (
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/value"
	"github.com/uefs/uefs/internal/recent"
)

// Strings are the content of a StringTable.
type Strings struct {
	Namespace string
	// Entries maps keys to the text to show, and Metadata keys to further maps.
	Entries, Metadata value.Value
}

func (d *decoder) stringTable(e *Export) {
	s := &Strings{Namespace: d.FString()}
	afterText := d.findAfterText()
	d.collect(value.Map, 8, func(d *decoder) {
		key, source := d.FString(), d.FString()
		afterText(d)
		d.putString(key)
		d.putString(d.translated(s.Namespace, key, source))
	})
	s.Entries = d.take()
	d.optionalMetadata()
	s.Metadata = d.take()
	e.Strings = s
	d.mustEnd()
}

func (d *decoder) textMetadata() {
	mapOf((*decoder).stringValue, mapOf((*decoder).nameValue, (*decoder).stringValue))(d)
}

// optionalMetadata allows for the games whose StringTables end after their entries.
func (d *decoder) optionalMetadata() {
	if d.Len() == 0 {
		d.open(value.Map)
		return
	}
	d.textMetadata()
}

// findAfterText returns the form of entries with which the table ends exactly, or else
// the engine's.
func (d *decoder) findAfterText() func(*decoder) {
	usual := func(*decoder) {}
	if d.entriesFit(usual) {
		return usual
	}
	for _, g := range d.games {
		if g.afterText != nil && d.entriesFit(g.afterText) {
			return g.afterText
		}
	}
	return usual
}

func (d *decoder) entriesFit(afterText func(*decoder)) bool {
	start := d.mark()
	defer d.rewind(&start)
	d.each(8, func(d *decoder) {
		d.StoredString()
		d.StoredString()
		afterText(d)
	})
	d.optionalMetadata()
	return d.ok() && d.Len() == 0
}

// sourceTexts are a StringTable as the texts that point into it need it.
type sourceTexts struct {
	namespace string
	byKey     map[string]string
	// weight is roughly their memory, and what they cost a conversion's budget.
	weight int
}

func (d *decoder) sourceTexts(e *Export) {
	const entryWeight = 64
	texts := &sourceTexts{namespace: d.FString()}
	ahead := d.Cursor
	texts.byKey = make(map[string]string, min(ahead.Count(8), maxLookupCost/entryWeight))
	afterText := d.findAfterText()
	d.each(8, func(d *decoder) {
		key, source := d.FString(), d.FString()
		afterText(d)
		texts.byKey[key] = source
		d.spend(entryWeight + len(key) + len(source))
	})
	d.optionalMetadata()
	d.mustEnd()
	texts.weight = d.spent
	e.texts = texts
}

// A TextCache keeps the StringTables that the conversions of one game have lately
// used. It is safe for concurrent use.
type TextCache struct{ tables *recent.Cache[*sourceTexts] }

// textCacheSize bounds a TextCache, in bytes. A larger table stays while it is in use.
const textCacheSize = 64 << 20

// NewTextCache returns an empty cache.
func NewTextCache() *TextCache {
	return &TextCache{recent.NewElastic[*sourceTexts](textCacheSize, textCacheSize+maxLookupCost)}
}

// textsAt returns the StringTable of an object path, or an empty one.
func (s *session) textsAt(path string) *sourceTexts {
	if table := s.tables[path]; table != nil {
		return table
	}
	s.tables[path] = &sourceTexts{}
	packageName, name, isPath := strings.Cut(path, ".")
	if !isPath {
		return s.tables[path]
	}
	pkg, export, err := s.find(packageName, name)
	var texts *sourceTexts
	if err == nil {
		texts, err = s.textsOf(pkg, export)
	}
	if err != nil {
		s.doWithout(packageName, "texts from it are unresolved", err)
	} else {
		s.tables[path] = texts
	}
	return s.tables[path]
}

// textsOf gives the same result, at the same cost, whether the table is cached or not.
func (s *session) textsOf(pkg *asset.Package, export int) (*sourceTexts, error) {
	const spread = 0x9E3779B97F4A7C15
	key, budget := pkg.File.Key+spread*uint64(export), s.lookupBudget
	var texts *sourceTexts
	if s.Texts != nil {
		texts, _ = s.Texts.tables.Get(key)
	}
	if texts != nil && texts.weight <= budget {
		s.job.Object(pkg, pkg.Exports[export].Class) // the job notes the time of what names it
	} else {
		e, err := s.lookUp(pkg, export, (*decoder).sourceTexts)
		if err != nil {
			return nil, err
		}
		texts = e.texts
		if s.Texts != nil {
			s.Texts.tables.Put(key, texts, texts.weight)
		}
	}
	s.lookupBudget = budget - texts.weight
	return texts, nil
}
