package gltf

import (
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/material"
	"github.com/uefs/uefs/internal/media/mesh"
	"github.com/uefs/uefs/internal/media/nanite"
	"github.com/uefs/uefs/internal/media/props"
)

// MaxTargets bounds the sections times the morph targets, since each primitive lists them all.
const MaxTargets = 1 << 20

var (
	errOnlyNanite    = errors.New("it has only Nanite data, with no stand-in; add --nanite")
	errTooManyMorphs = fmt.Errorf("its sections times its morph targets are past the limit of %d", MaxTargets)
)

// Options may be zero.
type Options struct {
	// Nanite asks for a Nanite mesh's full detail in place of its stand-in.
	Nanite   bool
	Mappings props.Mappings
}

// A File is a .glb. It is safe for concurrent ReadAt, and does not use the job that made it.
type File struct {
	*io.SectionReader
	// Omissions say what had to be done without, and why.
	Omissions []string
	// Weight is roughly the most memory that it keeps alive.
	Weight int64
}

// Check fails where Open would, as far as the mesh's layout and first Nanite page
// show. The export is one for which mesh.IsMesh holds.
func Check(job *asset.Job, p *asset.Package, export int, options Options) error {
	m, err := mesh.Prove(job, p, export)
	switch {
	case err != nil:
		return err
	case options.Nanite && m.Nanite != nil:
		return adviseStandIn(m, nanite.Check(job, p, m.Nanite))
	case m.Geometry == nil:
		return errOnlyNanite
	}
	return nil
}

// Open converts nothing until the file is read.
func Open(job *asset.Job, p *asset.Package, export int, options Options) (File, error) {
	m, err := read(job, p, export, options)
	if err != nil {
		return File{}, err
	}
	b := &builder{embedded: map[*material.Image]*textureReference{}, weight: m.Geometry.Weight}
	finder := material.NewFinder(job, options.Mappings)
	for _, slot := range m.Slots {
		found, err := finder.Find(p, slot.Material)
		if err != nil {
			return File{}, err
		}
		b.addMaterial(slot, found)
	}
	b.addMesh(p.Exports[export].Name, m)
	file, err := b.file()
	return File{SectionReader: file, Omissions: m.Omissions, Weight: b.weight}, err
}

// read returns a mesh with the geometry that the options ask for.
func read(job *asset.Job, p *asset.Package, export int, options Options) (*mesh.Mesh, error) {
	m, err := mesh.Read(job, p, export, options.Mappings)
	switch {
	case err != nil:
		return nil, err
	case options.Nanite && m.Nanite != nil:
		return fullDetailOf(job, p, m)
	case m.Geometry == nil:
		return nil, errOnlyNanite
	case len(m.Geometry.Sections)*len(m.Morphs) > MaxTargets:
		return nil, errTooManyMorphs
	case options.Nanite && m.NaniteUnknown:
		m.Omissions = append(m.Omissions, "it may be a stand-in, as its layout is not known as far as any Nanite data")
	}
	return m, nil
}

func fullDetailOf(job *asset.Job, p *asset.Package, m *mesh.Mesh) (*mesh.Mesh, error) {
	g, err := nanite.Open(job, p, m.Nanite)
	if err != nil {
		return nil, adviseStandIn(m, err)
	}
	full := &mesh.Mesh{Geometry: g, Slots: m.Slots, Nanite: m.Nanite}
	if g.Triangles() < m.Nanite.Triangles {
		full.Omissions = []string{"its Nanite pages hold slightly fewer triangles than it states"}
	}
	return full, nil
}

// adviseStandIn adds the remedy, if there is one, to a failure of the full detail.
func adviseStandIn(m *mesh.Mesh, err error) error {
	if err == nil || m.Geometry == nil || asset.IsReadError(err) {
		return err
	}
	return fmt.Errorf("%w; without --nanite it has its stand-in", err)
}

// addMesh puts the mesh's node beside the root bone, since its vertices are already posed.
func (b *builder) addMesh(name string, m *mesh.Mesh) {
	meshNode := node{Name: name, Mesh: new(0)}
	if len(m.Bones) > 0 {
		b.addSkeleton(name, m.Bones)
		b.Scenes[0].Nodes = []int{0}
		meshNode.Skin = new(0)
	}
	b.Scenes[0].Nodes = append(b.Scenes[0].Nodes, len(b.Nodes))
	b.Nodes = append(b.Nodes, meshNode)

	extras := meshExtras{LOD: m.LOD, Omissions: m.Omissions}
	if m.Nanite != nil {
		extras.NaniteTriangles = m.Nanite.Triangles
	}
	primitives := b.addPrimitives(m.Geometry)
	var targets []target
	for _, morph := range m.Morphs {
		targets = append(targets, b.addMorph(morph, m.Geometry.Vertices))
		extras.TargetNames = append(extras.TargetNames, morph.Name)
	}
	for i := range primitives {
		primitives[i].Targets = targets
	}
	b.Meshes[0] = meshJSON{Name: name, Primitives: primitives, Extras: extras}
}

func (b *builder) addPrimitives(g *mesh.Geometry) []primitive {
	plain := b.addVertices(g)
	// Viewers multiply COLOR_0 into a base colour texture, and games often keep masks in it.
	textured := maps.Clone(plain)
	if g.Colors != nil {
		colors := b.addColors(g)
		plain["COLOR_0"] = colors
		textured["_COLOR_0"] = colors
	}
	var primitives []primitive
	for _, section := range g.Sections {
		p := primitive{Attributes: plain, Indices: b.addIndices(section, g.Vertices)}
		if section.Slot >= 0 && section.Slot < len(b.Materials) {
			p.Material = &section.Slot
			if b.Materials[section.Slot].PBR.BaseColorTexture != nil {
				p.Attributes = textured
			}
		}
		primitives = append(primitives, p)
	}
	return primitives
}
