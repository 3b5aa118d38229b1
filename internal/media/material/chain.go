package material

import (
	"cmp"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/props"
)

// A link is an instance or a base material.
type link struct {
	location
	isBase bool
	// parent is a package index, or null.
	parent   int32
	textures []textureParameter
	colors   []colorParameter

	// The settings are nil where the link leaves them to its parent, or they cannot be read.
	blend    *Blend
	cutoff   *float32
	twoSided *bool
}

// A textureParameter has no name if that is unknown, or the texture is fixed.
type textureParameter struct {
	name  string
	index int32
}

type colorParameter struct {
	name  string
	color [3]float32
}

// chain returns the links from the one nearest the mesh, as far as they are present.
func (f *Finder) chain(next reference) []*link {
	var chain []*link
	for len(chain) < MaxChain {
		at, found := f.locate(next)
		l := f.links[at]
		if !found || l == nil && len(f.links) == MaxLinks || slices.Contains(chain, l) {
			break
		}
		if l == nil {
			l = f.readLink(at)
			f.links[at] = l
		}
		chain = append(chain, l)
		next = reference{l.pkg, l.parent}
	}
	return chain
}

func (f *Finder) className(p *asset.Package, index int32) string { return f.job.Class(p, index).Name }

func (f *Finder) readLink(at location) *link {
	l := &link{location: at, isBase: f.className(at.pkg, int32(at.export+1)) == "Material"}
	properties := f.properties(at)
	switch {
	case l.isBase:
		l.readCachedExpressions(properties.Field("CachedExpressionData", "Parameters"))
		f.readExpressions(l)
		l.readSettings(properties, func(string) bool { return true })
	case properties != nil:
		l.readInstance(properties)
	default:
		f.scanInstance(l)
	}
	for slot := 0; slot < min(len(at.pkg.Imports), MaxObjects) && len(l.textures) < MaxTextures; slot++ {
		index := int32(-1 - slot)
		isNamed := slices.ContainsFunc(l.textures, func(t textureParameter) bool { return t.index == index })
		if !isNamed && f.isAssetOf(at.pkg, index, "Texture2D") {
			l.addTexture("", index)
		}
	}
	return l
}

// isAssetOf tells a class's assets from its default object, which packages import too.
func (f *Finder) isAssetOf(p *asset.Package, index int32, classes ...string) bool {
	return !f.job.Object(p, index).IsScript() && slices.Contains(classes, f.className(p, index))
}

func (l *link) addTexture(name string, index int32) {
	if index != 0 && len(l.textures) < MaxTextures {
		l.textures = append(l.textures, textureParameter{name, index})
	}
}

func (l *link) addColor(name string, stored props.Value) {
	if stored != nil {
		color := [3]float32{float32(stored.Field("R").Float()), float32(stored.Field("G").Float()), float32(stored.Field("B").Float())}
		l.colors = append(l.colors, colorParameter{name, color})
	}
}

func (l *link) readInstance(properties props.Value) {
	nameOf := func(parameter props.Value) string {
		return cmp.Or(parameter.Field("ParameterInfo", "Name").Text(), parameter.Field("ParameterName").Text())
	}
	l.parent = properties.Field("Parent").Reference()
	for _, parameter := range properties.Field("TextureParameterValues").Items() {
		l.addTexture(nameOf(parameter), parameter.Field("ParameterValue").Reference())
	}
	for _, parameter := range properties.Field("VectorParameterValues").Items() {
		l.addColor(nameOf(parameter), parameter.Field("ParameterValue"))
	}
	overrides := properties.Field("BasePropertyOverrides")
	l.readSettings(overrides, func(name string) bool { return overrides.Field("bOverride_" + name).Bool() })
}

// readCachedExpressions reads the parameters of a base material from 4.25 to 4.27.
func (l *link) readCachedExpressions(parameters props.Value) {
	const vectorEntry, textureEntry = 1, 2
	each := func(entry int, list string, add func(name string, stored props.Value)) {
		names := parameters.Element("RuntimeEntries", entry)
		if names == nil {
			names = parameters.Element("Entries", entry)
		}
		infos := names.Field("ParameterInfos").Items()
		values := parameters.Field(list).Items()
		for i := range min(len(infos), len(values)) {
			add(infos[i].Field("Name").Text(), values[i])
		}
	}
	each(textureEntry, "TextureValues", func(name string, stored props.Value) { l.addTexture(name, stored.Reference()) })
	each(vectorEntry, "VectorValues", l.addColor)
}

// readExpressions reads the parameters of a base material up to 4.24, which are exports.
func (f *Finder) readExpressions(l *link) {
	read := 0
	for export := 0; export < min(len(l.pkg.Exports), MaxObjects) && read < MaxTextures; export++ {
		class := f.className(l.pkg, int32(export+1))
		if strings.HasPrefix(class, "MaterialExpressionTexture") || class == "MaterialExpressionVectorParameter" {
			expression := f.properties(location{l.pkg, export})
			name := expression.Field("ParameterName").Text()
			l.addTexture(name, expression.Field("Texture").Reference())
			l.addColor(name, expression.Field("DefaultValue"))
			read++
		}
	}
}

// readSettings takes those for which counts holds. One that is not stored has its default.
func (l *link) readSettings(stored props.Value, counts func(name string) bool) {
	if counts("BlendMode") {
		mode := stored.Field("BlendMode").Text()
		l.blend = new(Opaque)
		if strings.Contains(mode, "BLEND_Masked") {
			l.blend = new(Masked)
		} else if strings.Contains(mode, "BLEND_Translucent") {
			l.blend = new(Translucent)
		}
	}
	if cutoff := stored.Field("OpacityMaskClipValue"); cutoff != nil && counts("OpacityMaskClipValue") {
		l.cutoff = new(fraction(float32(cutoff.Float())))
	}
	if counts("TwoSided") {
		l.twoSided = new(stored.Field("TwoSided").Bool())
	}
}

// fraction clamps to the range from 0 to 1, and makes NaN 0.
func fraction(f float32) float32 {
	if f > 0 {
		return min(f, 1)
	}
	return 0
}

func applySettings(m *Material, chain []*link) {
	const defaultCutoff = 0.3333
	m.Cutoff = defaultCutoff
	for _, l := range slices.Backward(chain) {
		m.Blend = *cmp.Or(l.blend, &m.Blend)
		m.Cutoff = *cmp.Or(l.cutoff, &m.Cutoff)
		m.TwoSided = *cmp.Or(l.twoSided, &m.TwoSided)
	}
}
