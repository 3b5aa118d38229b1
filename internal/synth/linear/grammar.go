// Package linear makes Splinter Cell .lin files for tests and benchmarks. Generate
// invents ordinary packages, and Record reads any packages with real seeks, as the
// game's build tool did. Neither shares code with package lin.
package linear

import (
	"strconv"
	"strings"
	"sync"
)

// grammars say what each class reads. A number is that many bytes. [x] is a compact
// count of x, and {x} a count of four bytes. A capital starts another grammar. The
// other words are in perform, or else the medium's own.
var grammars = map[string]string{
	"TextBuffer":       "Object 8 str",
	"Field":            "Object ref:super ref:next",
	"Const":            "Field str",
	"Enum":             "Field [name]",
	"Property":         "Field dimension propertyflags",
	"IntProperty":      "Property",
	"FloatProperty":    "Property",
	"BoolProperty":     "Property",
	"NameProperty":     "Property",
	"StrProperty":      "Property",
	"PointerProperty":  "Property",
	"ByteProperty":     "Property ref",
	"ObjectProperty":   "Property ref",
	"DelegateProperty": "Property ref",
	"ClassProperty":    "ObjectProperty ref",
	"StructProperty":   "Property ref:struct",
	"ArrayProperty":    "Property ref:inner",
	"Struct":           "Field ref ref:child name structflags 4 4 code link",
	"Function":         "Struct 2 1 functionflags",
	"State":            "Struct 8 8 2 4",
	"Class":            "State 4 16 [ref 8] [name] ref name hidden defaults",

	"Object":             "frame tags",
	"Texture":            "Object [mip 4 4 2]",
	"Cubemap":            "Texture",
	"Palette":            "Object [4]",
	"Font":               "Object [ref:texture [16]] 4 [4] 4",
	"Sound":              "Object 4 lipsync",
	"Primitive":          "Object 25 16",
	"Mesh":               "Primitive",
	"StaticMeshInstance": "Object [4] 4",
	"ConvexVolume":       "Primitive [16 [12]] [16] 25",
	"Polys":              "Object polygons",
	"LevelBase":          "Object actors str str str str [str] 8",
	"Level":              "LevelBase ref:model 4 ref Refs4 Refs4 Refs4 Refs4 str preload:model 28 [shape] [4] node",
	"StaticMesh":         "Primitive [32] 4 [2] 4 [2] 4 [18 ref:texture] 25 [collision] [12] [ref:texture] triangles meshversion",
	"Model": "Primitive [12] [12] [25 ci ci ci ci ci ci ci 51] [ref:texture 4 ci ci ci ci ci ci ref:actor 16] [ci ci] 4 {ref:actor 20} " +
		"ref:polys preload:polys [174 ci ci ci ci] [ref:texture [1] 12] [25] [4] [ci ci ci 8] [ref:actor] 8 [[28] 4]",
	"LodMesh": "Primitive 8 [4] [38] [ref:texture] 36 [2] [2] [8] [2] [10] [8] 24",
	"SkeletalMesh": "LodMesh [12] [name 56] ref:animation 4 [[2] 4] [4] [name] [name] [48] " +
		"[16] [20] [16] [18] [18] [2] poses",
	"MeshAnimation": "Object 4 [name 8] [24 [4] [Track] Track] [name [name] 8 [4 name name] 5]",
	"ESoftBody":     "Primitive 8 ref:texture softbody",
	"ESBPatch":      "ESoftBody",
	"ESBRope":       "ESoftBody",
	"ESBChain":      "ESoftBody",
	"ESBStripDoor":  "ESoftBody",

	"Refs4": "ref ref ref ref",
	"Track": "[8] [12] [2]",
}

// gameTokens are the operands of the game's bytecode, below the native calls.
var gameTokens = map[int]string{
	0x00: "ref:variable", 0x01: "ref:variable", 0x02: "ref:variable", 0x03: "", 0x04: "expr", 0x05: "1 expr", 0x06: "2",
	0x07: "2 expr", 0x08: "", 0x09: "2 expr", 0x0A: "case", 0x0B: "", 0x0C: "labels", 0x0D: "expr", 0x0E: "expr",
	0x0F: "expr expr", 0x10: "expr expr", 0x11: "expr expr expr expr", 0x12: "expr 3 expr", 0x13: "ref:class expr",
	0x14: "expr expr", 0x15: "", 0x16: "", 0x17: "", 0x18: "2 expr", 0x19: "expr 3 expr", 0x1A: "expr expr", 0x1B: "name args",
	0x1C: "ref:function args", 0x1D: "4", 0x1E: "4", 0x1F: "text", 0x20: "ref", 0x21: "name", 0x22: "12", 0x23: "12", 0x24: "1",
	0x25: "", 0x26: "", 0x27: "", 0x28: "", 0x29: "ref:variable", 0x2A: "", 0x2B: "", 0x2C: "1", 0x2D: "", 0x2E: "ref:class expr",
	0x2F: "expr 2", 0x30: "", 0x31: "", 0x32: "ref:struct expr expr", 0x33: "ref:struct expr expr", 0x34: "widetext", 0x35: "",
	0x36: "ref:variable expr", 0x37: "expr", 0x38: "name args", 0x39: "1 expr",
	0x3A: "", 0x3B: "", 0x3C: "", 0x3D: "", 0x3E: "", 0x3F: "", 0x40: "expr expr expr", 0x41: "expr expr expr", 0x42: "13",
}

const (
	gameVersion = 100
	endOfArgs   = 0x16
	debugToken  = 0x42
)

// operandsOf also knows the two stock engines of the fixtures.
func operandsOf(token, version int) string {
	switch {
	case token >= 0x70:
		return "args"
	case token >= 0x60:
		return "1 args"
	case version < gameVersion && token >= 0x39:
		return "expr"
	case version > gameVersion && token >= 0x3B && token <= 0x3E:
		return "args"
	case version > gameVersion && token >= 0x43:
		return map[int]string{0x43: "ref name args", 0x44: "name", 0x45: "expr expr"}[token]
	}
	return gameTokens[token]
}

// A medium is the direction in which a grammar runs: a writer invents what a
// reader finds.
type medium interface {
	raw(n int)
	// count is a compact one, of items of a size, or of 0 if theirs varies.
	count(itemSize int) int
	// number has four bytes. A writer picks one of the choices.
	number(choices ...int) int
	word(word, role string)
}

type term struct {
	size       int
	word, role string
	open       byte
	items      []term
}

var parsed sync.Map

func run(m medium, grammar string) {
	terms, found := parsed.Load(grammar)
	if !found {
		words := strings.Fields(strings.NewReplacer("[", "[ ", "]", " ]", "{", "{ ", "}", " ]").Replace(grammar))
		terms = parse(&words)
		parsed.Store(grammar, terms)
	}
	runTerms(m, terms.([]term))
}

func parse(words *[]string) (terms []term) {
	for len(*words) > 0 {
		var t term
		word := (*words)[0]
		switch *words = (*words)[1:]; {
		case word == "]":
			return terms
		case word == "[" || word == "{":
			t.open, t.items = word[0], parse(words)
		case word[0] <= '9':
			t.size, _ = strconv.Atoi(word)
		default:
			t.word, t.role, _ = strings.Cut(word, ":")
		}
		terms = append(terms, t)
	}
	return terms
}

func runTerms(m medium, terms []term) {
	for _, t := range terms {
		switch {
		case t.size > 0:
			m.raw(t.size)
		case t.open == '{':
			for range m.number(0, 1, 2, 3) {
				runTerms(m, t.items)
			}
		case t.open == '[' && len(t.items) == 1 && t.items[0].size > 0:
			m.raw(t.items[0].size * m.count(t.items[0].size))
		case t.open == '[':
			for range m.count(0) {
				runTerms(m, t.items)
			}
		case t.word[0] <= 'Z':
			run(m, grammars[t.word])
		default:
			perform(m, t)
		}
	}
}

// perform runs the parts whose shape depends on a value in them.
func perform(m medium, t term) {
	switch t.word {
	case "polygons":
		for range m.number(m.number(1, 2, 3)) { // the count is stored twice
			m.raw(48 + 12*m.count(0))
			run(m, "4 ref:actor ref:texture name ci ci")
		}
	case "shape":
		m.raw(map[int]int{1: 28, 2: 28, 4: 28, 8: 28, 64: 28, 16: 40, 32: 40}[m.number(1, 2, 4, 8, 16, 32, 64, 128)])
	case "node":
		switch m.number(0, 1, 2, 4, 8, 16, 16, 16) {
		case 2, 4, 8:
			run(m, "4 node node")
		case 16:
			m.raw(8)
		}
	case "collision":
		if triangles := m.count(0); triangles > 0 {
			m.raw(2*triangles + 25)
		} else {
			m.raw(8)
		}
	case "meshversion":
		if m.number(7, 8, 9) >= 8 {
			m.raw(4)
		}
	case "poses":
		a, b := m.number(0, 2, 3), m.number(1, 4)
		run(m, "[str] str")
		m.raw(a * b * 28)
	case "softbody":
		version := m.number(2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
		run(m, "[72] [12] [16] [ref:actor 12] 60")
		for i, part := range []string{"8", "4", "[25] [16]", "25", "4", "8", "4", "24", "8"} {
			if version > i+2 || version == 9 {
				run(m, part)
			}
		}
	default:
		m.word(t.word, t.role)
	}
}
