package render

import (
	"math"

	"github.com/uefs/uefs/internal/asset/value"
)

// Media describe the texture, sound or mesh in an export's native data.
type Media struct {
	key string
	// fields is a struct.
	fields value.Value
}

// NewMedia returns a description with no fields yet, to be written under a key.
func NewMedia(key string) *Media { return &Media{key, value.Value{{Kind: value.Struct}}} }

func (m *Media) add(n value.Node) {
	m.fields = append(m.fields, n)
	m.fields[0].Span++
}

// String adds a field.
func (m *Media) String(name, text string) {
	m.add(value.Node{Name: name, Kind: value.String, Text: text})
}

// Int adds a field.
func (m *Media) Int(name string, n int64) {
	m.add(value.Node{Name: name, Kind: value.Int, Bits: uint64(n)})
}

// Float adds a field.
func (m *Media) Float(name string, f float64) {
	m.add(value.Node{Name: name, Kind: value.Float64, Bits: math.Float64bits(f)})
}

// Bool adds a field.
func (m *Media) Bool(name string, set bool) {
	n := value.Node{Name: name, Kind: value.Bool}
	if set {
		n.Bits = 1
	}
	m.add(n)
}

// Strings adds a field that is an array.
func (m *Media) Strings(name string, texts []string) {
	m.add(value.Node{Name: name, Kind: value.Array, Span: int32(len(texts))})
	for _, text := range texts {
		m.String("", text)
	}
}

func (w *rowsWriter) media(p *Package, export int) {
	if m := p.Media(export); m != nil {
		w.key(m.key)
		w.value(m.fields)
	}
}
