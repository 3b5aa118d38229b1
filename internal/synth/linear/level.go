package linear

import (
	"fmt"
	"slices"
)

// makeMap adds a level that reaches an object of every class with native data.
func (g *generator) makeMap(home *draft) {
	name := stemOf(home.path)
	g.instance(home, "MyLevel", g.builtIn(g.core, "Package")) // two of the game's maps have such a namesake
	meshes := g.draft("StaticMeshes/prog/" + name + "_obj.usx")
	hud := g.textures[0].home
	used := links{"texture": append(slices.Clone(g.textures), g.image(hud, "OnlyIn_"+name, 30), nil)}

	var things []*thing
	for _, class := range []string{
		"StaticMesh", "StaticMeshInstance", "ConvexVolume", "Primitive", "Mesh", "LodMesh", "SkeletalMesh", "MeshAnimation", "LevelBase",
		"ESoftBody", "ESBPatch", "ESBRope", "ESBChain", "ESBStripDoor",
	} {
		for i := range 2 {
			things = append(things, g.asset(meshes, fmt.Sprint(class, i), asset{grammar: class, links: used}))
		}
	}
	tags := append(g.everyTag(home), listTag("Needs", things...))
	if g.Strays {
		tags = append(tags, objectTag("Gone", g.image(meshes, "OfScriptClass", 7)),
			listTag("Needs", g.asset(meshes, "Native", asset{grammar: "Mesh", tags: []tag{objectTag("Material", g.image(meshes, "OfBuiltInClass", 9))}})))
	}
	actors := []*thing{
		g.asset(home, "EchelonLevelInfo0", asset{grammar: "Object", class: g.info, tags: tags, links: links{"node": {g.info}}}),
		nil,
		g.asset(home, "EPawn0", asset{grammar: "Object", class: g.pawn, links: links{"node": {g.state(g.pawn, "In_"+name, nil)}}}),
		g.asset(home, "ESensor0", asset{grammar: "Object", class: g.sensor, links: links{"node": {nil}}}),
		g.asset(home, "StaticMeshActor0", asset{grammar: "Object", class: g.staticMeshActor, links: links{"node": {g.patrolling}}}),
	}
	inMap := links{"texture": used["texture"], "actor": actors}
	for i := range 30 * g.Objects {
		actors = append(actors, g.instance(home, fmt.Sprint("StaticMeshActor", i+1), g.staticMeshActor,
			tag{name: "AVector", kind: kindStruct, of: "Vector", value: filler(12)}, tag{name: "ARotator", kind: kindStruct, of: "Rotator", value: filler(12)},
			tag{name: "AFloat", kind: kindFloat, value: filler(4)}, objectTag("Skin", pick(g.random, g.textures))))
	}
	holder := g.class(home, "Holder", g.object)
	g.fillAssets(holder, name)
	inMap["polys"] = []*thing{g.asset(home, "Polys0", asset{grammar: "Polys", links: inMap})}
	model := g.asset(home, "Model0", asset{grammar: "Model", links: inMap, bulk: 200 * g.Assets})
	g.asset(home, "MyLevel", asset{grammar: "Level", links: links{"actors": actors, "model": {model}, "": {holder}}})
}

// fillScripts adds classes with some 50 small fields each, which a class needs.
func (g *generator) fillScripts(home *draft, needer *thing, classes int) {
	var added []*thing
	for i := range classes {
		class := g.class(home, fmt.Sprint("Filler", i), g.actor)
		for j := range 20 {
			g.property(class, pick(g.random, []string{"Int", "Float", "Bool"}), fmt.Sprint("m_Value", g.random.IntN(100), "_", j))
		}
		for j := range 11 {
			body := usualTokens[3:][:g.random.IntN(3)*g.random.IntN(4)]
			function := g.function(class, fmt.Sprint("Update", g.random.IntN(100), "_", j), 0, g.statements(body, usualTokens))
			g.property(function, "Object", "Other", g.actor)
			if j%2 == 0 {
				g.property(function, "Bool", "ReturnValue")
			}
		}
		added = append(added, class)
	}
	g.need(needer, added)
}

// fillAssets adds packages of mostly unused textures and meshes, and a few large ones.
func (g *generator) fillAssets(needer *thing, prefix string) {
	var added []*thing
	for i := range (g.Assets + 2) / 3 {
		home := g.draft(fmt.Sprintf("Textures/%s_%d_tex.utx", prefix, i))
		for j := range 1000 + i {
			g.instance(home, fmt.Sprint("Unused_", i, "_", j), g.texture)
		}
		added = append(added, g.image(home, "Large", 80_000), g.image(home, "Medium", 5000))
		for j := range 6 {
			added = append(added, g.asset(home, fmt.Sprint("Mesh", j), asset{grammar: "StaticMesh", bulk: 100 * j, links: links{"texture": g.textures}}))
		}
	}
	g.need(needer, added)
}

func (g *generator) need(class *thing, things []*thing) {
	if len(things) > 0 {
		g.defaults[class] = append(g.defaults[class], listTag("Needs", things...))
	}
}
