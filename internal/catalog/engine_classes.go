package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// engineChildren lists the engine's well-known classes of asset, by their parent. It
// leaves out the abstract classes in between that only some releases have.
var engineChildren = map[string]string{
	"Object": "Texture MaterialInterface StaticMesh SkeletalMesh Skeleton PhysicsAsset PhysicalMaterial SoundBase " +
		"AnimationAsset CurveBase CurveTable DataTable StringTable DataAsset Class BlueprintCore ScriptStruct Enum World " +
		"Font FontFace FXSystemAsset MovieSceneSequence MediaSource MaterialFunctionInterface MaterialParameterCollection",

	"Texture": "Texture2D TextureCube Texture2DArray TextureCubeArray VolumeTexture Texture2DDynamic TextureRenderTarget MediaTexture",
	"Texture2D": "LightMapTexture2D ShadowMapTexture2D TextureLightProfile CurveLinearColorAtlas VirtualTexture2D " +
		"LightMapVirtualTexture2D",
	"TextureRenderTarget":   "TextureRenderTarget2D TextureRenderTarget2DArray TextureRenderTargetCube TextureRenderTargetVolume",
	"TextureRenderTarget2D": "CanvasRenderTarget2D",

	"MaterialInterface":         "Material MaterialInstance",
	"MaterialInstance":          "MaterialInstanceConstant MaterialInstanceDynamic",
	"MaterialInstanceConstant":  "LandscapeMaterialInstanceConstant",
	"MaterialFunctionInterface": "MaterialFunction MaterialFunctionInstance",
	"MaterialFunction":          "MaterialFunctionMaterialLayer MaterialFunctionMaterialLayerBlend",

	"SkeletalMesh": "DestructibleMesh",

	"SoundBase":           "SoundWave SoundCue",
	"SoundWave":           "SoundWaveProcedural SoundSourceBus",
	"SoundWaveProcedural": "MetaSoundSource",

	"AnimationAsset":    "AnimSequenceBase BlendSpace PoseAsset",
	"AnimSequenceBase":  "AnimSequence AnimCompositeBase AnimStreamable",
	"AnimCompositeBase": "AnimMontage AnimComposite",
	"BlendSpace":        "AimOffsetBlendSpace",
	"BlendSpace1D":      "AimOffsetBlendSpace1D",

	"CurveBase":  "CurveFloat CurveVector CurveLinearColor",
	"CurveTable": "CompositeCurveTable",
	"DataTable":  "CompositeDataTable MirrorDataTable",

	"DataAsset":        "PrimaryDataAsset InputAction InputMappingContext BlackboardData EnvQuery",
	"PrimaryDataAsset": "PrimaryAssetLabel GameFeatureData",

	"Class":                   "BlueprintGeneratedClass",
	"BlueprintGeneratedClass": "WidgetBlueprintGeneratedClass AnimBlueprintGeneratedClass ControlRigBlueprintGeneratedClass",
	"BlueprintCore":           "Blueprint",
	"Blueprint":               "WidgetBlueprint AnimBlueprint",
	"ScriptStruct":            "UserDefinedStruct",
	"Enum":                    "UserDefinedEnum",

	"FXSystemAsset":      "ParticleSystem NiagaraSystem",
	"MovieSceneSequence": "LevelSequence TemplateSequence",
	"MediaSource":        "BaseMediaSource PlatformMediaSource",
	"BaseMediaSource":    "FileMediaSource StreamMediaSource ImgMediaSource",
}

var engineParents = sync.OnceValue(func() map[string]string {
	parents := map[string]string{}
	for parent, children := range engineChildren {
		for child := range strings.FieldsSeq(children) {
			parents[child] = parent
		}
	}
	return parents
})

// EngineClasses returns, sorted, the classes that are known with no mappings.
func EngineClasses() []string { return slices.Sorted(maps.Keys(engineParents())) }
