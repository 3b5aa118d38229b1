package usmap

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
)

// A .jmap describes every object of a running game, and is far larger than its types.
// It is read as a stream, one entry at a time.
const (
	// MaxJmapSize bounds the JSON of a .jmap, once decompressed.
	MaxJmapSize = 2 << 30
	// maxJmapEntry bounds the JSON of one object.
	maxJmapEntry = 16 << 20
)

var (
	errNoTypes  = errors.New("it describes no types")
	errJmapSize = fmt.Errorf("it passes the limits of %d MiB in all and %d MiB an object", MaxJmapSize>>20, maxJmapEntry>>20)
)

type jmapObject struct {
	Type        string               `json:"type"`
	Parent      string               `json:"super_struct"`
	Properties  []jmapProperty       `json:"properties"`
	StructFlags json.RawMessage      `json:"struct_flags"`
	Members     [][2]json.RawMessage `json:"names"`
}

type jmapProperty struct {
	Name       string          `json:"name"`
	Count      int             `json:"array_dim"`
	Flags      json.RawMessage `json:"flags"`
	Type       string          `json:"type"`
	Struct     string          `json:"struct"`
	Enum       string          `json:"enum"`
	Inner      *jmapProperty   `json:"inner"`
	Underlying *jmapProperty   `json:"container"`
	Key        *jmapProperty   `json:"key_prop"`
	Value      *jmapProperty   `json:"value_prop"`
}

// A ration fails once too much has been read in all, or since it was last renewed.
type ration struct {
	io.Reader
	total, entry int64
}

func (r *ration) Read(p []byte) (int, error) {
	if r.total > MaxJmapSize || r.entry > maxJmapEntry {
		return 0, errJmapSize
	}
	n, err := r.Reader.Read(p[:min(len(p), 1<<20)])
	r.total += int64(n)
	r.entry += int64(n)
	return n, err
}

type jmapParser struct {
	collector
	input ration
	json  *json.Decoder
}

func readJmap(stream *bufio.Reader) (*schema.Mappings, error) {
	mappings, err := parseJmap(stream)
	if err == nil || asset.IsReadError(err) {
		return mappings, err
	}
	return nil, fmt.Errorf("%w (%w)", ErrDamaged, err)
}

func parseJmap(stream *bufio.Reader) (*schema.Mappings, error) {
	const gzipMagic, byteOrderMark = "\x1f\x8b", "\uFEFF"
	if startsWith(stream, gzipMagic) {
		unpacked, err := gzip.NewReader(stream)
		if err != nil {
			return nil, err
		}
		stream = bufio.NewReader(unpacked)
	}
	if startsWith(stream, byteOrderMark) {
		_, _ = stream.Discard(len(byteOrderMark)) // they are in the buffer
	}
	p := &jmapParser{input: ration{Reader: stream}}
	p.json = json.NewDecoder(&p.input)
	if err := p.entries(p.section); err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.Discard, &p.input); err != nil { // gzip's checksum is at the end
		return nil, err
	}
	if len(p.layouts) == 0 {
		return nil, errNoTypes
	}
	return p.mappings()
}

func startsWith(stream *bufio.Reader, prefix string) bool {
	start, _ := stream.Peek(len(prefix))
	return string(start) == prefix
}

// entries calls read at the value of each key of a JSON object.
func (p *jmapParser) entries(read func(key string) error) error {
	if opening, err := p.json.Token(); opening != json.Delim('{') {
		return cmp.Or(err, errNoTypes)
	}
	for p.json.More() {
		p.input.entry = 0
		token, err := p.json.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if err := read(key); err != nil {
			return err
		}
	}
	_, err := p.json.Token()
	return err
}

func (p *jmapParser) section(name string) error {
	switch name {
	case "objects":
		return p.entries(p.object)
	case "vtables": // too large to skip in one piece
		return p.entries(p.skip)
	}
	return p.skip(name)
}

func (p *jmapParser) skip(string) error { return p.json.Decode(new(json.RawMessage)) }

// typeAt splits a path such as "/Script/Engine.Actor" or "/Game/A.A_C:Inner".
func typeAt(kind schema.Kind, path string) schema.Type {
	pkg, _, _ := strings.Cut(path, ".")
	return schema.Type{Kind: kind, Name: path[strings.LastIndexAny(path, ".:")+1:], Package: pkg}
}

func (p *jmapParser) object(path string) error {
	var o jmapObject
	if err := p.json.Decode(&o); err != nil {
		return err
	}
	switch o.Type {
	case "Enum":
		return p.enum(path, o.Members)
	case "ScriptStruct", "Class":
		return p.layout(path, &o)
	}
	return nil
}

// keep counts an item that holds on to some text.
func (p *jmapParser) keep(texts ...string) error {
	for _, text := range texts {
		p.text += len(text)
	}
	if !p.count() {
		return errTooMany
	}
	return nil
}

func (p *jmapParser) enum(path string, members [][2]json.RawMessage) error {
	e := enum{typeAt(schema.Enum, path).Name, schema.Members{}}
	for _, member := range members {
		var name string
		var number int64
		if err := cmp.Or(json.Unmarshal(member[0], &name), json.Unmarshal(member[1], &number), p.keep()); err != nil {
			return err
		}
		p.addMember(e, name, number)
	}
	p.enums = append(p.enums, e)
	return p.keep(path)
}

func (p *jmapParser) layout(path string, o *jmapObject) error {
	own := typeAt(schema.Struct, path)
	layout := &schema.Layout{
		Name: own.Name, Package: own.Package, Parent: typeAt(schema.Struct, o.Parent),
		HasSerialiser: bytes.Contains(o.StructFlags, []byte("STRUCT_SerializeNative")),
	}
	for i := range o.Properties {
		stored := &o.Properties[i]
		if bytes.Contains(stored.Flags, []byte("CPF_EditorOnly")) {
			continue // cooking gives it no slot
		}
		t, err := p.propertyType(stored, 0)
		if err != nil {
			return err
		}
		if stored.Count < 1 || stored.Count > math.MaxUint16-layout.Slots {
			return errTooMany
		}
		layout.Fields = append(layout.Fields, schema.Field{Name: stored.Name, Type: t, Slot: layout.Slots, Count: stored.Count})
		layout.Slots += stored.Count
	}
	p.layouts = append(p.layouts, layout)
	return p.keep(path, o.Parent)
}

func (p *jmapParser) propertyType(stored *jmapProperty, depth int) (*schema.Type, error) {
	if stored == nil {
		return &simpleTypes[schema.Unknown], nil
	}
	if depth > maxTypeDepth {
		return nil, errTooMany
	}
	kind := schema.KindOf(strings.Replace(stored.Type, "FUtf8", "Utf8", 1))
	t := typeAt(kind, cmp.Or(stored.Struct, stored.Enum))
	var keyErr, itemErr error
	switch kind {
	case schema.Map:
		t.Key, keyErr = p.propertyType(stored.Key, depth+1)
		t.Item, itemErr = p.propertyType(stored.Value, depth+1)
	case schema.Array, schema.Optional, schema.Set, schema.Enum:
		t.Item, itemErr = p.propertyType(cmp.Or(stored.Inner, stored.Key, stored.Underlying), depth+1)
	}
	return &t, cmp.Or(keyErr, itemErr, p.keep(stored.Name, stored.Struct, stored.Enum))
}
