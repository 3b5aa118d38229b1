// Package usmap reads mappings, the files that describe a game's types.
package usmap

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/oodle"
)

// MaxSize bounds a file, and its content once decompressed. The largest games
// need about a tenth of it.
const MaxSize = 64 << 20

var (
	// ErrNewer means a format version or a compression method that is not known.
	ErrNewer = errors.New("it is of a newer format than this program reads")
	// ErrDamaged means that the file is no .usmap, or breaks the format.
	ErrDamaged = errors.New("it is damaged or is no .usmap")
)

// The format's versions, by what each added.
const (
	withEngineVersion = 1 + iota
	withLongNames
	withLargeEnums
	withEnumValues

	newestVersion = withEnumValues
)

// The compression methods.
const (
	methodNone = iota
	methodOodle
	methodBrotli
	methodZstd
)

const magic = 0x30C4

// Parse reads a whole .usmap.
func Parse(data []byte) (*schema.Mappings, error) {
	c := asset.NewCursor(data, nil)
	if c.U16() != magic {
		return nil, ErrDamaged
	}
	version := c.U8()
	if version > newestVersion {
		return nil, fmt.Errorf("%w (version %d; the newest known is %d)", ErrNewer, version, newestVersion)
	}
	if version >= withEngineVersion && c.Bool32() {
		c.Skip(4 + 4) // the engine's versions
		c.Array(20)   // custom versions
		c.Skip(4)     // changelist
	}
	method, storedSize, size := c.U8(), c.U32(), c.U32()
	if method > methodZstd {
		return nil, fmt.Errorf("%w (compression method %d)", ErrNewer, method)
	}
	// Some dumpers state wrong sizes when they do not compress.
	payload, err := c.Rest(), c.Err()
	if method != methodNone && err == nil {
		payload, err = decompress(method, payload[:min(int64(storedSize), int64(len(payload)))], size)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	p := parser{Cursor: asset.NewCursor(payload, nil), version: version}
	mappings := p.mappings()
	if p.Err() != nil {
		return nil, fmt.Errorf("%w (%w)", ErrDamaged, p.Err())
	}
	return mappings, nil
}

func decompress(method uint8, stored []byte, size uint32) ([]byte, error) {
	if size > MaxSize {
		return nil, fmt.Errorf("it claims %d bytes, and the limit is %d", size, MaxSize)
	}
	payload := make([]byte, size)
	var stream io.Reader
	switch method {
	case methodOodle:
		return payload, oodle.Decompress(payload, stored)
	case methodBrotli:
		stream = brotli.NewReader(bytes.NewReader(stored))
	default:
		decoder, err := zstd.NewReader(bytes.NewReader(stored), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*MaxSize))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		stream = decoder
	}
	_, err := io.ReadFull(stream, payload)
	return payload, err
}

// Limits on a payload. Types and members take several times their stored size.
const (
	maxTypeDepth  = 16
	maxItems      = 4 << 20
	maxMemberText = MaxSize
)

var (
	errName    = errors.New("a name index is out of range")
	errTooMany = errors.New("it passes the limits on nesting or counts")
)

type parser struct {
	asset.Cursor
	version uint8
	names   []string
	items   int
	// text is the size of the names that were made from others.
	text int
}

// more counts an item, and reports whether to go on.
func (p *parser) more() bool {
	if p.items++; p.items > maxItems || p.text > maxMemberText {
		p.Fail(errTooMany)
	}
	return p.Err() == nil
}

// length reads a u8 that a version widened to a u16.
func (p *parser) length(widenedIn uint8) int {
	if p.version >= widenedIn {
		return int(p.U16())
	}
	return int(p.U8())
}

func (p *parser) name() string {
	i := int(p.I32())
	if i >= 0 && i < len(p.names) {
		return p.names[i]
	}
	if i != -1 {
		p.Fail(errName)
	}
	return ""
}

func (p *parser) key(name string) string {
	p.text += len(name)
	return strings.ToLower(name)
}

func (p *parser) mappings() *schema.Mappings {
	for n := p.Count(1); n > 0 && p.more(); n-- {
		p.names = append(p.names, string(p.Bytes(p.length(withLongNames))))
	}
	m := &schema.Mappings{Layouts: map[string]*schema.Layout{}, Enums: map[string]schema.Members{}}
	var enums []string
	for n := p.Count(5); n > 0 && p.more(); n-- {
		name := p.name()
		enums, m.Enums[p.key(name)] = append(enums, name), p.members(name)
	}
	for n := p.Count(12); n > 0 && p.more(); n-- {
		layout := p.layout()
		m.Layouts[p.key(layout.Name)] = layout
	}
	p.extensions(m, enums)
	return m
}

func (p *parser) members(enum string) schema.Members {
	members := schema.Members{}
	for i, count := 0, p.length(withLargeEnums); i < count && p.more(); i++ {
		number := int64(i)
		if p.version >= withEnumValues {
			number = p.I64()
		}
		p.addMember(members, enum, p.name(), number)
	}
	return members
}

// addMember keeps the first name of a value, as the engine does.
func (p *parser) addMember(members schema.Members, enum, name string, number int64) {
	if _, taken := members[number]; taken {
		return
	}
	if !strings.Contains(name, "::") {
		name = enum + "::" + name
	}
	p.text += len(name)
	members[number] = name
}

func (p *parser) layout() *schema.Layout {
	layout := &schema.Layout{Name: p.name(), Parent: schema.Type{Name: p.name()}, Slots: int(p.U16())}
	for n := p.U16(); n > 0 && p.more(); n-- {
		layout.Fields = append(layout.Fields, schema.Field{Slot: int(p.U16()), Count: int(p.U8()), Name: p.name(), Type: p.propertyType(0)})
	}
	return layout
}

// simpleTypes are shared by all the fields whose type takes no argument.
var simpleTypes = func() (types [schema.Unknown + 1]schema.Type) {
	for kind := range types {
		types[kind].Kind = schema.Kind(kind)
	}
	return types
}()

func (p *parser) propertyType(depth int) *schema.Type {
	kind := min(schema.Kind(p.U8()), schema.Unknown)
	if depth > maxTypeDepth {
		p.Fail(errTooMany)
	}
	if !p.more() {
		return nil
	}
	switch kind {
	case schema.Struct:
		return &schema.Type{Kind: kind, Name: p.name()}
	case schema.Enum:
		return &schema.Type{Kind: kind, Item: p.propertyType(depth + 1), Name: p.name()}
	case schema.Map:
		return &schema.Type{Kind: kind, Key: p.propertyType(depth + 1), Item: p.propertyType(depth + 1)}
	case schema.Array, schema.Set, schema.Optional:
		return &schema.Type{Kind: kind, Item: p.propertyType(depth + 1)}
	}
	return &simpleTypes[kind]
}

// extensions applies the one extension that matters: the true values of enums.
func (p *parser) extensions(m *schema.Mappings, enums []string) {
	const start = "CEXT\x00"
	if !bytes.HasPrefix(p.Rest(), []byte(start)) {
		return
	}
	p.Skip(len(start))
	for n := p.Count(8); n > 0 && p.more(); n-- {
		id, size := string(p.Bytes(4)), p.Count(1)
		end := p.Pos() + size
		if id == "ENVP" && p.U8() == 0 && int(p.U32()) == len(enums) {
			for _, enum := range enums {
				members := schema.Members{}
				for n := p.Count(12); n > 0 && p.more(); n-- {
					p.addMember(members, enum, p.name(), p.I64())
				}
				if p.more() {
					m.Enums[p.key(enum)] = members
				}
			}
		}
		p.SetPos(end)
	}
}
