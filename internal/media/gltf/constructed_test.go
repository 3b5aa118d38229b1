package gltf_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/gltf"
	"github.com/uefs/uefs/internal/media/gltf/gltftest"
	"github.com/uefs/uefs/internal/synth/assets"
)

// The fixtures have none of what this file builds, so it shows only that the
// reader agrees with a writer that was made from the same description.

// vase has two sections, with the vertices of the first moved by bones 0 and 1.
func vase(sides int) assets.LOD {
	l := assets.LOD{ExtraUVSets: 2, HasColors: true}
	l.Lathe(1, sides, [2]float32{10, 0}, [2]float32{20, 30})
	l.Lathe(0, sides, [2]float32{20, 30}, [2]float32{5, 60})
	l.Sections[0].BoneMap = []uint16{0, 1}
	l.Sections[1].BoneMap = []uint16{2, 1}
	for i := range l.Vertices {
		v := &l.Vertices[i]
		v.Mirrored = i%3 == 0
		v.Color = [4]uint8{uint8(i), 20, 30, 40}
		v.Influences = []assets.Influence{{Bone: 1, Weight: 200 - uint16(i%50)}, {Bone: 0, Weight: 55 + uint16(i%50)}}
	}
	return l
}

func staticMesh(lods ...assets.LOD) assets.Mesh {
	return assets.Mesh{Name: "/Game/Vase", Slots: []assets.MeshSlot{{Name: "Neck"}, {Name: "Foot"}}, LODs: lods}
}

func skeletalMesh(lods ...assets.LOD) assets.Mesh {
	m := staticMesh(lods...)
	m.Bones = []assets.Bone{
		{Name: "Root", Parent: -1, Rotation: [4]float64{0, 0.6, 0, 0.8}, Scale: assets.Vector{2, 2, 2}},
		{Name: "Belly", Parent: 0, Rotation: [4]float64{0.5, 0.5, 0.5, 0.5}, Translation: assets.Vector{1, 2, 15}, Scale: assets.Vector{1, 2, 3}},
		{Name: "Lip", Parent: 1, Rotation: [4]float64{0, 0, 0, 1}, Translation: assets.Vector{0, 4, 5}, Scale: assets.Vector{1, 1, 1}},
	}
	return m
}

func placed(l assets.LOD, place assets.Place) assets.LOD {
	l.Place = place
	return l
}

// cook makes a game of a mesh, with its .ubulk but no .uptnl.
func cook(t testing.TB, format assets.Format, m assets.Mesh) subject {
	t.Helper()
	cooked := m.Package().Write(format)
	f := assets.NewFile("Vase.uasset", cooked.Main, cooked.Exports)
	game := assettest.New(f)
	game.AddSideFile(assettest.File("Vase.ubulk", m.SideFile(format.Release, assets.InUbulk)))
	return subjectIn(t, game, f)
}

// formatsFrom has one format of each release, of the kinds in turn.
func formatsFrom(oldest asset.Release) []assets.Format {
	var formats []assets.Format
	for _, f := range assets.Formats() {
		if f.Release >= oldest && f.Unversioned == (f.Release >= 425 && f.Release%2 == 1) && f.Zen == (f.Release >= 426 && f.Release%3 == 0) {
			formats = append(formats, f)
		}
	}
	return formats
}

func swapped(v [3]float32, scale float64) []float64 {
	return []float64{float64(v[0]) * scale, float64(v[2]) * scale, float64(v[1]) * scale}
}

// checkLOD compares every attribute and index with what was written.
func checkLOD(t *testing.T, m *gltftest.Model, l assets.LOD) {
	t.Helper()
	check := func(attribute string, tolerance float64, want func(v *assets.Vertex) []float64) {
		t.Helper()
		got := m.Attribute(attribute)
		if len(got) != len(l.Vertices) {
			t.Fatalf("%s has %d items, want %d", attribute, len(got), len(l.Vertices))
		}
		for i := range got {
			if !near(got[i], want(&l.Vertices[i]), tolerance) {
				t.Fatalf("%s of vertex %d is %v, want %v", attribute, i, got[i], want(&l.Vertices[i]))
			}
		}
	}
	tolerance := map[bool]float64{false: 1e-2, true: 1e-4}[l.Precise]
	check("POSITION", 1e-6, func(v *assets.Vertex) []float64 { return swapped(v.Position, 0.01) })
	check("NORMAL", tolerance, func(v *assets.Vertex) []float64 { return swapped(v.Normal, 1) })
	check("TANGENT", tolerance, func(v *assets.Vertex) []float64 {
		return append(swapped(v.Tangent, 1), map[bool]float64{false: 1, true: -1}[v.Mirrored])
	})
	check("TEXCOORD_2", tolerance, func(v *assets.Vertex) []float64 { return []float64{float64(v.UV[0]) + 2, float64(v.UV[1]) + 2} })
	check("COLOR_0", 1e-6, func(v *assets.Vertex) []float64 {
		return []float64{float64(v.Color[0]) / 255, 20.0 / 255, 30.0 / 255, 40.0 / 255}
	})
	drawn := slices.DeleteFunc(slices.Clone(l.Sections), func(s assets.MeshSection) bool { return s.Disabled || len(s.Corners) == 0 })
	if len(m.Primitives()) != len(drawn) {
		t.Fatalf("there are %d primitives, want %d", len(m.Primitives()), len(drawn))
	}
	for i, p := range m.Primitives() {
		isSame := func(got []float64, want uint32) bool { return got[0] == float64(want) }
		if !slices.EqualFunc(m.Read(p.Indices), drawn[i].Corners, isSame) || *p.Material != drawn[i].Slot {
			t.Errorf("primitive %d has other indices or another slot than its section", i)
		}
	}
	if len(m.Skins) > 0 {
		checkWeights(t, m, l)
	}
}

func weightsOf(m *gltftest.Model) []map[int]float64 {
	byBone := make([]map[int]float64, len(m.Attribute("POSITION")))
	for set := 0; m.Attribute("JOINTS_"+strconv.Itoa(set)) != nil; set++ {
		joints := m.Attribute("JOINTS_" + strconv.Itoa(set))
		for vertex, weights := range m.Attribute("WEIGHTS_" + strconv.Itoa(set)) {
			if set == 0 {
				byBone[vertex] = map[int]float64{}
			}
			for i, weight := range weights {
				if weight > 0 {
					byBone[vertex][int(joints[vertex][i])] += weight
				}
			}
		}
	}
	return byBone
}

func checkWeights(t *testing.T, m *gltftest.Model, l assets.LOD) {
	t.Helper()
	full := map[bool]float64{false: math.MaxUint8, true: math.MaxUint16}[l.WideWeights]
	got := weightsOf(m)
	vertex := 0
	for _, s := range l.Sections {
		for range s.Vertices {
			for _, influence := range l.Vertices[vertex].Influences {
				if got[vertex][int(s.BoneMap[influence.Bone])] != float64(influence.Weight)/full {
					t.Fatalf("vertex %d has the weights %v, want %v", vertex, got[vertex], l.Vertices[vertex].Influences)
				}
			}
			vertex++
		}
	}
}

func TestEveryLayout(t *testing.T) {
	fine, coarse := vase(8), vase(4)
	fine.Sections[1].HasCloth = true
	coarse.Precise = true
	files := map[string][]byte{}
	for _, class := range []struct {
		build                  func(...assets.LOD) assets.Mesh
		oldest, oldestStreamed asset.Release
	}{{staticMesh, 414, 423}, {skeletalMesh, 419, 424}} {
		for _, format := range formatsFrom(class.oldest) {
			for place, wantLOD := range map[assets.Place]int{assets.Inline: 0, assets.InUbulk: 0, assets.InUptnl: 1, assets.CookedOut: 1} {
				if (place == assets.InUbulk || place == assets.InUptnl) && format.Release < class.oldestStreamed {
					continue
				}
				written := class.build(placed(fine, place), coarse)
				name := fmt.Sprintf("%v/%d bones/place %d", format, len(written.Bones), place)
				t.Run(name, func(t *testing.T) {
					files[name] = cook(t, format, written).bytes(t, gltf.Options{Nanite: true})
					m := gltftest.Parse(t, files[name])
					checkLOD(t, m, written.LODs[wantLOD])
					extras := m.Meshes[0].Extras
					wantOmissions := map[bool]string{true: "its finest LOD is left out, as its .uptnl is in none of the sources"}[place == assets.InUptnl]
					if extras.LOD != wantLOD || strings.Join(extras.Omissions, "") != wantOmissions || m.Materials[1].Name != "Foot" {
						t.Errorf("the extras are %+v, and the materials %+v", extras, m.Materials)
					}
					if facing := m.Facing(); facing != 1 {
						t.Errorf("%v of the triangles face outwards", facing)
					}
				})
			}
		}
	}
	gltftest.Validate(t, files)
}

func TestSecondPayloadOfASideFile(t *testing.T) {
	for _, build := range []func(...assets.LOD) assets.Mesh{staticMesh, skeletalMesh} {
		written := build(placed(vase(9), assets.CookedOut), placed(vase(8), assets.InUptnl), placed(vase(7), assets.InUbulk), vase(3))
		checkLOD(t, cook(t, assets.Format{Release: 505, Zen: true}, written).model(t, gltf.Options{}), written.LODs[2])
	}
}

func TestWideAndVariableWeights(t *testing.T) {
	const bones = 300
	files := map[string][]byte{}
	for _, c := range []struct {
		release                          asset.Release
		influences                       int
		variable, wideBones, wideWeights bool
	}{{419, 8, false, false, false}, {425, 11, true, false, false}, {427, 12, false, true, false}, {503, 12, false, false, true}, {508, 9, true, true, true}} {
		l := vase(6)
		l.VariableWeights, l.WideBones, l.WideWeights = c.variable, c.wideBones, c.wideWeights
		written := skeletalMesh(l)
		for len(written.Bones) < bones {
			written.Bones = append(written.Bones, assets.Bone{Name: fmt.Sprint("Bone", len(written.Bones)), Parent: 1, Rotation: [4]float64{0, 0, 0, 1}, Scale: assets.Vector{1, 1, 1}})
		}
		for i := range l.Sections {
			l.Sections[i].BoneMap = nil
			for bone := range uint16(bones) {
				l.Sections[i].BoneMap = append(l.Sections[i].BoneMap, (bone+7*uint16(i))%bones)
			}
		}
		for i := range l.Vertices {
			influences := []assets.Influence{{Bone: map[bool]uint16{false: 255, true: 299}[c.wideBones], Weight: map[bool]uint16{false: 255, true: 65535}[c.wideWeights]}}
			for bone := range uint16(i % c.influences) {
				influences = append(influences, assets.Influence{Bone: 3 * bone, Weight: bone + 1})
				influences[0].Weight -= bone + 1
			}
			l.Vertices[i].Influences = influences
		}
		name := fmt.Sprint(c)
		files[name] = cook(t, assets.Format{Release: c.release}, written).bytes(t, gltf.Options{})
		m := gltftest.Parse(t, files[name])
		checkLOD(t, m, l)
		if drift := m.RestDrift(1); !(drift < 1e-6) {
			t.Errorf("%s: skinning at rest moves a vertex by %g m", name, drift)
		}
	}
	gltftest.Validate(t, files)
}

// With 65,536 vertices the engine still has short indices, and one of them is 65535.
func TestManyVertices(t *testing.T) {
	files := map[string][]byte{}
	for sides, build := range map[int]func(...assets.LOD) assets.Mesh{1<<14 - 1: staticMesh, 1 << 14: skeletalMesh} {
		written := build(vase(sides))
		name := fmt.Sprint(len(written.LODs[0].Vertices), " vertices")
		files[name] = cook(t, assets.Format{Release: 427}, written).bytes(t, gltf.Options{})
		checkLOD(t, gltftest.Parse(t, files[name]), written.LODs[0])
	}
	gltftest.Validate(t, files)
}

func TestSeveralMorphTargets(t *testing.T) {
	written := skeletalMesh(placed(vase(60), assets.CookedOut), placed(vase(40), assets.InUbulk))
	written.LODs[1].Sections[0].HasCloth = true
	written.Morphs = []assets.Morph{{Name: "Wide"}, {Name: "Still"}, {Name: "Tall"}}
	for vertex := range uint32(len(written.LODs[1].Vertices)) {
		written.Morphs[0].Deltas = append(written.Morphs[0].Deltas, assets.Delta{Vertex: vertex, Move: [3]float32{1, 2, float32(vertex)}})
		if vertex%5 == 3 {
			written.Morphs[2].Deltas = append(written.Morphs[2].Deltas, assets.Delta{Vertex: vertex, Move: [3]float32{-1.5, 0, 7}})
		}
	}
	files := map[string][]byte{}
	for _, format := range formatsFrom(424) {
		for _, written.PackedMorphs = range []bool{false, format.Release >= 500} {
			name := fmt.Sprint(format, written.PackedMorphs)
			files[name] = cook(t, format, written).bytes(t, gltf.Options{})
			m := gltftest.Parse(t, files[name])
			for _, morph := range written.Morphs {
				number := slices.Index(m.Meshes[0].Extras.TargetNames, morph.Name)
				if number < 0 {
					t.Fatalf("%s: the extras are %+v", name, m.Meshes[0].Extras)
				}
				moves := moved(m, number)
				isWrong := func(d assets.Delta) bool { return !near(moves[int(d.Vertex)], swapped(d.Move, 0.01), 1e-6) }
				if len(moves) != len(morph.Deltas) || slices.ContainsFunc(morph.Deltas, isWrong) {
					t.Errorf("%s: %s moves %v", name, morph.Name, moves)
				}
			}
		}
	}
	gltftest.Validate(t, files)
}

func TestSectionsThatAreNotDrawnOrAreRemapped(t *testing.T) {
	l := vase(5)
	l.Sections[0].Disabled = true
	l.Sections = append(l.Sections, assets.MeshSection{Slot: 1})
	written := skeletalMesh(l)
	checkLOD(t, cook(t, assets.Format{Release: 427}, written).model(t, gltf.Options{}), l)

	info := assets.Struct{Type: "/Script/Engine.SkeletalMeshLODInfo", Fields: assets.Fields{{Name: "LODMaterialMap", Value: assets.ArrayOf[assets.Int](-1, 1)}}}
	written = skeletalMesh(vase(5))
	written.Properties = assets.Fields{{Name: "LODInfo", Value: assets.ArrayOf(info)}}
	for i, p := range cook(t, assets.Format{Release: 427}, written).model(t, gltf.Options{}).Primitives() {
		if *p.Material != 1 {
			t.Errorf("primitive %d has slot %d, want 1", i, *p.Material)
		}
	}
}

func TestChangedEngines(t *testing.T) {
	added := []byte{9, 8, 7, 6, 5, 4, 3, 2, 1, 9, 8, 7}
	for _, format := range []assets.Format{{Release: 427, Zen: true, Unversioned: true}, {Release: 503}} {
		for _, c := range []struct {
			mesh                     assets.Mesh
			beforeLODs, afterSection []byte
			omissions                int
		}{
			{staticMesh(placed(vase(5), assets.InUbulk)), nil, added[:8], 0},
			{skeletalMesh(vase(5)), nil, added, 0},
			{staticMesh(vase(5)), []byte{0, 0, 0, 0}, nil, 0},
			{skeletalMesh(vase(5)), []byte{0, 0, 0, 0}, nil, 0},
			{staticMesh(vase(5)), added, added[:3], 1},
		} {
			c.mesh.BeforeLODs = c.beforeLODs
			c.mesh.AfterSection = c.afterSection
			m := cook(t, format, c.mesh).model(t, gltf.Options{})
			checkLOD(t, m, c.mesh.LODs[0])
			if got := m.Meshes[0].Extras.Omissions; len(got) != c.omissions {
				t.Errorf("%v, with %d and %d bytes added: the omissions are %q", format, len(c.beforeLODs), len(c.afterSection), got)
			}
		}
	}
}
