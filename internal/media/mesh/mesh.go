package mesh

// Limits on what a mesh may claim, all far above what games ship.
const (
	// MaxSections bounds the sections of a LOD, and likewise the slots of a mesh.
	MaxSections = 4096
	// MaxBones bounds a skeleton, so that a bone's number fits 16 bits.
	MaxBones = 65535
	// MaxMorphs bounds the morph targets of a mesh.
	MaxMorphs = 8192
	// MaxDeltas bounds the vertices that one morph target moves.
	MaxDeltas = 2 << 20
	// MaxAllDeltas bounds those of all a mesh's morph targets together.
	MaxAllDeltas = 32 << 20
	// MaxInfluences bounds the bones that move one vertex.
	MaxInfluences = 32
	// MaxUVSets is the engine's own limit.
	MaxUVSets = 8
	maxLODs   = 32
)

// A Vector is x, y and z.
type Vector [3]float32

// A Stream fills items from number first on. The caller keeps within the count
// that goes with the stream. It is safe for concurrent use.
type Stream[Item any] func(first int, items []Item) error

// A Mesh is a StaticMesh or a SkeletalMesh.
type Mesh struct {
	// LODs counts them all, and LOD is the one that Geometry holds. Both are 0 if
	// the game changed the layout so much that they cannot be told.
	LODs, LOD int
	// Geometry is nil for a Nanite mesh that was cooked with no stand-in.
	Geometry *Geometry
	Slots    []Slot
	// Bones is empty for a static mesh. A parent stands before its children.
	Bones  []Bone
	Morphs []Morph
	// Nanite is nil unless a static mesh has Nanite data.
	Nanite *Nanite
	// NaniteUnknown is set if the place of any such data could not be reached.
	NaniteUnknown bool
	// Omissions say what had to be done without, and why.
	Omissions []string
}

// Geometry is the vertices and triangles of one LOD.
type Geometry struct {
	Vertices int
	// Normals and Tangents are not of unit length, and may be zero.
	Positions, Normals Stream[Vector]
	// Tangents may be nil.
	Tangents Stream[Tangent]
	UVs      []Stream[[2]float32]
	// Colors has red, green, blue and alpha, or is nil.
	Colors Stream[[4]uint8]
	// Sections leaves out those that are empty or disabled.
	Sections []Section
	// Skin is nil for a static mesh.
	Skin *Skin
	// Weight is roughly the memory of any tables that the streams keep.
	Weight int64
}

// A Tangent points towards rising U.
type Tangent struct {
	Direction Vector
	// Handedness is 1 or -1.
	Handedness float32
}

// A Section is triangles that share a material.
type Section struct {
	// Slot may be outside the mesh's slots, which means no material.
	Slot      int
	Triangles int
	// Indices has three a triangle. It fails on one that is not a vertex.
	Indices Stream[uint32]
}

// A Slot is a place for a material.
type Slot struct {
	Name string
	// Material is a package index, which may be null.
	Material int32
}

// A Bone has its pose at rest, relative to its parent.
type Bone struct {
	Name string
	// Parent is -1 for the first bone.
	Parent int
	// Rotation is a quaternion: x, y, z, w.
	Rotation           [4]float64
	Translation, Scale [3]float64
}

// A Skin says which bones move each vertex.
type Skin struct {
	// Influences is how many each vertex has, counting those of no weight.
	Influences int
	// FullWeight is 255 or 65535, which a vertex's weights should add up to.
	FullWeight int
	// Read fills Influences items for each vertex, from vertex number first on.
	Read Stream[Influence]
}

// An Influence is a bone of the skeleton and its weight. Without weight, Bone is 0.
type Influence struct{ Bone, Weight uint16 }

// A Morph is a morph target.
type Morph struct {
	Name string
	// Count is the number of deltas that Read returns.
	Count int
	// Read gives them as stored: in any order, and perhaps of absent vertices.
	Read func() ([]Delta, error)
}

// A Delta moves one vertex.
type Delta struct {
	Vertex uint32
	Move   Vector
}

// Triangles counts those of all sections.
func (g *Geometry) Triangles() int {
	total := 0
	for _, section := range g.Sections {
		total += section.Triangles
	}
	return total
}

// A Summary is a mesh's counts. Those of the geometry are of LOD number LOD.
type Summary struct {
	LODs            int
	LOD             int
	Vertices        int
	Triangles       int
	Sections        int
	UVSets          int
	Bones           int
	MorphTargets    int
	NaniteTriangles int
	Slots           []string
}

// Summary reads nothing more.
func (m *Mesh) Summary() Summary {
	s := Summary{LODs: m.LODs, LOD: m.LOD, Bones: len(m.Bones), MorphTargets: len(m.Morphs), Slots: []string{}}
	if g := m.Geometry; g != nil {
		s.Vertices = g.Vertices
		s.Triangles = g.Triangles()
		s.Sections = len(g.Sections)
		s.UVSets = len(g.UVs)
	}
	if m.Nanite != nil {
		s.NaniteTriangles = m.Nanite.Triangles
	}
	for _, slot := range m.Slots {
		s.Slots = append(s.Slots, slot.Name)
	}
	return s
}
