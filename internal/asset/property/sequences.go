package property

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// This file has the native structs of level sequences and widget animations.

var (
	frameNumber = plain(part{"Value", i32.read})
	frameRate   = plain(same(i32.read, "Numerator", "Denominator")...)
	boundType   = ordinal("Exclusive", "Inclusive", "Open")
	frameBound  = plain(part{"Type", boundType}, part{"Value", frameNumber})
	frameRange  = plain(same(frameBound, "LowerBound", "UpperBound")...)
	secondRange = plain(same(plain(part{"Type", boundType}, part{"Value", f32.read}), "LowerBound", "UpperBound")...)
)

// timeRange reads a range of frames, or before 4.20 of seconds. They are of one size
// and the header may allow both, but tags that count frames need these names.
func (d *decoder) timeRange() {
	if d.countsFrames == nil {
		isOfFrames := func(name string) bool { return name == "FrameNumber" || name == "MovieSceneFrameRange" }
		d.countsFrames = new(d.unversioned || slices.Min(d.pkg.Releases) >= 420 || slices.ContainsFunc(d.pkg.Names, isOfFrames))
	}
	if *d.countsFrames {
		frameRange(d)
	} else {
		secondRange(d)
	}
}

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
	sectionData := listOf("SectionEvaluationData")
	register(plain(part{"Tree", evaluationTree(sectionData)}), "SectionEvaluationDataTree")
	register(growing(
		stage{0, []part{{"Range", (*decoder).timeRange}}},
		stage{segmentIDs, []part{{"ID", natives["moviescenesegmentidentifier"]}, {"bAllowEmpty", (*decoder).bool32}}},
		stage{0, []part{{"Impls", arrayOf(sectionData)}}}), "MovieSceneSegment")
	subSection := plain(part{"Section", (*decoder).object}, part{"ObjectBindingId", (*decoder).guid}, part{"Flags", u8.read})
	register(plain(part{"Field", evaluationTree(subSection)}), "MovieSceneSubSectionFieldData")
	for name, item := range map[string]number{"MovieSceneFloat": f32, "MovieSceneDouble": f64} {
		register(either(alignedChannels, channel(item), listOf(name+"Channel")), name+"Channel")
		register(either(alignedChannels, channelKey(item, 0, 1), oldChannelKey(item)), name+"Value")
	}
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

var (
	tangents       = same(f32.read, "ArriveTangent", "LeaveTangent")
	tangentWeights = same(f32.read, "ArriveTangentWeight", "LeaveTangentWeight")
)

// channelKey reads a key of a channel, with padding after its tangent and at its end.
func channelKey(item number, tangentPadding, endPadding int) native {
	tangent := plain(slices.Concat(tangents, tangentWeights, []part{{"TangentWeightMode", padded(u8.read, tangentPadding)}})...)
	return plain(part{"Value", item.read}, part{"Tangent", tangent}, part{"InterpMode", u8.read}, part{"TangentMode", padded(u8.read, endPadding)})
}

// oldChannelKey reads a key from when channels were property lists.
func oldChannelKey(item number) native {
	tangent := plain(slices.Concat(tangents, []part{{"TangentWeightMode", u8.read}}, tangentWeights)...)
	return plain(part{"Value", item.read}, part{"InterpMode", u8.read}, part{"TangentMode", u8.read}, part{"Tangent", tangent})
}

// channel reads an animated number.
func channel(item number) native {
	extrapolation := byteEnum("RCCE_Cycle", "RCCE_CycleWithOffset", "RCCE_Oscillate", "RCCE_Linear", "RCCE_Constant", "RCCE_None")
	return growing(
		stage{0, append(same(extrapolation, "PreInfinityExtrap", "PostInfinityExtrap"),
			part{"Times", bulk(4, frameNumber)}, part{"Values", bulk(item.width+24, channelKey(item, 3, 2))},
			part{"DefaultValue", item.read}, part{"bHasDefaultValue", (*decoder).bool32}, part{"TickResolution", frameRate})},
		stage{channelVisibility, []part{{"bShowCurve", (*decoder).bool32}}})
}

// evaluationTree reads ranges of frames, and the items that are active in each.
func evaluationTree(item native) native {
	handle := plain(part{"EntryIndex", i32.read})
	node := plain(part{"Range", (*decoder).timeRange}, part{"Parent", plain(part{"ChildrenHandle", handle}, part{"Index", i32.read})},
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
