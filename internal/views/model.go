package views

import (
	"context"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/media/gltf"
	"github.com/uefs/uefs/internal/media/mesh"
	"github.com/uefs/uefs/internal/tree"
)

const glbSuffix = ".glb"

var (
	gltfFlag   = Flag{Name: "gltf", Usage: "give each mesh a .glb sibling"}
	naniteFlag = Flag{Name: "nanite", Usage: "put a Nanite mesh's full detail in its .glb; implies --gltf", Implies: []string{gltfFlag.Name}}
)

func modelView() *View {
	return &View{
		Name: "gltf", Flags: []Flag{gltfFlag, naniteFlag}, Extensions: layout.PackageExtensions, Suffixes: []string{glbSuffix},
		PerExport: &PerExport{Find: findMeshes, Examine: examineMesh, Open: openMesh}, ReadsBulk: true,
		Costly: func(o Options) bool { return o.IsOn(naniteFlag.Name) },
	}
}

func findMeshes(_ *File, p *asset.Package) (exports []int, err error) {
	for export := range p.Exports {
		if mesh.IsMesh(p, export) {
			exports = append(exports, export)
		}
	}
	return exports, nil
}

func modelOptions(f *File) gltf.Options {
	return gltf.Options{Nanite: f.Options.IsOn(naniteFlag.Name), Mappings: f.Mappings}
}

// examineMesh leaves the size to openMesh, so that a listing follows no materials.
func examineMesh(f *File, p *asset.Package, export int) (Sibling, error) {
	return Sibling{Suffix: glbSuffix}, gltf.Check(f.Job(), p, export, modelOptions(f))
}

func openMesh(_ context.Context, f *File, p *asset.Package, export int) (string, tree.Content, error) {
	file, err := gltf.Open(f.Job(), p, export, modelOptions(f))
	for _, omission := range file.Omissions {
		f.Warnf("%s", omission)
	}
	return glbSuffix, tree.Content{Data: file.SectionReader, Held: file.Weight}, err
}
