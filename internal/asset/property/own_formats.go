package property

import (
	"slices"

	"github.com/uefs/uefs/internal/asset/value"
)

// This file lists the engine's types whose own format is not implemented, or not
// for certain, so that mappings are not blamed for them.

// ownFormatClasses store no property list at all.
var ownFormatClasses = []string{"NNEModelData", "RigHierarchy", "RigVM", "LandscapeHeightmapTextureEdgeFixup"}

// listWriters have a serialiser that leaves the saving to a property list.
var listWriters = []string{
	"AIDataProviderTypedValue", "AnimCurveBase", "AnimNode_LiveLinkPose", "AnimNode_TwistCorrectiveNode", "ConstraintInstance",
	"FloatCurve", "GameplayEffectModifierMagnitude", "GeometryCollectionSizeSpecificData", "MaterialCachedExpressionData",
	"NiagaraTypeDefinition", "PoseDataContainer", "SoftDataRegistryOrTable", "StateTreeReference", "StateTreeStateLink",
	"Timeline", "TransformCurve", "VectorCurve", "VMExternalFunctionBindingInfo",
}

func registerOwnFormats() {
	// Read as lists, these could give values that look sound.
	register((*decoder).ownFormat,
		"RawAnimSequenceTrack", "AttributeCurve", "AnimationAttributeIdentifier", "CompressedRichCurve", "ClothLODData",
		"ClothLODDataCommon", "ClothTetherData", "EdGraphPinType", "InstancedOverridablePropertyBag", "PCGDataPtrWrapper",
		"PCGPointArray", "PCGPoint", "RigVMMemoryStorageStruct", "PerPlatformFString", "MovieSceneNumericVariant")

	// These are lists in some releases, or start with one.
	for _, name := range []string{
		"CacheEventTrack", "ControlRigOverrideContainer", "DataCacheDuplicatedObjectData", "ISMClientInstanceManagerData",
		"KLevelSetElem", "KSkinnedLevelSetElem", "MaterialLayersFunctionsTree", "MovieSceneLiveLinkSectionTemplate",
		"MovieSceneTrackInstanceInput", "NNERuntimeFormat", "PannerDetails", "TypedParameter",
	} {
		registerUnproven(name, listOf(name))
	}
	registerUnproven("StateTreeInstanceData", either(stateTreeStorage, listOf("StateTreeInstanceStorage"), listOf("StateTreeInstanceData")))
	registerUnproven("WorldConditionQueryDefinition", (*decoder).worldConditionQuery)
}

// registerUnproven is register for a layout that may be wrong for some release. A
// failure from there on is laid to that struct.
func registerUnproven(name string, read native) {
	register(func(d *decoder) {
		if d.ok() && !d.zero {
			d.unproven = name
		}
		read(d)
	}, name)
}

func (d *decoder) ownFormat() {
	d.Fail(ErrOwnFormat)
	d.open(value.Null)
}

// blameSerialiser notes the innermost struct with a serialiser in which decoding has failed.
func (d *decoder) blameSerialiser(name string) {
	if d.failedAt.serialiser == "" && !slices.Contains(listWriters, name) {
		d.failedAt.serialiser = name
	}
}

var (
	worldCondition  = structNamed("WorldConditionQueryDefinition")
	sharedCondition = listOf("WorldConditionQuerySharedDefinition")
)

func (d *decoder) worldConditionQuery() {
	at := d.open(value.Struct)
	d.fields(worldCondition)
	if d.has(sharedConditions) && d.Bool32() {
		d.field("SharedDefinition", sharedCondition)
	}
	d.close(at)
}
