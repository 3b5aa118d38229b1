package gltf_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/gltf"
	"github.com/uefs/uefs/internal/media/gltf/gltftest"
	"github.com/uefs/uefs/internal/synth/assets"
)

// convert returns the whole file, or why it has no size or cannot be read.
func (s subject) convert(options gltf.Options) ([]byte, error) {
	file, err := s.open(options)
	if err != nil {
		return nil, err
	}
	whole := make([]byte, file.Size())
	_, err = io.ReadFull(file, whole)
	return whole, err
}

// withExports returns a legacy package with another .uexp.
func withExports(t testing.TB, f asset.File, exports []byte, sideFiles ...asset.File) subject {
	f.Exports = assettest.Section(exports)
	game := assettest.New(f)
	for _, side := range sideFiles {
		game.AddSideFile(side)
	}
	return subjectIn(t, game, f)
}

func edited(t *testing.T, written assets.Mesh, old, replacement []byte) subject {
	cooked := written.Package().Write(assets.Format{Release: 503, Unversioned: true})
	if !bytes.Contains(cooked.Exports, old) {
		t.Fatalf("the export lacks % x", old)
	}
	return withExports(t, assettest.File("Vase.uasset", cooked.Main), bytes.Replace(cooked.Exports, old, replacement, 1))
}

func words(numbers ...uint32) (b []byte) {
	for _, n := range numbers {
		b = binary.LittleEndian.AppendUint32(b, n)
	}
	return b
}

func TestRefusalsSayWhy(t *testing.T) {
	format := assets.Format{Release: 503}
	start := []byte{0, 0, 0, 0, 1, 0}
	server := []byte{0, 0, 0, 0, 3, 0}
	badIndex := vase(5)
	badIndex.Sections[0].Corners[4] = 24
	badBone := vase(5)
	badBone.Sections[0].BoneMap[1] = 3
	badParent := skeletalMesh(vase(5))
	badParent.Bones[1].Parent = 2
	streamed := staticMesh(placed(vase(5), assets.InUbulk), vase(3))
	cutShort := streamed.Package().Write(format)
	for reason, subjects := range map[string][]subject{
		"cooked for a server": {edited(t, staticMesh(vase(5)), start, server), edited(t, skeletalMesh(vase(5)), start, server)},
		"positions are quantised": {
			edited(t, staticMesh(vase(5)), words(12, 24, 12, 24), words(8, 24, 8, 24)),
			edited(t, skeletalMesh(vase(5)), words(12, 24, 12, 24), words(4, 24, 4, 24)),
		},
		"a vertex that does not exist": {cook(t, format, staticMesh(badIndex)), cook(t, format, skeletalMesh(badIndex)), cook(t, format, staticMesh(badIndex, vase(3)))},
		"do not form a skeleton":       {cook(t, format, skeletalMesh(badBone)), cook(t, format, badParent)},
		"no LOD has vertices":          {cook(t, format, staticMesh(placed(vase(5), assets.CookedOut))), cook(t, format, skeletalMesh(placed(vase(5), assets.CookedOut)))},
		"its .uptnl is in none of":     {cook(t, format, staticMesh(placed(vase(5), assets.InUptnl))), cook(t, format, skeletalMesh(placed(vase(5), assets.InUptnl)))},
		"cut short or from another":    {withExports(t, assettest.File("Vase.uasset", cutShort.Main), cutShort.Exports, assettest.File("Vase.ubulk", make([]byte, 100)))},
		"fits no known layout":         {edited(t, staticMesh(vase(5)), words(12, 24, 12, 24), words(12, 25, 12, 24)), edited(t, staticMesh(vase(5), vase(3)), words(12, 24, 12, 24), words(12, 25, 12, 24))},
	} {
		for i, s := range subjects {
			t.Run(fmt.Sprint(reason, i), func(t *testing.T) {
				_, err := s.open(gltf.Options{})
				wantError(t, err, reason)
				wantError(t, gltf.Check(s.job, s.pkg, s.export, gltf.Options{}), reason)
			})
		}
	}
}

func TestNaniteWithoutItsSideFile(t *testing.T) {
	f := fixtureGame(t, "meshes/5.4").Find(t, "SM_Note_book")
	s := subjectIn(t, assettest.New(f), f)
	_, err := s.open(gltf.Options{Nanite: true})
	const reason = "its .ubulk is in none of the sources; without --nanite it has its stand-in"
	wantError(t, err, reason)
	wantError(t, gltf.Check(s.job, s.pkg, s.export, gltf.Options{Nanite: true}), reason)
	if triangles := len(s.model(t, gltf.Options{}).Triangles()); triangles != 262 {
		t.Errorf("the stand-in has %d triangles", triangles)
	}
}

func TestFullDetailThatIsInDoubtSaysSo(t *testing.T) {
	// 5.0 lays a LOD out as 4.27 does, which has no Nanite record to stumble over.
	emptyRecord := append([]byte{1, 1, 0}, make([]byte, 28)...)
	cooked := staticMesh(vase(5)).Package().Write(assets.Format{Release: 500})
	changed := bytes.Replace(cooked.Exports, emptyRecord, bytes.Repeat([]byte{9}, len(emptyRecord)), 1)

	const stem = "meshes/5.6/NotewatchRECODE/Content/NotewatchContent/Quests/Amanita/Other/Amanita"
	overstated := bytes.ReplaceAll(fixture.Read(t, stem+".uexp"), words(352), words(353))
	for want, s := range map[string]subject{
		"it may be a stand-in":     withExports(t, assettest.File("Vase.uasset", cooked.Main), changed),
		"slightly fewer triangles": withExports(t, assettest.Loose(t, stem+".uasset"), overstated),
	} {
		file, err := s.open(gltf.Options{Nanite: true})
		if err != nil || len(file.Omissions) != 1 || !strings.Contains(file.Omissions[0], want) {
			t.Errorf("got the omissions %q and the error %v, want %q", file.Omissions, err, want)
		}
	}
}

// Only the arrays show these, and learning the size does not read those.
func TestDamageInTheArraysFailsTheRead(t *testing.T) {
	badIndex := vase(5000)
	badIndex.Sections[1].Corners[29_000] = uint32(len(badIndex.Vertices))
	badBone := vase(5)
	badBone.Vertices[7].Influences[0].Bone = 2
	for reason, written := range map[string]assets.Mesh{"a vertex that does not exist": staticMesh(badIndex), "a bone that does not exist": skeletalMesh(badBone)} {
		_, err := cook(t, assets.Format{Release: 427}, written).convert(gltf.Options{})
		wantError(t, err, reason)
	}
}

func TestValuesThatGLTFForbidsAreRepaired(t *testing.T) {
	notANumber := float32(math.NaN())
	l := vase(5)
	l.Precise = true
	l.Vertices[0] = assets.Vertex{Position: [3]float32{notANumber, 1e-42, -1e38}, UV: [2]float32{notANumber, float32(math.Inf(1))}}
	l.Vertices[1].Influences = []assets.Influence{{Bone: 0, Weight: 54}, {Bone: 1, Weight: 200}}
	l.Vertices[2].Influences = []assets.Influence{{Bone: 1, Weight: 100}, {Bone: 0, Weight: 51}, {Bone: 1, Weight: 104}, {Bone: 9}}
	l.Vertices[3].Influences = []assets.Influence{{Bone: 1, Weight: 255}, {Bone: 1, Weight: 255}, {Bone: 1, Weight: 255}, {Bone: 0, Weight: 255}}
	written := skeletalMesh(l)
	written.Bones[2] = assets.Bone{Name: "Collapsed", Parent: 1}
	written.Morphs = []assets.Morph{{Name: "Untidy", Deltas: []assets.Delta{
		{Vertex: 9, Move: [3]float32{100, 0, 0}}, {Vertex: 99, Move: [3]float32{1, 1, 1}}, {Vertex: 0, Move: [3]float32{notANumber, 0, 100}}, {Vertex: 9},
	}}}
	file := cook(t, assets.Format{Release: 427}, written).bytes(t, gltf.Options{})
	m := gltftest.Parse(t, file)
	want := []map[int]float64{{0: 1}, {0: 54.0 / 255, 1: 201.0 / 255}, {0: 0.2, 1: 0.8}, {0: 63.0 / 255, 1: 192.0 / 255}}
	if got := weightsOf(m)[:4]; !slices.EqualFunc(got, want, maps.Equal) {
		t.Errorf("the weights are %v, want %v", got, want)
	}
	if moves := moved(m, 0); len(moves) != 2 || !near(moves[0], []float64{0, 1, 0}, 0) || !near(moves[9], []float64{1, 0, 0}, 0) {
		t.Errorf("the morph target moves %v", moves)
	}
	gltftest.Validate(t, map[string][]byte{"the repaired mesh": file})
}

// A seed is a legacy package whose .uexp is to be damaged.
type seed struct {
	header  asset.File
	exports []byte
}

func constructedSeeds() (seeds []seed) {
	variable := vase(3)
	variable.VariableWeights = true
	morphed := skeletalMesh(placed(vase(3), assets.InUptnl), variable)
	morphed.Morphs = []assets.Morph{{Name: "A", Deltas: []assets.Delta{{Vertex: 1, Move: [3]float32{1, 2, 3}}, {Vertex: 4}}}, {Name: "B"}}
	packed := morphed
	packed.PackedMorphs = true
	add := func(format assets.Format, written assets.Mesh) {
		cooked := written.Package().Write(format)
		seeds = append(seeds, seed{assettest.File("Vase.uasset", cooked.Main), cooked.Exports})
	}
	add(assets.Format{Release: 416}, staticMesh(vase(3)))
	add(assets.Format{Release: 506, Unversioned: true}, staticMesh(placed(vase(3), assets.InUptnl), vase(3)))
	add(assets.Format{Release: 422}, skeletalMesh(vase(3)))
	add(assets.Format{Release: 427}, morphed)
	add(assets.Format{Release: 508, Unversioned: true}, packed)
	return seeds
}

// damaged converts a seed with other bytes. It returns nil if that is refused.
func (s seed) damaged(t *testing.T, exports []byte) []byte {
	padded := make([]byte, len(s.exports))
	copy(padded, exports)
	file, err := withExports(t, s.header, padded).convert(gltf.Options{Nanite: true})
	if err != nil {
		return nil
	}
	m := gltftest.Parse(t, file)
	vertices := len(m.Attribute("POSITION"))
	for _, triangle := range m.Triangles() {
		if slices.Max(triangle[:]) >= vertices {
			t.Fatalf("a triangle has the corners %v, of %d vertices", triangle, vertices)
		}
	}
	return file
}

func TestDamagedMeshesAreRefusedOrValid(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 0))
	const amanita = "meshes/5.6/NotewatchRECODE/Content/NotewatchContent/Quests/Amanita/Other/Amanita"
	nanite := seed{assettest.Loose(t, amanita+".uasset"), fixture.Read(t, amanita+".uexp")}
	files := map[string][]byte{}
	refused := 0
	for number, s := range append(constructedSeeds(), nanite) {
		for round := range 60 {
			exports := bytes.Clone(s.exports)
			for range 4 {
				exports[random.IntN(len(exports))] = []byte{0, 1, 0x7F, 0xFF, byte(random.Uint32())}[random.IntN(5)]
			}
			if file := s.damaged(t, exports); file != nil {
				files[fmt.Sprintf("seed %d, round %d", number, round)] = file
			} else {
				refused++
			}
		}
	}
	if refused < 30 || len(files) < 30 {
		t.Errorf("%d were refused and %d converted, so one outcome is hardly tested", refused, len(files))
	}
	gltftest.Validate(t, files)
}

func FuzzMesh(f *testing.F) {
	seeds := constructedSeeds()
	for number, s := range seeds {
		f.Add(uint8(number), s.exports)
	}
	f.Fuzz(func(t *testing.T, number uint8, exports []byte) {
		seeds[int(number)%len(seeds)].damaged(t, exports)
	})
}
