package views

var (
	gltfFlag   = Flag{Name: "gltf", Usage: "give each mesh a .glb sibling"}
	naniteFlag = Flag{Name: "nanite", Usage: "put a Nanite mesh's full detail in its .glb; implies --gltf", Implies: []string{gltfFlag.Name}}
)

func modelView() *View {
	return &View{Name: "gltf", Flags: []Flag{gltfFlag, naniteFlag}, Suffixes: []string{".glb"}}
}
