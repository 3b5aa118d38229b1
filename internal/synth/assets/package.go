// Package assets writes cooked Unreal packages, mappings and translations for
// tests, benchmarks and the sample game.
//
//	table := assets.DataTable("/Game/DT_Swords", "SwordRow", []assets.Row{
//		{Name: "Short", Fields: assets.Fields{{Name: "Price", Value: assets.Int(200)}}},
//	})
//	chunk := table.Write(assets.Format{Release: 427, Zen: true}).Main
//
// A class, struct or enum is named by its path, such as "/Script/Engine.DataTable"
// or "/Game/S_Item.S_Item". A bare name is one in the module "/Script/Sample".
package assets

import (
	"path"
	"strings"

	"github.com/uefs/uefs/internal/asset"
)

// A Format is how a game is cooked. Headers carry no version numbers, as in
// nearly every shipped game.
type Format struct {
	// Release is such as 427 or 503: from 414, and from 426 for zen.
	Release asset.Release
	// Zen chooses an IoStore chunk over a .uasset and .uexp.
	Zen bool
	// Unversioned leaves out the tags, so that reading needs mappings. From 425.
	Unversioned bool
}

func (f Format) String() string {
	return f.Release.String() + map[bool]string{true: "-zen", false: "-legacy"}[f.Zen] +
		map[bool]string{true: "-unversioned", false: "-tagged"}[f.Unversioned]
}

// Formats lists every format that can be written.
func Formats() (all []Format) {
	for release := asset.Release(414); release <= 508; release++ {
		if release.Version().Number == 0 {
			continue
		}
		all = append(all, Format{Release: release})
		if release >= 425 {
			all = append(all, Format{Release: release, Unversioned: true})
		}
		if release >= 426 {
			all = append(all, Format{release, true, false}, Format{release, true, true})
		}
	}
	return all
}

// A Package is an asset before it is cooked.
type Package struct {
	// Name is such as "/Game/Items/DT_Swords".
	Name    string
	Exports []Export
}

// An Export is an object of a package.
type Export struct {
	Name, Class string
	// Parent is the parent of the class, for mappings.
	Parent string
	// Outer is the name of an earlier export that holds this one, if any.
	Outer      string
	Properties Fields
	// Tail, with no tags, and then Native follow the properties and a table's content.
	Tail   []Value
	Native []byte

	body func(*writer)
	// rows are the structs in the body, for mappings.
	rows []Struct
}

// Cooked is a package as a game stores it.
type Cooked struct {
	// Main is the zen chunk or the .uasset. Exports is the .uexp, or nil for zen.
	Main, Exports []byte
	// ID starts the id of a zen chunk.
	ID uint64
	// Imports are the packages, and Scripts the native objects, that it refers to.
	Imports, Scripts []string

	exports int
}

// Path returns the package's place in a project, without an extension, such as
// "Sample/Content/Items/DT_Swords".
func (p Package) Path(project string) string {
	return project + "/Content/" + strings.TrimPrefix(p.Name, "/Game/")
}

// Write cooks the package.
func (p Package) Write(f Format) Cooked {
	w := newWriter(p, f)
	exports := make([]placedExport, len(p.Exports))
	for i, e := range p.Exports {
		exports[i] = w.export(e)
	}
	cooked := Cooked{ID: asset.PackageID(p.Name), exports: len(exports)}
	if f.Zen {
		cooked.Main = w.zen(exports)
	} else {
		cooked.Main, cooked.Exports = w.legacy(exports)
	}
	cooked.Imports = w.importedPackages()
	for _, object := range w.imports {
		if object.isScript() && object.name != "" {
			cooked.Scripts = append(cooked.Scripts, object.pkg+"."+object.name)
		}
	}
	return cooked
}

// A placedExport has been written to the writer's buffer.
type placedExport struct {
	name                   string
	class, template, outer int32
	offset, size           int
	// propertiesEnd counts from offset.
	propertiesEnd int
}

// exportFlags are public, standalone and transactional.
const exportFlags = 0x0B

func (w *writer) export(e Export) placedExport {
	placed := placedExport{name: e.Name, class: w.index(e.Class), offset: len(w.buffer)}
	if class := objectAt(e.Class); class.isScript() {
		placed.template = w.index(class.pkg + ".Default__" + class.name)
	}
	if e.Outer != "" {
		placed.outer = w.index(w.pkg.Name + "." + e.Outer)
	}
	w.intern(e.Name)
	if !w.Unversioned && w.version >= 1011 {
		w.u8(0) // the control byte
	}
	w.list(e.Properties)
	placed.propertiesEnd = len(w.buffer) - placed.offset
	w.u32(0) // no GUID
	if e.body != nil {
		e.body(w)
	}
	w.values(e.Tail)
	w.raw(e.Native)
	placed.size = len(w.buffer) - placed.offset
	return placed
}

func single(name string, e Export) Package {
	e.Name = path.Base(name)
	return Package{Name: name, Exports: []Export{e}}
}

// Asset is a package of one object that is no table. Native data, such as a
// texture's pixels, gives it any size.
func Asset(name, class string, properties Fields, native []byte) Package {
	return single(name, Export{Class: class, Properties: properties, Native: native})
}
