package diff

import (
	"io"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/diff/values"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// implied is what extracted files show of the options that made them. Both sides
// take those options, so that like is compared with like.
type implied struct {
	// switches holds those whose files were seen.
	switches                  map[string]bool
	json, fmodel, packageJSON bool
	// bare is set by a folder with no packages, from which no more can be generated.
	bare bool
}

func (m *implied) applyTo(o views.Options) {
	switch {
	case m.packageJSON:
		o[views.JSONFor.Name] = views.JSONForAll
	case m.json && (m.bare || o[views.JSONFor.Name] == views.JSONForNone):
		o[views.JSONFor.Name] = views.JSONForTables
	}
	if m.fmodel {
		o[views.JSONStyle.Name] = views.StyleFModel
	} else if m.json && o[views.JSONStyle.Name] == views.StyleFModel {
		o[views.JSONStyle.Name] = views.StyleRows
	}
	for _, v := range switchedViews() {
		if name := v.Flags[0].Name; m.switches[name] {
			o[name] = views.On
		} else if m.bare && !v.Replaces {
			delete(o, name)
		}
	}
}

func switchedViews() []*views.View {
	return slices.DeleteFunc(views.All(), func(v *views.View) bool { return !v.Flags[0].IsSwitch() })
}

// gather looks through an extracted folder.
func (m *implied) gather(folder, other *game.Sources) {
	switched := switchedViews()
	formKnown := false
	for position := range folder.Index.Len() {
		s := folder.Index.At(position)
		switch extension := tree.ExtensionOf(s.Name()); {
		case layout.IsPackage(s):
			formKnown = formKnown || m.readForm(s, other)
		case s.IsDir() && extension == views.ExportsSuffix:
			m.switches[views.Exports.Name] = true
		case s.IsDir():
			m.noteSibling(s, switched, other)
		case extension == views.JSONSuffix:
			if !tree.HasSuffix(s.Parent().Name(), views.ExportsSuffix) && !ships(other, s) {
				m.readJSON(s)
			}
		case extension == views.CSVSuffix:
			m.noteSibling(s, switched, other)
			if !m.switches[views.CSV.Name] && !ships(other, s) && values.IsCSV(startOf(s, 4<<10)) {
				m.switches[views.CSV.Name] = true
			}
		default:
			m.noteSibling(s, switched, other)
		}
	}
}

// ships reports whether a game has a file of its own at the path of another.
func ships(g *game.Sources, s tree.Stored) bool {
	_, found := g.Index.Root().Find(s.Path())
	return found && !g.IsPlainFolder
}

// readForm reports whether a package shows if the folder was written with --legacy.
func (m *implied) readForm(s tree.Stored, other *game.Sources) bool {
	twin, found := other.Index.Root().Find(s.Path())
	if !found {
		return false
	}
	_, isZen := other.Layout.ChunkOf(twin)
	if isZen && asset.IsLegacy(s) {
		m.switches[views.Legacy.Name] = true
	}
	return isZen
}

// noteSibling counts a file only if the other game has an origin for it, since
// games ship pictures and sounds of their own.
func (m *implied) noteSibling(s tree.Stored, switched []*views.View, other *game.Sources) {
	for _, v := range switched {
		if v.Replaces || m.switches[v.Flags[0].Name] || !v.HasSuffix(s.Name()) || ships(other, s) {
			continue
		}
		m.switches[v.Flags[0].Name] = tree.HasSuffix(s.Parent().Name(), views.ExportsSuffix) || hasOrigin(v, s, other)
	}
}

func hasOrigin(v *views.View, s tree.Stored, other *game.Sources) bool {
	dir, found := other.Index.Root(), true
	if path := s.Parent().Path(); path != "" {
		dir, found = dir.Find(path)
	}
	return found && dir.IsDir() && slices.ContainsFunc(v.Suffixes, func(suffix string) bool {
		output := tree.Output{Suffix: suffix, Extensions: v.Extensions}
		_, found := output.OriginOf(dir, s.Name())
		return found
	})
}

// readJSON looks for the fmodel style, and for a package that is no table.
func (m *implied) readJSON(s tree.Stored) {
	m.json = true
	if m.packageJSON {
		return
	}
	const enough = 64 << 10
	shape := values.ShapeOf(startOf(s, enough))
	m.fmodel = m.fmodel || shape.FModel
	m.packageJSON = shape.Package
}

// startOf returns the start of a text in UTF-8. It passes over errors, which show
// when the file is compared.
func startOf(s tree.Stored, size int64) []byte {
	start, _ := readStart(io.NewSectionReader(s, 0, s.Size()), size)
	return toUTF8(start)
}
