package loader

import "strings"

// levelName is how a list of loads names the map's Level.
const levelName = "None.MyLevel"

// patternPrefix starts the name of the class that holds a map's variables.
const patternPrefix = "EchelonPattern.V"

// startUp is what the retail NTSC game loads before the map. Many of the names
// are built-in classes with no export, whose load reads nothing.
var startUp = strings.Fields(`
	Engine.GameEngine Echelon.ECanvas Engine.Input Core.Function Core.Struct Core.Field Core.Const Core.TextBuffer
	Core.Enum Core.LinkerLoad Core.Linker Core.LinkerSave Core.Commandlet Core.Factory Core.TextBufferFactory
	Core.Language Core.ByteProperty Core.Property Core.IntProperty Core.BoolProperty Core.FloatProperty
	Core.ObjectProperty Core.ClassProperty Core.NameProperty Core.StrProperty Core.FixedArrayProperty Core.ArrayProperty
	Core.MapProperty Core.StructProperty Core.System Core.Package Core.State Core.Class Engine.Light Engine.Keypoint
	Engine.ClipMarker Engine.PolyMarker Engine.Note Engine.Camera Engine.PathNode Engine.Scout Engine.InterpolationPoint
	Engine.Projectile Engine.LineOfSightTrigger Engine.Sound Engine.AudioSubsystem Engine.BeamEmitter Engine.Client
	Engine.Viewport Engine.RenderDevice Engine.ServerCommandlet Engine.GlobalTempObjects Engine.Polys Engine.Font
	Engine.Input Engine.Console Engine.LevelBase Engine.Level Engine.Primitive Engine.MeshInstance
	Engine.LodMeshInstance Engine.Mesh Engine.LodMesh Engine.ProxyBitmapMaterial Engine.TexCoordMaterial Engine.Modifier
	Engine.ColorModifier Engine.Shader Engine.Combiner Engine.TexModifier Engine.TexPanner Engine.TexScaler
	Engine.TexRotator Engine.TexOscillator Engine.TexEnvMap Engine.TexMatrix Engine.FinalBlend Engine.MeshEmitter
	Engine.Model Engine.ProjectorPrimitive Engine.RenderResource Engine.VertexStreamBase Engine.VertexStreamVECTOR
	Engine.VertexStreamCOLOR Engine.VertexStreamUV Engine.VertexStreamPosNormTex Engine.VertexBuffer Engine.IndexBuffer
	Engine.SkinVertexBuffer Engine.SceneManager Engine.ActionMoveCamera Engine.ActionPause Engine.SubActionFade
	Engine.SubActionTrigger Engine.SubActionFOV Engine.SubActionOrientation Engine.SubActionGameSpeed
	Engine.SubActionSceneSpeed Engine.LookTarget Engine.MeshEditProps Engine.AnimEditProps Engine.SequEditProps
	Engine.MeshAnimation Engine.Animation Engine.SkeletalMesh Engine.SkeletalMeshInstance Engine.SparkEmitter
	Engine.SpriteEmitter Engine.StaticMesh Engine.StaticMeshInstance Engine.StaticMeshActor Engine.TerrainSector
	Engine.TerrainPrimitive Engine.Cubemap Engine.VolumeTexture Engine.EchelonEnums Engine.EAIEvent
	Engine.CollisionMeshActor Engine.EGlow Engine.ESoftBodyActor Engine.ERopeActor Engine.ESoftBody Engine.ERope
	Engine.EOceanPrimitive Engine.ERainVolume Engine.ERainPrimitive Engine.AnimInfo Engine.ProjectorRenderInfo
	Engine.ConvexVolume Engine.AntiPortalActor Echelon.EchelonGameInfo Echelon.PatrolPoint Echelon.EDoorPoint
	Echelon.EDoorMarker Echelon.EBitTable Echelon.ESearchManager Echelon.EGamePlayObjectLight Echelon.ESoundVolume
	Echelon.EGObjectGroup EchelonIngredient.ESensor EchelonIngredient.EFlare EchelonIngredient.EWallMine
	EchelonIngredient.ESBPatchActor EchelonIngredient.ESBRopeActor EchelonIngredient.ESBChainActor
	EchelonIngredient.ESBStripDoorActor EchelonIngredient.ESBPatch EchelonIngredient.ESBRope EchelonIngredient.ESBChain
	EchelonIngredient.ESBStripDoor EchelonHUD.EMenuHUD EchelonHUD.EMainMenuHUD ESam.SamAMesh
`)

// afterMap is what it loads once the map's scripts have started.
var afterMap = strings.Fields(`
	EchelonPattern.VGame Engine.InteractionMaster Engine.Console Echelon.EPlayerController EchelonCharacter.ESam
	Echelon.EGameInteraction EchelonHUD.EchelonMainHUD
`)
