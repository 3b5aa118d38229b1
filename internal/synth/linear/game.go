package linear

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A Plan describes a game to invent. Whatever it says, the game has every class,
// objects nested across packages, a class that is read twice, twin packages,
// empty mips and lip-sync files.
type Plan struct {
	Seed uint64
	// Objects adds small ones: fields, functions and actors. Assets adds large ones,
	// and table rows. At 100 each, common.lin is about the size of the retail menu's.
	Objects, Assets int
	// Strays adds references in tags that no script declares.
	Strays bool
	// ShortMesh gives Sam's mesh bytes that the game never reads.
	ShortMesh bool
}

// The maps of every generated game.
const (
	Menu     = "menu"
	Training = "0_0_2_Training"
)

// A Game is ordinary packages, and what the game loads from them on each map.
type Game struct {
	Files []File
	Boots map[string]Boot
}

type links = map[string][]*thing

type generator struct {
	Plan
	random   *rand.Rand
	drafts   []*draft
	others   []File
	builtIns map[string]*thing
	defaults map[*thing][]tag
	// operands are what random code refers to.
	operands links

	core, engine, echelon                                   *draft
	object, dynamicLoad, actor, texture, pawn, sensor, info *thing
	staticMeshActor, patrolling                             *thing
	textures                                                []*thing
}

// Generate invents a game. The same plan always gives the same bytes.
func Generate(plan Plan) *Game {
	g := &generator{Plan: plan, random: rand.New(rand.NewPCG(plan.Seed, 1)), builtIns: map[string]*thing{}, defaults: map[*thing][]tag{}}
	g.makeCore()
	g.makeEngine()
	g.makeEchelon()
	game := &Game{Boots: map[string]Boot{}}
	patterns, late := g.draft("System/EchelonPattern.u"), g.makeLateAssets()
	g.class(patterns, "VGame", g.object)
	for _, path := range []string{"Maps/menu/" + Menu + ".unr", "Maps/" + Training + ".unr"} {
		name := stemOf(path)
		variables := g.class(patterns, "V"+name, g.object)
		g.function(variables, "PostBeginPlay", 0, g.loading("Special.Briefing", g.builtIn(g.engine, "Sound"), nil))
		g.makeMap(g.draft(path))
		game.Boots[name] = Boot{Map: name, StartUp: startUp, Later: late(name)}
	}
	for _, d := range g.drafts {
		game.Files = append(game.Files, d.file(g.random))
	}
	for i := range 35 * plan.Assets {
		g.others = append(g.others, File{fmt.Sprintf("Lipsynch/int/Unused/%05d.bin", i), []byte{0}})
	}
	game.Files = append(game.Files, g.others...)
	return game
}

// startUp is those of the retail game's first loads that the generated game has,
// and a few that it lacks.
var startUp = []string{
	"Engine.GameEngine", "Echelon.ECanvas", "Core.Function", "Core.Commandlet", "Engine.Light", "Engine.Console", "Engine.Shader",
	"Engine.StaticMeshActor", "Echelon.EchelonGameInfo", "EchelonIngredient.ESensor", "EchelonHUD.EMenuHUD", "ESam.SamAMesh",
}

func (g *generator) draft(path string) *draft {
	g.drafts = append(g.drafts, &draft{path: path, licensee: 17})
	return g.drafts[len(g.drafts)-1]
}

func (g *generator) builtIn(home *draft, name string) *thing {
	if g.builtIns[name] == nil {
		g.builtIns[name] = home.builtIn(name)
	}
	return g.builtIns[name]
}

// An asset is an object that a grammar writes.
type asset struct {
	// grammar is that of the class, or of its nearest super that has one.
	grammar string
	class   *thing
	outer   *thing
	links   links
	tags    []tag
	bulk    int
	lipSync string
	unread  int
}

func (g *generator) asset(home *draft, name string, a asset) *thing {
	if a.class == nil {
		a.class = g.builtIn(g.engine, a.grammar)
	}
	t := home.add(&thing{name: name, class: a.class, outer: a.outer, flags: 0x000F0004})
	t.write = func(w *writer) {
		w.links, w.values, w.bulk, w.lipSync = a.links, a.tags, a.bulk, a.lipSync
		run(w, grammars[a.grammar])
		w.raw(a.unread)
	}
	if a.links["node"] != nil {
		t.flags |= flagFrame
	}
	return t
}

func (g *generator) instance(home *draft, name string, class *thing, tags ...tag) *thing {
	return g.asset(home, name, asset{grammar: "Object", class: class, tags: tags})
}

func (g *generator) sound(home *draft, name string) *thing {
	return g.asset(home, name, asset{grammar: "Sound"})
}

func (g *generator) image(home *draft, name string, bulk int, tags ...tag) *thing {
	return g.asset(home, name, asset{grammar: "Texture", class: g.texture, bulk: bulk, tags: tags})
}

func (g *generator) makeCore() {
	g.core = g.draft("System/Core.u")
	g.object = g.class(g.core, "Object", nil)
	g.class(g.core, "Commandlet", g.object)
	vector := g.structure(g.object, "Vector", "X", "Y", "Z")
	g.structure(g.object, "Plane", "W").super = vector
	rotator, color := g.structure(g.object, "Rotator"), g.structure(g.object, "Color")
	for i, member := range []string{"Pitch", "Yaw", "Roll", "R", "G", "B", "A"} {
		if i < 3 {
			g.property(rotator, "Int", member)
		} else {
			g.property(color, "Byte", member, nil)
		}
	}
	g.field(g.object, "Const", "Pi", func(w *writer) { w.str("3.14159") })
	g.dynamicLoad = g.function(g.object, "DynamicLoadObject", 0, nil)
	g.property(g.dynamicLoad, "Str", "ObjectName")
	outer := g.property(g.object, "Object", "Outer", g.object)
	g.array(g.object, "Needs", "Object", g.object)
	g.operands = links{"": {g.object}, "variable": {outer}, "function": {g.dynamicLoad}, "class": {g.object}, "struct": {vector}}
}

func (t *thing) child(name string) *thing {
	for _, c := range t.children {
		if c.name == name {
			return c
		}
	}
	panic(t.name + " has no " + name)
}

func (g *generator) makeEngine() {
	e := g.draft("System/Engine.u")
	g.engine, g.actor, g.texture = e, g.class(e, "Actor", g.object), g.class(e, "Texture", g.object)
	g.property(g.texture, "Object", "Palette", g.builtIn(e, "Palette"))
	g.property(g.class(e, "Shader", g.object), "Object", "Diffuse", g.texture)
	g.staticMeshActor = g.class(e, "StaticMeshActor", g.actor)
	for _, name := range []string{"Light", "Console", "InteractionMaster"} {
		g.class(e, name, g.object)
	}

	physics := g.field(g.actor, "Enum", "EPhysics", items(func(w *writer) { w.name("PHYS_None") }, func(w *writer) { w.name("PHYS_Walking") }))
	g.property(g.actor, "Byte", "Physics", physics)
	for _, kind := range []string{"Int", "Float", "Bool", "Name", "Str"} {
		g.property(g.actor, kind, "A"+kind)
	}
	for _, name := range []string{"Vector", "Rotator", "Color", "Plane"} {
		g.property(g.actor, "Struct", "A"+name, g.object.child(name))
		g.array(g.actor, name+"s", "Struct", g.object.child(name))
	}
	for _, kind := range []string{"Int", "Name", "Str"} {
		g.array(g.actor, kind+"s", kind)
	}
	g.array(g.actor, "Bytes", "Byte", nil)
	g.property(g.actor, "Object", "Skin", g.texture)
	g.property(g.actor, "Class", "Spawns", g.builtIn(g.core, "Class"), g.actor)
	slot := g.structure(g.actor, "Slot", "Weight")
	g.property(slot, "Object", "Item", g.object)
	g.array(slot, "Spares", "Object", g.object)
	g.array(g.actor, "Slots", "Struct", slot)
	g.patrolling = g.state(g.actor, "Patrolling", g.statements([]int{0x1B, 0x08, 0x0C}, usualTokens))
	g.function(g.patrolling, "Timer", 0, g.statements([]int{0x0F}, usualTokens))

	// What a decompiler could not make sense of is kept to one class.
	oddities := g.class(e, "Oddities", g.object)
	g.function(oddities, "EveryToken", replicatedFunction, g.statements(everyToken, everyToken))
	g.function(oddities, "EndsInCall", 0, func(w *writer) { w.u8(0x70, 0x71, endOfArgs, endOfArgs) })
	g.flaggedProperty(oddities, "Int", "Replicated", replicatedProperty|commentedProperty)
	// A list of children may run on into another struct's, which linking must leave alone.
	heir, donor := g.structure(oddities, "Heir", "Own"), g.structure(oddities, "Donor", "First", "Second")
	heir.children = append(heir.children, donor.children...)
	notes := g.asset(e, "Notes", asset{grammar: "TextBuffer", class: g.builtIn(g.core, "TextBuffer")})

	// Reading the super needs an instance of the class, which is so read twice.
	base := g.class(e, "Engine", g.object)
	game := g.class(e, "GameEngine", base)
	g.defaults[base] = []tag{listTag("Needs", g.instance(e, "DefaultEngine", game), oddities, notes, g.actor)}
	g.fillScripts(e, game, g.Objects)
}

// everyTag has each type of value, size code and width of index.
func (g *generator) everyTag(home *draft) []tag {
	hidden := func(name string) *thing { return g.instance(home, name, g.object) }
	name, text := func(w *writer) { w.name("Idle") }, func(w *writer) { w.str(strings.Repeat("Fisher ", 40)) }
	plane := fields(tag{name: "X", kind: kindFloat, value: filler(4)}, tag{name: "W", kind: kindFloat, value: filler(4)})
	slot := fields(objectTag("Item", hidden("InStruct")), listTag("Spares", hidden("InArrayInStruct"), nil))
	return []tag{
		{name: "Physics", kind: kindByte, value: func(w *writer) { w.u8(1) }}, {name: "ABool", kind: kindBool, index: 1},
		{name: "AInt", kind: kindInt, value: filler(4), index: 5}, {name: "AInt", kind: kindInt, value: filler(4), index: 300},
		{name: "AFloat", kind: kindFloat, value: filler(4), index: 20_000},
		{name: "AName", kind: kindName, value: name}, {name: "AStr", kind: kindStr, value: text},
		{name: "Spawns", kind: kindClass, value: reference(g.staticMeshActor)},
		{name: "AVector", kind: kindStruct, of: "Vector", value: filler(12)}, {name: "ARotator", kind: kindStruct, of: "Rotator", value: filler(12)},
		{name: "AColor", kind: kindStruct, of: "Color", value: filler(4)}, {name: "APlane", kind: kindStruct, of: "Plane", value: plane},
		{name: "Vectors", kind: kindArray, value: items(filler(12), filler(12))}, {name: "Colors", kind: kindArray, value: items(filler(4))},
		{name: "Planes", kind: kindArray, value: items(plane)}, {name: "Bytes", kind: kindArray, value: items(filler(1))},
		{name: "Ints", kind: kindArray, value: items(filler(4))}, {name: "Names", kind: kindArray, value: items(name, name)},
		{name: "Strs", kind: kindArray, value: items(text, text)}, {name: "Slots", kind: kindArray, value: items(slot)},
		listTag("Undeclared", hidden("NeverLoaded")),
	}
}

func (g *generator) makeEchelon() {
	g.echelon = g.draft("System/Echelon.u")
	hud, old := g.draft("Textures/HUD.utx"), g.draft("Textures/3-3MiningTown_tex.utx")
	old.licensee = 10
	group := g.instance(hud, "Icons", g.builtIn(g.core, "Package"))
	palette := g.asset(hud, "Greens", asset{grammar: "Palette", bulk: 64})
	g.textures = []*thing{
		g.image(hud, "Goggles", 100, objectTag("Palette", palette)), g.image(old, "Rust", 0),
		g.asset(hud, "Pistol", asset{grammar: "Texture", class: g.texture, outer: group}),
		g.asset(hud, "Sky", asset{grammar: "Cubemap"}),
		g.asset(hud, "Scope", asset{grammar: "Texture", class: g.class(g.echelon, "EScreen", g.texture)}),
	}
	hud.add(&thing{name: "Blank", class: g.texture, flags: fieldFlags, write: func(w *writer) {
		w.tags(nil)
		w.ci(1)
		w.lazyEnds = append(w.lazyEnds, len(w.buffer))
		w.u32(len(w.buffer) + 5)
		w.u8(make([]byte, 1+10)...) // an empty mip
	}})
	g.textures = append(g.textures, hud.exports[len(hud.exports)-1])
	g.image(hud, "NeverDrawn", 50)
	canvas := g.class(g.echelon, "ECanvas", g.object)
	g.defaults[canvas] = []tag{listTag("Needs", g.textures...), listTag("Needs", g.makeStaleImports(hud, group)...)}
	g.fillAssets(canvas, "Common")
	g.fillScripts(g.echelon, canvas, 3*g.Objects/2)

	g.pawn, g.info = g.class(g.echelon, "EPawn", g.actor), g.class(g.echelon, "EchelonLevelInfo", g.actor)
	g.class(g.echelon, "EPlayerController", g.actor)
	g.defaults[g.class(g.echelon, "EchelonGameInfo", g.actor)] = append(g.everyTag(g.echelon), listTag("Needs", g.makeVoices()...))
	g.sensor = g.class(g.draft("System/EchelonIngredient.u"), "ESensor", g.actor)
	font := g.asset(hud, "Titles", asset{grammar: "Font", links: links{"texture": g.textures[:3]}})
	g.defaults[g.class(g.draft("System/EchelonHUD.u"), "EMenuHUD", g.actor)] = []tag{listTag("Needs", font)}

	sam := g.draft("Animations/ESam.ukx")
	mesh := asset{grammar: "SkeletalMesh", links: links{"texture": g.textures, "animation": {g.asset(sam, "SamAnims", asset{grammar: "MeshAnimation"})}}}
	if g.ShortMesh {
		mesh.unread = 99
	}
	g.asset(sam, "samAMesh", mesh)
}

// makeStaleImports gives references to objects that have since moved or changed
// class. Each has a namesake that fits less well, and must not be loaded.
func (g *generator) makeStaleImports(home *draft, group *thing) []*thing {
	add := func(name, class string, outer *thing) {
		g.asset(home, name, asset{grammar: class, outer: outer, bulk: 9 * len(home.exports)})
	}
	add("Moved", "StaticMeshInstance", nil)
	add("Moved", "Palette", group)
	add("Changed", "StaticMeshInstance", group)
	add("Changed", "Cubemap", nil)
	add("MovedAndChanged", "StaticMeshInstance", group)
	g.property(g.class(home, "Unloaded", g.object), "Int", "OnlyAProperty")
	var stale []*thing
	for _, name := range []string{"Moved", "Changed", "MovedAndChanged", "OnlyAProperty"} {
		stale = append(stale, &thing{home: home, name: name, class: g.builtIn(g.engine, "Palette")})
	}
	return stale
}

// makeVoices gives twins, which differ in nothing but a sound's identifier, and
// sounds with a lip-sync file and with one that the game lacks.
func (g *generator) makeVoices() (sounds []*thing) {
	for _, twin := range []string{"S0_0_2Voice", "S0_0_3Voice"} {
		sounds = append(sounds, g.sound(g.draft("Sounds/"+twin+".uax"), "Play_Line"))
	}
	voices := g.draft("Sounds/S0_0_Voice.uax")
	for _, language := range []string{"int", "fra"} {
		lips := &writer{random: g.random}
		lips.raw(200 + len(g.others))
		g.others = append(g.others, File{"Lipsynch/" + language + "/S0_0_Voice/00_25_01.bin", lips.buffer})
	}
	for _, line := range []string{"00_25_01", "00_25_02"} {
		sounds = append(sounds, g.asset(voices, "Play_"+line, asset{grammar: "Sound", lipSync: `\S0_0_Voice\` + line + ".bin"}))
	}
	return sounds
}

// makeLateAssets adds what scripts and game code load after the level, and
// returns the list of that for a map.
func (g *generator) makeLateAssets() func(name string) []string {
	special, camera, soundClass := g.draft("Sounds/Special.uax"), g.draft("Sounds/Camera.uax"), g.builtIn(g.engine, "Sound")
	g.defaults[g.pawn] = []tag{objectTag("Skin", g.textures[0]), listTag("Needs", g.sound(special, "Silence"))}
	g.function(g.actor, "PreBeginPlay", 0, g.loading("HUD.NoSuchTexture", g.texture, nil))
	g.function(g.pawn, "BeginPlay", 0, g.loading("HUD.NeverDrawn", g.texture, g.actor.child("Skin")))
	g.function(g.pawn, "PostBeginPlay", 0, g.loading("Special.Breath", soundClass, nil))
	g.function(g.sensor, "PreBeginPlay", 0, g.loading("Special.Hum", soundClass, g.actor.child("Skin")))
	g.function(g.sensor, "SetInitialState", 0, g.loading("Camera.NotOpenYet", soundClass, nil))
	g.sound(camera, "NotOpenYet")
	g.class(g.draft("System/EchelonCharacter.u"), "ESam", g.pawn)

	scripted := []string{"Special.Hum", "Special.Breath", "Special.Briefing"}
	native := []string{
		"Camera.Play_Random_USIAFindCorpse", "Special.Play_Switch_NpcMaleMove0_0_2", "Special.Play_Switch_FisherMove0_0_2",
		"Special.Play_Switch_BulletHit0_0_2", "Camera.Play_Random_USCSeePlayer", "Camera.Play_Random_USCFindCorpse",
		"Special.Play_Random_BulletHitFence",
	}
	for _, name := range append(scripted, native...) {
		home, sound, _ := strings.Cut(name, ".")
		g.sound(map[string]*draft{"Special": special, "Camera": camera}[home], sound)
	}
	return func(name string) []string {
		later := []string{
			scripted[0], scripted[1], "EchelonPattern.V" + name, scripted[2],
			"EchelonPattern.VGame", "Engine.InteractionMaster", "Engine.Console", "Echelon.EPlayerController", "EchelonCharacter.ESam",
		}
		if name != Menu {
			later = append(later, native...)
		}
		return later
	}
}
