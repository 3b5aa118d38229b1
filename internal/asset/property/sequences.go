package property

import (
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// This file has the native structs of level sequences and widget animations.

var (
	frameNumber = plain(part{"Value", i32.read})
	frameRate   = plain(same(i32.read, "Numerator", "Denominator")...)
	frameBound  = plain(part{"Type", ordinal("Exclusive", "Inclusive", "Open")}, part{"Value", frameNumber})
	frameRange  = plain(same(frameBound, "LowerBound", "UpperBound")...)
)

func registerSequences() {
	id := plain(part{"Value", u32.read})
	register(id, "MovieSceneSequenceID", "MovieSceneTrackIdentifier")
	register(plain(part{"IdentifierIndex", i32.read}), "MovieSceneSegmentIdentifier")
	register(plain(part{"SequenceID", id}, part{"TrackIdentifier", id}, part{"SectionIndex", u32.read}), "MovieSceneEvaluationKey")
	register(plain(part{"Value", frameRange}), "MovieSceneFrameRange")
	register(plain(part{"SerializedData", evaluationTree(plain(same(i32.read, "EntityIndex", "MetaDataIndex")...))}),
		"MovieSceneEvaluationFieldEntityTree")
	register(plain(part{"Data", evaluationTree((*decoder).subSequence)}), "MovieSceneSubSequenceTree")
	register(plain(part{"Field", evaluationTree(id)}), "MovieSceneTrackFieldData")
	register((*decoder).namedStruct, "MovieSceneEvalTemplatePtr", "MovieSceneTrackImplementationPtr", "MovieSceneSequenceInstanceDataPtr")
	register(plain(part{"StructType", (*decoder).softPath}, part{"StructBytes", u8.readArray}), "MovieSceneEventParameters")
	register(mapOf((*decoder).guid, plain(part{"ObjectId", (*decoder).guid}, part{"ObjectPath", (*decoder).stringValue})),
		"LevelSequenceObjectReferenceMap")
	register((*decoder).locatorFragment, "UniversalObjectLocatorFragment")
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
		part{"Times", bulk(4, frameNumber)}, part{"Values", bulk(item.width+24, key)},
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

// evaluationTree reads ranges of frames, and the items that are active in each.
func evaluationTree(item native) native {
	handle := plain(part{"EntryIndex", i32.read})
	node := plain(part{"Range", frameRange}, part{"Parent", plain(part{"ChildrenHandle", handle}, part{"Index", i32.read})},
		part{"ChildrenID", handle}, part{"DataID", handle})
	entries := part{"Entries", arrayOf(plain(same(i32.read, "StartIndex", "Size", "Capacity")...))}
	return plain(part{"RootNode", node}, part{"ChildNodes", plain(entries, part{"Items", arrayOf(node)})},
		part{"Data", plain(entries, part{"Items", arrayOf(item)})})
}

var warpCounter = listOf("MovieSceneWarpCounter")

func (d *decoder) subSequence() {
	at := d.open(value.Struct)
	d.field("SequenceID", u32.read)
	if d.field("Flags", u8.read); d.has(warpCounters) && !d.has(warpCountersGone) {
		d.field("RootToSequenceWarpCounter", warpCounter)
	}
	d.close(at)
}

// namedStruct reads the path of a struct as a string, and then its value.
func (d *decoder) namedStruct() {
	path := d.FString()
	module, name, _ := strings.Cut(path, ".")
	d.carriedByName(path, schema.Type{Kind: schema.Struct, Name: name, Package: module})
}

var fragmentTypes = map[string]string{
	"actor": "DirectPathObjectLocator", "uobj": "DirectPathObjectLocator", "subobj": "SubObjectLocator",
	"animinst": "AnimInstanceLocatorFragment", "ls_lazy_obj_ptr": "LegacyLazyObjectPtrFragment",
}

func (d *decoder) locatorFragment() {
	id := d.name()
	switch name := fragmentTypes[strings.ToLower(id)]; {
	case isNone(id):
		d.open(value.Null)
	case name == "" && d.unversioned:
		d.ownFormat()
	default:
		d.carriedByName(id, *structNamed(name))
	}
}
