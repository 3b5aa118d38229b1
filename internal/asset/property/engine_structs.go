package property

import "github.com/uefs/uefs/internal/asset/value"

// This file has the native structs of the engine's modules. Tables seldom hold
// them, but with no tags one that is unknown costs the rest of its export.

func registerEngineStructs() {
	registerSequences()
	registerEffects()
	registerMaterials()
	registerBags()
	registerOwnFormats()
	register((*decoder).fontData, "FontData")
	register(plain(append(same(i32.read, "StartU", "StartV", "USize", "VSize"),
		part{"TextureIndex", u8.read}, part{"VerticalOffset", i32.read})...), "FontCharacter")
	sampler := plain(part{"Prob", f32.readArray}, part{"Alias", i32.readArray}, part{"TotalWeight", f32.read})
	register(plain(part{"AreaWeightedTriangleSampler", sampler}), "SkeletalMeshSamplingLODBuiltData")
	register(plain(part{"TriangleIndices", i32.readArray}, part{"BoneIndices", i32.readArray}, part{"AreaWeightedSampler", sampler},
		part{"Vertices", i32.readArray}), "SkeletalMeshSamplingRegionBuiltData")
	register(plain(part{"Tick", i32.read}, part{"Message", (*decoder).midiMessage}), "MidiEvent")
	register(onlyIfEmpty(u8), "Spline")
	register(onlyIfEmpty(i32), "UniqueNetIdRepl")
	register(plain(part{"CurrentVersion", u8.read}), "GameplayEffectVersion")
	register(perPlatform(frameRate), "PerPlatformFrameRate")
}

// onlyIfEmpty reads a struct that is one zero where it is not in use.
func onlyIfEmpty(head number) native {
	return func(d *decoder) {
		if value.Number(head.kind, d.Bytes(head.width)).Bits == 0 {
			d.open(value.Null)
		} else {
			d.ownFormat()
		}
	}
}

var midiMessages = func() map[uint8]native {
	kind := func(name string) part { return part{"Type", func(d *decoder) { d.putString(name) }} }
	return map[uint8]native{
		1: plain(append([]part{kind("Std")}, same(u8.read, "Status", "Data1", "Data2")...)...),
		2: plain(kind("Tempo"), part{"MicsPerQuarterNoteH", u8.read}, part{"MicsPerQuarterNoteL", u16.read}),
		4: plain(kind("TimeSig"), part{"Numerator", u8.read}, part{"Denominator", u8.read}),
		8: plain(kind("Text"), part{"TextType", u8.read}, part{"TextIndex", u16.read}),
	}
}()

func (d *decoder) midiMessage() {
	if read := midiMessages[d.U8()]; read != nil {
		read(d)
	} else {
		d.ownFormat()
	}
}

func (d *decoder) fontData() {
	if !d.Bool32() { // not cooked
		d.list(structNamed("FontData"))
		return
	}
	at := d.open(value.Struct)
	if d.field("LocalFontFaceAsset", (*decoder).object); d.tape[at+1].Kind == value.Null {
		d.field("FontFilename", (*decoder).stringValue)
		d.field("Hinting", u8.read)
		d.field("LoadingPolicy", u8.read)
	}
	if d.has(fontSubFaces) {
		d.field("SubFaceIndex", i32.read)
	}
	d.close(at)
}

func registerMaterials() {
	register(materialInput(nil), "ExpressionInput", "MaterialAttributesInput")
	register(materialInput(f32.read), "ScalarMaterialInput")
	for _, name := range []string{"ShadingModelMaterialInput", "StrataMaterialInput", "SubstrateMaterialInput"} {
		register(either(nativeShadingInputs, materialInput(u32.read), listOf(name)), name)
	}
	register(materialInput(natives["vector2f"]), "Vector2MaterialInput")
	register(materialInput(natives["vector3f"]), "VectorMaterialInput")
	register(materialInput(either(linearMaterialColors, natives["linearcolor"], natives["color"])), "ColorMaterialInput")
	overridden, rest := part{"OverrideMaterial", (*decoder).object}, structNamed("MaterialOverrideNanite")
	register(either(naniteOverrideLists, func(d *decoder) {
		at := d.open(value.Struct)
		if d.Bool32() { // cooked
			d.field(overridden.name, overridden.read)
		}
		d.fields(rest)
		d.close(at)
	}, plain(part{"OverrideMaterialRef", (*decoder).softPath}, part{"bEnableOverride", (*decoder).bool32}, overridden)), rest.Name)
}

// materialInput reads a pin of a material's graph, with its constant if it has one.
func materialInput(constant native) native {
	pin := append([]part{{"OutputIndex", i32.read}, {"InputName", either(pinsAreNames, (*decoder).nameValue, (*decoder).stringValue)}},
		same(i32.read, "Mask", "MaskR", "MaskG", "MaskB", "MaskA")...)
	return func(d *decoder) {
		at, cooked := d.open(value.Struct), d.pkg.Cooked()
		if !cooked || d.has(pinsKeepExpressions) {
			d.field("Expression", (*decoder).object)
		}
		if d.parts(pin); cooked && !d.has(pinsLoseExpressionNames) {
			d.field("ExpressionName", (*decoder).nameValue)
		}
		if constant != nil {
			d.field("UseConstant", (*decoder).bool32)
			d.field("Constant", constant)
		}
		d.close(at)
	}
}
