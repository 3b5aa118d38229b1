package loader

import (
	"github.com/uefs/uefs/lin/internal/upk"
)

// A kind is what the loader must know of an object besides how to read it.
type kind uint8

const (
	kindOther kind = iota
	// kindStruct covers structs, functions, states and classes.
	kindStruct
	kindByte
	kindWord
	kindName
	kindString
	kindReference
	kindArray
	kindStructValue
	kindOtherProperty
)

func (k kind) isProperty() bool { return k >= kindByte }

// A layout is what a class reads after its tags. Replay needs only the lengths,
// the moment of each reference, and the preloads.
type layout struct {
	kind kind
	read func(*loader, *object)
}

var (
	plainLayout = &layout{kindOther, func(*loader, *object) {}}
	// layouts is by class name. Reading refers back to it, so init fills it.
	layouts     map[string]*layout
	classLayout *layout
)

func init() {
	classLayout = &layout{kindStruct, (*loader).class}
	layouts = map[string]*layout{
		"textbuffer":       {kindOther, (*loader).textBuffer},
		"field":            {kindOther, (*loader).field},
		"const":            {kindOther, (*loader).constant},
		"enum":             {kindOther, (*loader).enum},
		"struct":           {kindStruct, (*loader).structure},
		"function":         {kindStruct, (*loader).function},
		"state":            {kindStruct, (*loader).state},
		"class":            classLayout,
		"property":         {kindOtherProperty, (*loader).property},
		"pointerproperty":  {kindWord, (*loader).property},
		"intproperty":      {kindWord, (*loader).property},
		"floatproperty":    {kindWord, (*loader).property},
		"boolproperty":     {kindWord, (*loader).property},
		"nameproperty":     {kindName, (*loader).property},
		"strproperty":      {kindString, (*loader).property},
		"byteproperty":     {kindByte, (*loader).typedProperty},
		"objectproperty":   {kindReference, (*loader).typedProperty},
		"classproperty":    {kindReference, (*loader).classProperty},
		"structproperty":   {kindStructValue, (*loader).typedProperty},
		"arrayproperty":    {kindArray, (*loader).typedProperty},
		"delegateproperty": {kindOtherProperty, (*loader).typedProperty},

		"texture":            {kindOther, (*loader).texture},
		"cubemap":            {kindOther, (*loader).texture},
		"scriptedtexture":    {kindOther, (*loader).texture},
		"volumetexture":      {kindOther, (*loader).texture},
		"palette":            {kindOther, (*loader).palette},
		"font":               {kindOther, (*loader).font},
		"sound":              {kindOther, (*loader).sound},
		"primitive":          {kindOther, (*loader).primitive},
		"mesh":               {kindOther, (*loader).primitive},
		"staticmesh":         {kindOther, (*loader).staticMesh},
		"staticmeshinstance": {kindOther, (*loader).staticMeshInstance},
		"lodmesh":            {kindOther, (*loader).lodMesh},
		"skeletalmesh":       {kindOther, (*loader).skeletalMesh},
		"meshanimation":      {kindOther, (*loader).meshAnimation},
		"esoftbody":          {kindOther, (*loader).softBody},
		"esbpatch":           {kindOther, (*loader).softBody},
		"esbrope":            {kindOther, (*loader).softBody},
		"esbchain":           {kindOther, (*loader).softBody},
		"esbstripdoor":       {kindOther, (*loader).softBody},
		"convexvolume":       {kindOther, (*loader).convexVolume},
		"polys":              {kindOther, (*loader).polys},
		"model":              {kindOther, (*loader).model},
		"levelbase":          {kindOther, (*loader).levelBase},
		"level":              {kindOther, (*loader).level},
	}
}

// layoutOf goes by the name of an export's class, or else of the nearest super
// that has a layout.
func (l *loader) layoutOf(k *linker, export int32, class *object) *layout {
	imported := -int(k.Exports[export].Class) - 1
	cacheable := imported >= 0 && imported < len(k.layouts)
	if cacheable && k.layouts[imported] != nil {
		return k.layouts[imported]
	}
	found := layouts[k.ClassOf(int(export)).Key]
	if found != nil && cacheable {
		k.layouts[imported] = found
	}
	for ; found == nil && class != nil; class = class.super {
		l.spend(1)
		// The table names a super even if it is built in, and so has no object.
		super, _, _ := class.linker.Describe(class.linker.Exports[class.export].Super)
		found = layouts[super.Key]
	}
	if found == nil {
		return plainLayout
	}
	return found
}

// A dialect is how a package's version changes its script objects. Stock
// engines are here because theirs are the only whole packages to test on.
type dialect struct {
	shortDimension   bool
	structFlags      bool
	hiddenCategories bool
	taggedValues     bool
	tokens           *[256]operands
}

func dialectOf(s *upk.Summary) dialect {
	switch {
	case s.IsSplinterCell():
		return dialect{shortDimension: s.Licensee >= 15, hiddenCategories: true, taggedValues: true, tokens: &gameTokens}
	case s.Version < 99:
		return dialect{tokens: &ue1Tokens}
	}
	return dialect{structFlags: true, hiddenCategories: true, taggedValues: true, tokens: &ut2004Tokens}
}

// readObject reads what every export starts with, then its layout.
func (l *loader) readObject(o *object) {
	row := &o.linker.Exports[o.export]
	if row.Flags&upk.FlagStateFrame != 0 {
		node := l.compact()
		running := l.resolve(l.linker, upk.Ref(node))
		l.ref()        // state
		l.skip(8 + 4)  // probe mask, latent action
		if node != 0 { // the saving game had it, even if this one does not
			l.preload(running)
			l.compact() // offset in its code
		}
	}
	if o.layout != classLayout {
		l.tags(o.class, nil)
	}
	o.layout.read(l, o)
}
