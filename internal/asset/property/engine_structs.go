package property

import "github.com/uefs/uefs/internal/asset/value"

// This file has the native structs of the engine's modules. Tables seldom hold
// them, but with no tags one that is unknown costs the rest of its export.

func registerEngineStructs() {
	registerSequences()
	registerEffects()
	register((*decoder).fontData, "FontData")
	register(plain(append(same(i32.read, "StartU", "StartV", "USize", "VSize"),
		part{"TextureIndex", u8.read}, part{"VerticalOffset", i32.read})...), "FontCharacter")
	sampler := plain(part{"Prob", f32.readArray}, part{"Alias", i32.readArray}, part{"TotalWeight", f32.read})
	register(plain(part{"AreaWeightedTriangleSampler", sampler}), "SkeletalMeshSamplingLODBuiltData")
	register(plain(part{"CurrentVersion", u8.read}), "GameplayEffectVersion")
	register(perPlatform(frameRate), "PerPlatformFrameRate")

	// Read as lists, these could give values that look sound.
	register((*decoder).ownFormat,
		"ExpressionInput", "MaterialAttributesInput", "ColorMaterialInput", "ScalarMaterialInput", "VectorMaterialInput",
		"Vector2MaterialInput", "ShadingModelMaterialInput", "SubstrateMaterialInput", "StrataMaterialInput",
		"MovieSceneEvaluationFieldEntityTree", "MovieSceneSubSequenceTree", "MovieSceneTrackFieldData", "SectionEvaluationDataTree",
		"MovieSceneEventParameters", "MovieSceneEvalTemplatePtr", "MovieSceneTrackImplementationPtr", "MovieSceneSequenceInstanceDataPtr",
		"LevelSequenceObjectReferenceMap", "SkeletalMeshSamplingRegionBuiltData", "RawAnimSequenceTrack", "AttributeCurve",
		"InstancedPropertyBag", "InstancedStructContainer", "RigVMPropertyBag", "UniversalObjectLocatorFragment",
		"UniqueNetIdRepl", "MidiEvent", "PCGPoint")
}

func (d *decoder) ownFormat() {
	d.Fail(ErrOwnFormat)
	d.open(value.Null)
}

var frameRate = plain(same(i32.read, "Numerator", "Denominator")...)

func (d *decoder) fontData() {
	if !d.Bool32() { // not cooked
		d.ownFormat()
		return
	}
	at := d.open(value.Struct)
	if d.field("LocalFontFaceAsset", (*decoder).object); d.tape[at+1].Kind == value.Null {
		d.field("FontFilename", (*decoder).stringValue)
		d.field("Hinting", u8.read)
		d.field("LoadingPolicy", u8.read)
	}
	d.field("SubFaceIndex", i32.read)
	d.close(at)
}

func registerSequences() {
	id := plain(part{"Value", u32.read})
	register(id, "MovieSceneSequenceID", "MovieSceneTrackIdentifier")
	register(plain(part{"IdentifierIndex", i32.read}), "MovieSceneSegmentIdentifier")
	register(plain(part{"SequenceID", id}, part{"TrackIdentifier", id}, part{"SectionIndex", u32.read}), "MovieSceneEvaluationKey")
	bound := plain(part{"Type", byteEnum("Exclusive", "Inclusive", "Open")}, part{"Value", i32.read})
	register(plain(same(bound, "LowerBound", "UpperBound")...), "MovieSceneFrameRange")
	register(channel(f32), "MovieSceneFloatChannel")
	register(channel(f64), "MovieSceneDoubleChannel")
	fixedRate := plain(part{"PlayRate", f64.read})
	register(func(d *decoder) {
		if d.Bool32() {
			fixedRate(d)
		} else {
			d.ownFormat()
		}
	}, "MovieSceneTimeWarpVariant")
}

// padded reads a value and skips the bytes that align it in memory.
func padded(read native, padding int) native {
	return func(d *decoder) {
		read(d)
		d.Skip(padding)
	}
}

// bulk reads an array that starts with the size of an item.
func bulk(size int, item native) native {
	return func(d *decoder) {
		if int(d.I32()) != size {
			d.Fail(ErrOwnFormat)
		}
		d.collect(value.Array, size, item)
	}
}

// channel reads an animated number.
func channel(item number) native {
	extrapolation := byteEnum("RCCE_Cycle", "RCCE_CycleWithOffset", "RCCE_Oscillate", "RCCE_Linear", "RCCE_Constant", "RCCE_None")
	tangent := plain(append(same(f32.read, "ArriveTangent", "LeaveTangent", "ArriveTangentWeight", "LeaveTangentWeight"),
		part{"TangentWeightMode", padded(u8.read, 3)})...)
	key := plain(part{"Value", item.read}, part{"Tangent", tangent}, part{"InterpMode", u8.read}, part{"TangentMode", padded(u8.read, 2)})
	older := append(same(extrapolation, "PreInfinityExtrap", "PostInfinityExtrap"),
		part{"Times", bulk(4, natives["framenumber"])}, part{"Values", bulk(item.width+24, key)},
		part{"DefaultValue", item.read}, part{"bHasDefaultValue", (*decoder).bool32}, part{"TickResolution", frameRate})
	read := plain(older...)
	return func(d *decoder) {
		if !d.has(alignedChannels) {
			d.ownFormat()
			return
		}
		at := len(d.tape)
		if read(d); d.has(channelVisibility) {
			d.field("bShowCurve", (*decoder).bool32)
			d.close(at)
		}
	}
}

func registerEffects() {
	definition := structNamed("NiagaraTypeDefinition")
	name, typeDef := part{"Name", (*decoder).nameValue}, part{"TypeDef", func(d *decoder) { d.composite(definition) }}
	register(plain(name, typeDef), "NiagaraVariableBase")
	register(plain(name, typeDef, part{"VarData", u8.readArray}), "NiagaraVariable")
	register(plain(name, typeDef, part{"Offset", i32.read}), "NiagaraVariableWithOffset")
}
