package gltf_test

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/usmap"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/gltf"
	"github.com/uefs/uefs/internal/media/gltf/gltftest"
	"github.com/uefs/uefs/internal/media/texture"
)

const (
	tagged58      = "ue5.8/IoStore/Tagged/Uncompressed"
	unversioned58 = "ue5.8/IoStore/Unversioned/Uncompressed"
)

// cornersOf returns, for each triangle, the attributes of its corners one after another.
func cornersOf(m *gltftest.Model, attributes ...string) [][3][]float64 {
	triangles := m.Triangles()
	corners := make([][3][]float64, len(triangles))
	for _, attribute := range attributes {
		values := m.Attribute(attribute)
		for i, triangle := range triangles {
			for corner, vertex := range triangle {
				corners[i][corner] = append(corners[i][corner], values[vertex]...)
			}
		}
	}
	return corners
}

// countShared counts the triangles of a that b has too, with the same way round.
func countShared(a, b [][3][]float64, tolerance float64) int {
	shared := 0
	for _, ours := range a {
		isSame := func(theirs [3][]float64) bool {
			for turn := range 3 {
				if near(ours[0], theirs[turn], tolerance) && near(ours[1], theirs[(turn+1)%3], tolerance) && near(ours[2], theirs[(turn+2)%3], tolerance) {
					return true
				}
			}
			return false
		}
		if slices.ContainsFunc(b, isSame) {
			shared++
		}
	}
	return shared
}

func TestWormIsItsAuthorsModel(t *testing.T) {
	source := gltftest.Parse(t, fixture.Read(t, "meshes/worm-source.glb"))
	want := cornersOf(source, "POSITION", "TEXCOORD_0")
	for _, worm := range [][2]string{{"4.18", "SM_Worm"}, {"4.27", "SM_Worm"}, {"4.27", "SK_Worm"}, {"5.0", "SK_Worm"}} {
		m := fixtureMesh(t, "meshes/"+worm[0]+"-worm", worm[1]).model(t, gltf.Options{})
		got := cornersOf(m, "POSITION", "TEXCOORD_0")
		// The engine split some of the quads along their other diagonal.
		if shared := countShared(got, want, 1e-3); len(got) != len(want) || shared < 495 {
			t.Errorf("%v has %d triangles, and %d of the source's %d", worm, len(got), shared, len(want))
		}
		for _, triangle := range got {
			for _, corner := range triangle {
				hasCorner := func(c [3][]float64) bool {
					return near(c[0], corner, 1e-3) || near(c[1], corner, 1e-3) || near(c[2], corner, 1e-3)
				}
				if !slices.ContainsFunc(want, hasCorner) {
					t.Fatalf("%v has a position and UV of %v, which the source lacks", worm, corner)
				}
			}
		}
		if len(m.Skins) == 0 {
			continue
		}
		compared := 0
		for _, bone := range m.Nodes[2 : len(m.Nodes)-1] {
			for _, theirs := range source.Nodes {
				if theirs.Name != bone.Name || theirs.Rotation == nil {
					continue
				}
				compared++
				cosine := gltftest.Vector(bone.Rotation).Dot(gltftest.Vector(theirs.Rotation)) + bone.Rotation[3]*theirs.Rotation[3]
				if math.Abs(cosine) < 1-1e-6 {
					t.Errorf("%v: %s is rotated by %v, and in the source by %v", worm, bone.Name, bone.Rotation, theirs.Rotation)
				}
			}
		}
		if compared < 3 {
			t.Errorf("%v: only %d bones are named as in the source", worm, compared)
		}
	}
}

// glTF's bitangent points up the image, which is towards falling V.
func TestTangentsFollowTheUVs(t *testing.T) {
	for _, name := range [][2]string{{"4.19", "TutorialTPP"}, {"5.2", "TutorialTPP"}, {"4.24", "SM_Ship_polySurface9"}, {"4.18-worm", "SM_Worm"}} {
		var agreeing, counted float64
		for _, c := range cornersOf(fixtureMesh(t, "meshes/"+name[0], name[1]).model(t, gltf.Options{}), "POSITION", "TEXCOORD_0", "NORMAL", "TANGENT") {
			const u, v, normal, tangent, handedness = 3, 4, 5, 8, 11
			// along is the direction in which one coordinate rises while the other stays.
			along := func(other int, sign float64, direction gltftest.Vector) float64 {
				first := gltftest.Vector(c[1]).Minus(gltftest.Vector(c[0])).Dot(direction)
				second := gltftest.Vector(c[2]).Minus(gltftest.Vector(c[0])).Dot(direction)
				return sign * (first*(c[2][other]-c[0][other]) - second*(c[1][other]-c[0][other]))
			}
			area := (c[1][u]-c[0][u])*(c[2][v]-c[0][v]) - (c[2][u]-c[0][u])*(c[1][v]-c[0][v])
			if area == 0 {
				continue
			}
			counted++
			bitangent := gltftest.Vector(c[0][normal:]).Cross(gltftest.Vector(c[0][tangent:]))
			if along(v, area, gltftest.Vector(c[0][tangent:])) > 0 && along(u, area*c[0][handedness], bitangent) > 0 {
				agreeing++
			}
		}
		if !(agreeing/counted > 0.95) {
			t.Errorf("%v: the tangents of %v of %v triangles follow their UVs", name, agreeing, counted)
		}
	}
}

func moved(m *gltftest.Model, morph int) map[int][]float64 {
	moves := map[int][]float64{}
	for vertex, move := range m.Read(m.Primitives()[0].Targets[morph]["POSITION"]) {
		if gltftest.Vector(move).Length() > 0 {
			moves[vertex] = move
		}
	}
	return moves
}

func TestRealMorphTargets(t *testing.T) {
	knife := fixtureMesh(t, "meshes/4.25", "Darkness_Knife").model(t, gltf.Options{})
	if count := knife.Accessors[knife.Primitives()[0].Targets[0]["POSITION"]].Sparse.Count; count != 776 || len(moved(knife, 0)) == 0 {
		t.Errorf("the knife has %d deltas, of which %d move a vertex; want 776", count, len(moved(knife, 0)))
	}
	for _, source := range []string{tagged58, unversioned58} {
		m := fixtureMesh(t, source, "SK_Fixture").model(t, gltf.Options{})
		moves := moved(m, 0)
		if len(moves) != 2 || !near(moves[0], []float64{0, 0.125, 0}, 5e-5) || !near(moves[1], []float64{0.025, 0.05, -0.0125}, 5e-5) {
			t.Errorf("%s: the morph target moves %v", source, moves)
		}
		if name := m.Meshes[0].Extras.TargetNames[0]; name != "Morph_Fixture" {
			t.Errorf("%s: the morph target is called %s", source, name)
		}
	}
}

func TestNaniteAgainstItsStandIn(t *testing.T) {
	for _, c := range []struct {
		source, name string
		vertices     int
		// shared is the least share of the stand-in's triangles that are not reduced.
		shared     float64
		attributes []string
	}{
		{"meshes/5.6", "Amanita", 0, 0.9, []string{"POSITION", "TEXCOORD_0"}},
		{"wild/toc8-chunk", "SM_Ramp", 0, 1, []string{"POSITION", "TEXCOORD_0", "TEXCOORD_1"}},
		{unversioned58, "SM_Nanite", 1394, 0.9, []string{"POSITION", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"}},
		{"meshes/5.4", "SM_globe", 13688, 0, nil},
	} {
		s := fixtureMesh(t, c.source, c.name)
		full := s.model(t, gltf.Options{Nanite: true})
		if got := len(full.Attribute("POSITION")); c.vertices > 0 && got != c.vertices {
			t.Errorf("%s has %d vertices, want %d", c.name, got, c.vertices)
		}
		if c.shared == 0 {
			continue
		}
		standIn := s.model(t, gltf.Options{})
		primitives := [2][]gltftest.Primitive{full.Primitives(), standIn.Primitives()}
		for i, p := range primitives[1] {
			sameSlot := slices.IndexFunc(primitives[0], func(other gltftest.Primitive) bool { return *other.Material == *p.Material })
			full.Meshes[0].Primitives = primitives[0][sameSlot:][:1]
			standIn.Meshes[0].Primitives = primitives[1][i:][:1]
			rough := cornersOf(standIn, c.attributes...)
			rough = rough[:min(len(rough), 200)]
			if shared := countShared(rough, cornersOf(full, c.attributes...), 2e-3); float64(shared) < c.shared*float64(len(rough)) {
				t.Errorf("%s, slot %d: the full detail has %d of %d triangles of the stand-in", c.name, *p.Material, shared, len(rough))
			}
		}
	}
}

func imageNames(m *gltftest.Model, slot int) (names [4]string) {
	material := m.Materials[slot]
	for i, texture := range [...]*gltftest.Texture{
		material.PBRMetallicRoughness.BaseColorTexture, material.NormalTexture, material.EmissiveTexture, material.PBRMetallicRoughness.MetallicRoughnessTexture,
	} {
		names[i], _ = m.Image(texture)
	}
	return names
}

func decodeImage(t *testing.T, file []byte) image.Image {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestWormsTextures(t *testing.T) {
	for _, source := range []string{"meshes/4.27-worm", "meshes/5.0-worm"} {
		s := fixtureMesh(t, source, "SK_Worm")
		m := s.model(t, gltf.Options{})
		if got := imageNames(m, 0); got != [4]string{"T_Worm_D", "T_Worm_N"} {
			t.Fatalf("%s: the images are %q", source, got)
		}
		if extras := m.Materials[0].Extras; extras.Material != "/Game/M_Worm.M_Worm" || extras.Textures["T_Worm_A"] != "/Game/T_Worm_A.T_Worm_A" {
			t.Errorf("%s: the extras are %v", source, extras)
		}
		p, err := s.job.OpenByName("/Game/T_Worm_N")
		if err != nil {
			t.Fatal(err)
		}
		stored, err := texture.Read(p, 0)
		if err != nil {
			t.Fatal(err)
		}
		level, err := stored.Largest(s.job)
		if err != nil {
			t.Fatal(err)
		}
		_, file := m.Image(m.Materials[0].NormalTexture)
		embedded := decodeImage(t, file).(*image.RGBA)
		for i, sample := range decodeImage(t, assettest.Bytes(t, level.File())).(*image.RGBA).Pix {
			if isGreen := i%4 == 1; isGreen && embedded.Pix[i] != 255-sample || !isGreen && embedded.Pix[i] != sample {
				t.Fatalf("%s: sample %d of the normal map is %d, and %d as stored", source, i, embedded.Pix[i], sample)
			}
		}
	}
}

func TestInheritedTextureAndColour(t *testing.T) {
	for _, source := range []string{"meshes/4.26", "meshes/5.1-static"} {
		m := fixtureMesh(t, source, "SM_TankTurret").model(t, gltf.Options{})
		if got := imageNames(m, 0); got != [4]string{"T_ColourGrid"} {
			t.Errorf("%s: the images are %q", source, got)
		}
		if got := m.Materials[1].PBRMetallicRoughness.BaseColorFactor; !near(got, []float64{0, 0.361307, 0.033105, 1}, 1e-6) {
			t.Errorf("%s: the colour is %v", source, got)
		}
	}
}

func TestMappingsChangeNoGeometry(t *testing.T) {
	mappings, err := usmap.Parse(fixture.Read(t, "ue5.8/Mappings/CUE4ParseFixtures-Uncompressed.usmap"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"SM_Fixture", "SK_Fixture"} {
		want := fixtureMesh(t, tagged58, name).bytes(t, gltf.Options{})
		s := fixtureMesh(t, unversioned58, name)
		if got := s.bytes(t, gltf.Options{Mappings: func() *schema.Mappings { return mappings }}); !bytes.Equal(got, want) {
			t.Errorf("%s with mappings differs from its tagged twin", name)
		}
	}
}
