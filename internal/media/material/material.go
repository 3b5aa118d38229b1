package material

import (
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/props"
)

// Limits on the work for one mesh. What lies past them is left out.
const (
	// MaxChain bounds a chain of instances, and so ends cycles.
	MaxChain = 16
	// MaxTextures bounds the textures that are looked at for one material.
	MaxTextures = 128
	// MaxLinks bounds the instances and base materials that a Finder reads.
	MaxLinks = 1024
	// MaxObjects bounds the imports, and likewise the exports, that are looked at in a link's package.
	MaxObjects = 4096
	// MaxSide bounds the mip that is chosen, in pixels, where a texture has a smaller one.
	MaxSide = 1024
)

// A Role is what a texture is used for.
type Role int

// The roles, in the order in which they get their pick of the textures.
const (
	Normal Role = iota
	Emissive
	// OcclusionRoughnessMetal has those three in red, green and blue.
	OcclusionRoughnessMetal
	BaseColor
	roles
)

// A Blend says what a material's alpha does.
type Blend int

// The blends.
const (
	Opaque Blend = iota
	Masked
	Translucent
)

// A Material is what could be found out about one. All of it may be zero.
type Material struct {
	// Name is such as "M_Rock", and Path such as "/Game/M_Rock.M_Rock".
	Name, Path string
	// Images has nil for a role that no texture fills.
	Images [roles]*Image
	// Textures has the path of each, with or without a role, by its parameter or else its name.
	Textures map[string]string
	// Color is linear red, green and blue, from 0 to 1. It is nil if there is a base colour image.
	Color *[3]float32
	Blend Blend
	// Cutoff is the alpha below which a masked material has a hole.
	Cutoff   float32
	TwoSided bool
}

// An Image is a texture in a role. Materials of one Finder share them.
type Image struct {
	Name string
	// Picture is never of floats. A normal map's green points up the image.
	Picture *picture.Picture
	// Weight is roughly the most memory that the picture's file keeps alive.
	Weight int64
}

// A Finder looks up the materials of one mesh. It is not safe for concurrent use.
type Finder struct {
	job      *asset.Job
	mappings props.Mappings
	links    map[location]*link
	textures map[location]*storedTexture
	// err is the first asset.ReadError.
	err error
}

// A location is an export of any package.
type location struct {
	pkg    *asset.Package
	export int
}

// A reference is a package index, and the package in which it counts.
type reference struct {
	from  *asset.Package
	index int32
}

// NewFinder reads nothing yet.
func NewFinder(job *asset.Job, mappings props.Mappings) *Finder {
	return &Finder{job: job, mappings: mappings, links: map[location]*link{}, textures: map[location]*storedTexture{}}
}

// Find follows a package index of p. A material or texture that is absent or
// damaged is no error; only a failure to get bytes is.
func (f *Finder) Find(p *asset.Package, index int32) (Material, error) {
	var m Material
	if object := f.job.Object(p, index); !object.IsNull() && !object.Unresolved {
		m.Name = object.Name
		m.Path = object.Path()
	}
	chain := f.chain(reference{p, index})
	f.assignRoles(&m, chain)
	if m.Images[BaseColor] == nil {
		m.Color = colorOf(chain)
	}
	applySettings(&m, chain)
	f.note(f.job.Err())
	return m, f.err
}

func (f *Finder) note(err error) {
	if f.err == nil && asset.IsReadError(err) {
		f.err = err
	}
}

func (f *Finder) locate(r reference) (location, bool) {
	home, export, found := f.job.Locate(r.from, r.index)
	return location{home, export}, found
}

func (f *Finder) properties(at location) props.Value {
	properties, err := props.Read(f.job, at.pkg, at.export, f.mappings)
	f.note(err)
	return properties
}
