package views

var fontsFlag = Flag{Name: "fonts", Usage: "give each font a .ttf, .otf or .ttc sibling"}

func fontView() *View {
	return &View{Name: "font", Flags: []Flag{fontsFlag}, Suffixes: []string{".ttf", ".otf", ".ttc"}}
}
