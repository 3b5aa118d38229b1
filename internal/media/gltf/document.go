package gltf

import (
	"math"
	"strconv"

	"github.com/uefs/uefs/internal/media/mesh"
)

// The codes of glTF's component types and buffer targets.
const (
	unsignedByte  = 5121
	unsignedShort = 5123
	unsignedInt   = 5125
	float         = 5126

	vertexTarget = 34962
	indexTarget  = 34963
)

// A document is the JSON of a glTF 2.0 file. Its fields are named by that standard.
type document struct {
	Asset struct {
		Version   string `json:"version"`
		Generator string `json:"generator"`
	} `json:"asset"`
	Scene       int            `json:"scene"`
	Scenes      [1]scene       `json:"scenes"`
	Nodes       []node         `json:"nodes"`
	Meshes      [1]meshJSON    `json:"meshes"`
	Skins       []skin         `json:"skins,omitempty"`
	Materials   []materialJSON `json:"materials,omitempty"`
	Textures    []texture      `json:"textures,omitempty"`
	Images      []image        `json:"images,omitempty"`
	Accessors   []accessor     `json:"accessors"`
	BufferViews []bufferView   `json:"bufferViews"`
	Buffers     [1]struct {
		ByteLength int64 `json:"byteLength"`
	} `json:"buffers"`
}

type scene struct {
	Nodes []int `json:"nodes"`
}

type node struct {
	Name        string      `json:"name"`
	Mesh        *int        `json:"mesh,omitempty"`
	Skin        *int        `json:"skin,omitempty"`
	Children    []int       `json:"children,omitempty"`
	Translation *[3]float32 `json:"translation,omitempty"`
	Rotation    *[4]float32 `json:"rotation,omitempty"`
	Scale       *[3]float32 `json:"scale,omitempty"`
}

type meshJSON struct {
	Name       string      `json:"name"`
	Primitives []primitive `json:"primitives"`
	Extras     meshExtras  `json:"extras,omitzero"`
}

type meshExtras struct {
	TargetNames     []string `json:"targetNames,omitempty"`
	LOD             int      `json:"lod,omitempty"`
	NaniteTriangles int      `json:"naniteTriangles,omitempty"`
	Omissions       []string `json:"omissions,omitempty"`
}

type primitive struct {
	Attributes map[string]int `json:"attributes"`
	Indices    int            `json:"indices"`
	Material   *int           `json:"material,omitempty"`
	Targets    []target       `json:"targets,omitempty"`
}

type target struct {
	Position int `json:"POSITION"`
}

type skin struct {
	Name                string `json:"name"`
	InverseBindMatrices int    `json:"inverseBindMatrices"`
	Skeleton            int    `json:"skeleton"`
	Joints              []int  `json:"joints"`
}

type materialJSON struct {
	Name string `json:"name"`
	PBR  struct {
		BaseColorFactor          *[4]float32       `json:"baseColorFactor,omitempty"`
		BaseColorTexture         *textureReference `json:"baseColorTexture,omitempty"`
		MetallicFactor           float32           `json:"metallicFactor"`
		MetallicRoughnessTexture *textureReference `json:"metallicRoughnessTexture,omitempty"`
	} `json:"pbrMetallicRoughness"`
	NormalTexture    *textureReference `json:"normalTexture,omitempty"`
	OcclusionTexture *textureReference `json:"occlusionTexture,omitempty"`
	EmissiveTexture  *textureReference `json:"emissiveTexture,omitempty"`
	EmissiveFactor   *[3]float32       `json:"emissiveFactor,omitempty"`
	AlphaMode        string            `json:"alphaMode,omitempty"`
	AlphaCutoff      *float32          `json:"alphaCutoff,omitempty"`
	DoubleSided      bool              `json:"doubleSided,omitempty"`
	Extras           materialExtras    `json:"extras"`
}

type materialExtras struct {
	Slot     string `json:"slot"`
	Material string `json:"material,omitempty"`
	// Textures has the path of each, embedded or not, by its parameter or else its name.
	Textures map[string]string `json:"textures,omitempty"`
}

type textureReference struct {
	Index int `json:"index"`
}

type texture struct {
	Source int `json:"source"`
}

type image struct {
	Name       string `json:"name"`
	MimeType   string `json:"mimeType"`
	BufferView int    `json:"bufferView"`
}

type accessor struct {
	BufferView    *int    `json:"bufferView,omitempty"`
	ComponentType int     `json:"componentType"`
	Normalized    bool    `json:"normalized,omitempty"`
	Count         int     `json:"count"`
	Type          string  `json:"type"`
	Min           *corner `json:"min,omitempty"`
	Max           *corner `json:"max,omitempty"`
	Sparse        *sparse `json:"sparse,omitempty"`
}

type sparse struct {
	Count   int        `json:"count"`
	Indices sparsePart `json:"indices"`
	Values  sparsePart `json:"values"`
}

type sparsePart struct {
	BufferView    int `json:"bufferView"`
	ComponentType int `json:"componentType,omitempty"`
}

type bufferView struct {
	Buffer     int   `json:"buffer"`
	ByteOffset int64 `json:"byteOffset"`
	ByteLength int64 `json:"byteLength"`
	Target     int   `json:"target,omitempty"`
}

// A corner is one of a bounding box. Its JSON has the same length whatever it holds.
type corner mesh.Vector

// MarshalJSON gives a number without a sign one more digit. Nine keep every float32.
func (c *corner) MarshalJSON() ([]byte, error) {
	text := make([]byte, 0, 64)
	for _, number := range c {
		decimals := 9
		if math.Signbit(float64(number)) {
			decimals = 8
		}
		text = append(text, ',')
		text = strconv.AppendFloat(text, float64(number), 'e', decimals, 32)
	}
	text[0] = '['
	return append(text, ']'), nil
}
