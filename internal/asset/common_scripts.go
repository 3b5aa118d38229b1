package asset

import (
	"strings"
	"sync"
)

const (
	coreModule   = "/Script/CoreUObject"
	engineModule = "/Script/Engine"
)

// commonClasses lets a mod be read without its game's global container, as far
// as it uses the engine's own kinds of asset.
var commonClasses = map[string]string{
	coreModule: `Object Class Package Function DelegateFunction ScriptStruct Enum Interface MetaData ObjectRedirector
		UserDefinedStruct`,
	engineModule: `Actor ActorComponent AnimBlueprintGeneratedClass AnimComposite AnimInstance AnimMontage
		AnimSequence ArrowComponent AudioComponent BlendSpace BlendSpace1D BlueprintFunctionLibrary BlueprintGeneratedClass
		BodySetup BoxComponent CameraComponent CapsuleComponent Character ComponentDelegateBinding CurveFloat
		CurveLinearColor CurveVector DataAsset Font FontFace GameModeBase GameplayStatics InheritableComponentHandler
		KismetArrayLibrary KismetMathLibrary KismetStringLibrary KismetSystemLibrary KismetTextLibrary Level
		LevelScriptActor Material MaterialFunction MaterialInstanceConstant MaterialInterface MaterialParameterCollection
		Model ParticleSystem Pawn PhysicsAsset PlayerController PrimaryAssetLabel PrimaryDataAsset SCS_Node SaveGame
		SceneComponent SimpleConstructionScript SkeletalBodySetup SkeletalMesh SkeletalMeshComponent SkeletalMeshSocket
		Skeleton SoundCue SoundWave SphereComponent StaticMesh StaticMeshActor StaticMeshComponent StaticMeshSocket
		Texture2D Texture2DArray TextureCube TextureRenderTarget2D UserDefinedEnum UserDefinedStruct VolumeTexture World
		WorldSettings`,
	"/Script/NavigationSystem": "NavCollision",
	"/Script/PhysicsCore":      "PhysicalMaterial",
	"/Script/UMG": `Border Button CanvasPanel CanvasPanelSlot HorizontalBox HorizontalBoxSlot Image Overlay OverlaySlot
		TextBlock UserWidget VerticalBox VerticalBoxSlot WidgetBlueprintGeneratedClass WidgetTree`,
}

// commonScripts holds those classes and the table classes, with their modules
// and default objects.
var commonScripts = sync.OnceValue(func() map[ObjectID]*Object {
	objects := map[ObjectID]*Object{}
	add := func(module, class string) {
		root := objects[ScriptID(module)]
		if root == nil {
			root = &Object{Name: module}
			objects[ScriptID(module)] = root
		}
		for _, name := range [...]string{class, defaultPrefix + class} {
			objects[ScriptID(module, name)] = &Object{Name: name, Outer: root}
		}
	}
	for module, classes := range commonClasses {
		for class := range strings.FieldsSeq(classes) {
			add(module, class)
		}
	}
	for _, t := range tableClasses {
		add(t.module, t.name)
	}
	return objects
})
