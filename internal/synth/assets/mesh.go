package assets

import (
	"path"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// A Mesh is a StaticMesh or, if it has bones, a SkeletalMesh, before it is cooked.
type Mesh struct {
	// Name is that of its package.
	Name       string
	Properties Fields
	Slots      []MeshSlot
	LODs       []LOD
	Bones      []Bone
	// Morphs move the first LOD that is not cooked out.
	Morphs []Morph
	// PackedMorphs keeps their deltas in that LOD's buffers. From 500.
	PackedMorphs bool

	// BeforeLODs and AfterSection are bytes that a changed engine adds.
	BeforeLODs, AfterSection []byte
}

// A MeshSlot names the path of its material, which may be empty.
type MeshSlot struct{ Name, Material string }

// A Place is where a LOD's buffers are.
type Place int

// The places. Static LODs can be in a side file from 423, and skeletal ones from 424.
const (
	Inline Place = iota
	InUbulk
	InUptnl
	CookedOut
)

// A LOD is one level of detail.
type LOD struct {
	Place    Place
	Vertices []Vertex
	Sections []MeshSection
	// ExtraUVSets follow the first. Set n is the vertex's UV plus n.
	ExtraUVSets int
	HasColors   bool
	// Precise gives tangents 16 bits and UVs 32.
	Precise bool
	// VariableWeights and WideBones are from 425, and WideWeights from 502.
	VariableWeights, WideBones, WideWeights bool
}

// A Vertex is in Unreal's space.
type Vertex struct {
	Position, Normal, Tangent [3]float32
	// Mirrored gives it a handedness of -1.
	Mirrored bool
	UV       [2]float32
	// Color is red, green, blue and alpha.
	Color      [4]uint8
	Influences []Influence
}

// An Influence is a place in the section's bone map, and a weight as stored.
type Influence struct{ Bone, Weight uint16 }

// A MeshSection has three corners for each triangle, which count from the LOD's first vertex.
type MeshSection struct {
	Slot    int
	Corners []uint32

	// The rest is for skeletal meshes. Sections own the vertices in order.
	Vertices int
	BoneMap  []uint16
	Disabled bool
	HasCloth bool
}

// A Bone has its pose relative to its parent, which is -1 for the first.
type Bone struct {
	Name               string
	Parent             int
	Rotation           [4]float64
	Translation, Scale Vector
}

// A Morph is a morph target.
type Morph struct {
	Name   string
	Deltas []Delta
}

// A Delta moves a vertex.
type Delta struct {
	Vertex uint32
	Move   [3]float32
}

// Package returns the mesh without its side files.
func (m Mesh) Package() Package {
	if len(m.Bones) == 0 {
		return single(m.Name, Export{Class: "/Script/Engine.StaticMesh", Properties: m.Properties, body: m.writeStatic})
	}
	var targets []Object
	for _, morph := range m.Morphs {
		targets = append(targets, Object(m.Name+"."+morph.Name))
	}
	properties := m.Properties
	if len(targets) > 0 {
		properties = append(slices.Clip(properties), Field{Name: "MorphTargets", Value: ArrayOf(targets...)})
	}
	p := single(m.Name, Export{Class: "/Script/Engine.SkeletalMesh", Properties: properties, body: m.writeSkeletal})
	// The engine's exports need not be in the order of the property either.
	for _, morph := range slices.Backward(m.Morphs) {
		body := func(w *writer) { m.writeMorphTarget(w, morph) }
		p.Exports = append(p.Exports, Export{Name: morph.Name, Class: "/Script/Engine.MorphTarget", Outer: path.Base(m.Name), body: body})
	}
	return p
}

// SideFile returns the .ubulk or the .uptnl.
func (m Mesh) SideFile(release asset.Release, place Place) []byte {
	return m.payloadsBefore(len(m.LODs), release, place)
}

func (m Mesh) payloadsBefore(lod int, release asset.Release, place Place) (payloads []byte) {
	for i := range lod {
		if m.LODs[i].Place == place {
			payloads = append(payloads, m.buffers(i, release)...)
		}
	}
	return payloads
}

// buffers hold no names or references, so they need no package.
func (m Mesh) buffers(lod int, release asset.Release) []byte {
	w := &writer{Format: Format{Release: release}}
	if len(m.Bones) == 0 {
		w.strip(0)
		m.LODs[lod].writeStaticBuffers(w)
	} else {
		m.writeSkeletalBuffers(w, lod)
	}
	return w.buffer
}

// writeBuffersAsBulk writes a reference to a LOD's buffers, and those if it is inline.
func (m Mesh) writeBuffersAsBulk(w *writer, lod int) {
	place := m.LODs[lod].Place
	payload := m.buffers(lod, w.Release)
	w.u32([...]uint32{Inline: 0x48, InUbulk: 0x10501, InUptnl: 0x10D01}[place])
	w.count(len(payload))
	w.count(len(payload))
	w.u64(uint64(len(m.payloadsBefore(lod, w.Release, place))))
	if place == Inline {
		w.raw(payload)
	}
}

// strip writes the flags of a client's cook.
func (w *writer) strip(classFlags uint8) {
	w.u8(1 + 4*bit(w.Release >= 504))
	w.u8(classFlags)
}

func (w *writer) bool32(set bool) { w.u32(uint32(bit(set))) }

// zerosFrom writes n zero bytes from a release on, and zerosBefore until it.
func (w *writer) zerosFrom(first asset.Release, n int)   { w.zeros(n * int(bit(w.Release >= first))) }
func (w *writer) zerosBefore(first asset.Release, n int) { w.zeros(n * int(bit(w.Release < first))) }

// writeBounds encloses the vertices in a cube about the origin.
func (m Mesh) writeBounds(w *writer) {
	var reach float32
	for _, lod := range m.LODs {
		for _, v := range lod.Vertices {
			reach = max(reach, slices.Max(v.Position[:]), -slices.Min(v.Position[:]))
		}
	}
	half := float64(reach)
	w.reals([]float64{0, 0, 0, half, half, half, 1.75 * half})
}

func (m Mesh) writeSlots(w *writer) {
	w.count(len(m.Slots))
	for _, slot := range m.Slots {
		ObjectOf{Path: slot.Material, Class: "MaterialInstanceConstant"}.write(w)
		w.name(slot.Name)
		if len(m.Bones) > 0 {
			w.zerosFrom(422, 4) // no imported name
		}
		w.bool32(true) // the densities are set
		w.bool32(false)
		for range 4 {
			Float(100).write(w)
		}
		w.zerosFrom(506, 4) // no overlay
	}
}

// ObjectOf is an Object whose class in /Script/Engine a legacy header records.
type ObjectOf struct{ Path, Class string }

func (ObjectOf) typ() propertyType { return Object("").typ() }
func (v ObjectOf) write(w *writer) { w.i32(w.typeIndex(v.Path, v.Class)) }
