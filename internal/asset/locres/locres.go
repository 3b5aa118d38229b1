// Package locres reads the files that hold a game's translations.
package locres

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/asset"
)

// MaxSize bounds a file. The largest games need about a tenth of it.
const MaxSize = 256 << 20

// A Namespace is a group of translations.
type Namespace struct {
	Name    string
	Entries []Entry
}

// An Entry is one translation.
type Entry struct{ Key, Text string }

var magic = []byte{0x0E, 0x14, 0x74, 0x75, 0x67, 0x4A, 0x03, 0xFC, 0x4A, 0x15, 0x90, 0x9D, 0xC3, 0x37, 0x7F, 0x1B}

// The format's versions, by what each added.
const (
	withSharedStrings = 1 + iota
	withKeyHashes
	newestVersion
)

var errString = errors.New("a string index is out of range")

type parser struct {
	asset.Cursor
	version uint8
	shared  []string
}

// Parse reads a whole .locres.
func Parse(data []byte) ([]Namespace, error) {
	p := parser{Cursor: asset.NewCursor(data, nil)}
	if bytes.HasPrefix(data, magic) {
		p.Skip(len(magic))
		p.version = p.U8()
	}
	if p.version > newestVersion {
		return nil, fmt.Errorf("its format is version %d, and the newest known is %d", p.version, newestVersion)
	}
	if p.version >= withSharedStrings {
		p.sharedStrings()
	}
	if p.version >= withKeyHashes {
		p.Skip(4) // the number of entries in all
	}
	var namespaces []Namespace
	for n := p.Count(8); n > 0 && p.Err() == nil; n-- {
		namespace := Namespace{Name: p.key()}
		for n := p.Count(12); n > 0 && p.Err() == nil; n-- {
			namespace.Entries = append(namespace.Entries, p.entry())
		}
		namespaces = append(namespaces, namespace)
	}
	if err := p.Err(); err != nil {
		return nil, fmt.Errorf("it is damaged, or the game changes the format (%w)", err)
	}
	return namespaces, nil
}

func (p *parser) sharedStrings() {
	const absent = -1
	offset, back := p.I64(), p.Pos()
	if offset == absent {
		return
	}
	p.SetPos(int(offset))
	for n := p.Count(4); n > 0 && p.Err() == nil; n-- {
		if p.shared = append(p.shared, p.FString()); p.version >= withKeyHashes {
			p.Skip(4) // the number of uses
		}
	}
	p.SetPos(back)
}

func (p *parser) key() string {
	if p.version >= withKeyHashes {
		p.Skip(4)
	}
	return p.FString()
}

func (p *parser) entry() Entry {
	e := Entry{Key: p.key()}
	p.Skip(4) // the hash of the source text
	if p.version < withSharedStrings {
		e.Text = p.FString()
	} else if i := int(p.I32()); i >= 0 && i < len(p.shared) {
		e.Text = p.shared[i]
	} else {
		p.Fail(errString)
	}
	return e
}
