package views

// Blueprints turns on the view of that name.
var Blueprints = Flag{Name: "blueprints", Usage: "give each Blueprint a .bp.txt sibling, with its logic as text"}

func blueprintView() *View {
	return &View{Name: "blueprint", Flags: []Flag{Blueprints}, Suffixes: []string{".bp.txt"}}
}
