package views

var (
	pngFlag = Flag{Name: "png", Usage: "give each texture a .png sibling, or an .exr if it holds floats"}
	ddsFlag = Flag{Name: "dds", Usage: "give each texture a .dds sibling, with its stored blocks and mips"}
)

func pngView() *View {
	return &View{Name: "png", Flags: []Flag{pngFlag}, Suffixes: []string{".png", ".exr"}}
}

func ddsView() *View {
	return &View{Name: "dds", Flags: []Flag{ddsFlag}, Suffixes: []string{".dds"}}
}
