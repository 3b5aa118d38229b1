package views

import "slices"

// Table has a function for each view, in the order in which siblings are listed.
// Each game calls it anew, so a view may keep state for that game.
var Table = []func() *View{
	jsonView,
	csvView,
	registryView,
	legacyView,
	pngView,
	ddsView,
	audioView,
	audioFolderView,
	fontView,
	modelView,
	blueprintView,
	exportsView,
	linExportsView,
}

// All returns every view, on or not.
func All() []*View {
	all := make([]*View, len(Table))
	for i, define := range Table {
		all[i] = define()
	}
	return all
}

// Enabled returns the views that the options ask for.
func Enabled(o Options) []*View {
	return slices.DeleteFunc(All(), func(v *View) bool { return !v.IsOn(o) })
}

// LooseEndings returns the Loose endings of some views.
func LooseEndings(views []*View) (endings []string) {
	for _, v := range views {
		endings = append(endings, v.Loose...)
	}
	return endings
}

// SwitchFor returns the switch that gives the tree files with a name's ending,
// such as "csv" for X.csv.
func SwitchFor(name string) (string, bool) {
	for _, v := range All() {
		if v.HasSuffix(name) && v.Flags[0].IsSwitch() && !v.Replaces {
			return v.Flags[0].Name, true
		}
	}
	return "", false
}
