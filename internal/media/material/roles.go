package material

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A naming is how the parameters and textures of a role tend to be called, in lower case.
type naming struct {
	// parts may be anywhere in a parameter's name, and words only on their own.
	parts, words []string
	// endings are the last word of a texture's name.
	endings []string
}

var namings = [roles]naming{
	Normal: {
		parts:   []string{"normal", "nrm", "bump"},
		words:   []string{"n"},
		endings: []string{"n", "normal", "normals", "nrm", "nor", "nm"},
	},
	Emissive: {
		parts:   []string{"emissive", "emission"},
		endings: []string{"e", "emissive", "emission"},
	},
	OcclusionRoughnessMetal: {
		parts:   []string{"aoroughmetal", "aoroughnessmetal", "occlusionroughnessmetal"},
		words:   []string{"orm", "arm"},
		endings: []string{"orm", "occlusionroughnessmetallic"},
	},
	BaseColor: {
		parts:   []string{"basecolor", "basecolour", "albedo", "diffuse", "basetexture", "maintex", "colormap", "colortex"},
		words:   []string{"bc", "color", "colour"},
		endings: []string{"d", "bc", "basecolor", "albedo", "alb", "diffuse", "diff", "color", "col"},
	},
}

var (
	// secondary marks a parameter that only adds to another.
	secondary = []string{"detail", "macro", "variation"}
	// dataParts and dataEndings mark a texture that holds no colours.
	dataParts   = []string{"mask", "rough", "metal", "spec", "occlusion", "height", "opacity", "noise", "normal", "emissi"}
	dataEndings = []string{"m", "r", "s", "h", "a", "ao", "mask", "noise", "roughness", "metallic", "rma", "mra", "mrao", "rom", "orm", "e", "n"}
	// sideColors marks a colour that is not the surface's own.
	sideColors = []string{"emissi", "spec", "fresnel", "rim", "subsurface", "glow", "outline", "detail"}
)

func wordsOf(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasPart(words, parts []string) bool {
	joined := strings.Join(words, "")
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(joined, part) })
}

func endsIn(words, endings []string) bool {
	return len(words) > 1 && slices.Contains(endings, words[len(words)-1])
}

// A candidate is a texture that has no role yet.
type candidate struct {
	reference
	// parameter and name are split into words.
	parameter, name []string
	// isDefault is set for a base material's texture.
	isDefault bool
}

func (c *candidate) parameterSays(role Role) bool {
	n := &namings[role]
	isWhole := len(c.parameter) >= 1 && len(c.parameter) <= 2 && slices.Contains(n.words, c.parameter[0]) &&
		(len(c.parameter) == 1 || c.parameter[1] == "map" || c.parameter[1] == "texture")
	return isWhole || hasPart(c.parameter, n.parts) && (role != BaseColor || !hasPart(c.parameter, dataParts))
}

func (c *candidate) nameSays(role Role) bool { return endsIn(c.name, namings[role].endings) }

// candidates lists the chain's textures, and notes them in m. For each parameter
// the value nearest the mesh wins.
func (f *Finder) candidates(m *Material, chain []*link) []*candidate {
	var found []*candidate
	m.Textures = map[string]string{}
	listed := map[string]bool{}
	for _, l := range chain {
		for _, t := range l.textures {
			object := f.job.Object(l.pkg, t.index)
			key := cmp.Or(t.name, object.Name)
			path := object.Path()
			if m.Textures[key] != "" || t.name == "" && listed[path] || len(m.Textures) == MaxTextures {
				continue
			}
			m.Textures[key] = path
			listed[path] = true
			c := &candidate{reference: reference{l.pkg, t.index}, parameter: wordsOf(t.name), name: wordsOf(object.Name), isDefault: l.isBase}
			if !hasPart(c.parameter, secondary) {
				found = append(found, c)
			}
		}
	}
	return found
}

// assignRoles goes from the surest sign to the weakest. A base material's textures
// are often placeholders, so an instance's come first.
func (f *Finder) assignRoles(m *Material, chain []*link) {
	left := f.candidates(m, chain)
	hasOwn := slices.ContainsFunc(left, func(c *candidate) bool { return !c.isDefault })
	var decided [roles]bool
	assign := func(ofDefaults bool, says func(*candidate, Role) bool) {
		for role := range roles {
			// A default of these roles is likely switched off, and would spoil the look.
			if decided[role] || ofDefaults && hasOwn && (role == Emissive || role == OcclusionRoughnessMetal) {
				continue
			}
			i := slices.IndexFunc(left, func(c *candidate) bool { return c.isDefault == ofDefaults && says(c, role) })
			if i >= 0 {
				decided[role] = true
				m.Images[role] = f.texture(left[i].reference).imageFor(role)
				left = slices.Delete(left, i, i+1)
			}
		}
	}
	formatSays := func(c *candidate, role Role) bool {
		if role == Normal {
			return f.texture(c.reference).isNormalMap
		}
		isRival := func(other *candidate) bool {
			return other != c && other.isDefault == c.isDefault && f.mayBeColor(other)
		}
		return role == BaseColor && f.mayBeColor(c) && !slices.ContainsFunc(left, isRival)
	}
	const ofInstances, ofDefaults = false, true
	assign(ofInstances, (*candidate).parameterSays)
	assign(ofInstances, (*candidate).nameSays)
	assign(ofDefaults, (*candidate).parameterSays)
	assign(ofInstances, formatSays)
	assign(ofDefaults, (*candidate).nameSays)
	assign(ofDefaults, formatSays)
}

func (f *Finder) mayBeColor(c *candidate) bool {
	return !hasPart(c.parameter, dataParts) && !endsIn(c.name, dataEndings) && f.texture(c.reference).hasColors
}

// colorOf returns the nearest vector parameter that is called a colour, or nil.
func colorOf(chain []*link) *[3]float32 {
	for _, l := range chain {
		for _, parameter := range l.colors {
			if words := wordsOf(parameter.name); hasPart(words, []string{"color", "colour"}) && !hasPart(words, sideColors) {
				return &[3]float32{fraction(parameter.color[0]), fraction(parameter.color[1]), fraction(parameter.color[2])}
			}
		}
	}
	return nil
}
