package render

import (
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/value"
)

// FModel is the style of FModel and CUE4Parse: an array of exports.
type FModel struct{}

type fmodelWriter struct {
	writer
	*Package
	// targets are the ObjectName and ObjectPath of each package index met so far.
	targets map[int32][2]string
	// keys are those of all the open objects.
	keys []string
}

func newFModelWriter(p *Package) *fmodelWriter {
	return &fmodelWriter{writer: writer{limit: p.Limit}, Package: p, targets: map[int32][2]string{}}
}

// Table implements Style.
func (s FModel) Table(p *Package, export int, table *property.Export) ([]byte, error) {
	known := *p
	known.Decode = func(i int) (*property.Export, error) {
		if i == export {
			return table, nil
		}
		return p.Decode(i)
	}
	return s.Package(&known)
}

// Package implements Style.
func (FModel) Package(p *Package) ([]byte, error) {
	w := newFModelWriter(p)
	w.Open('[')
	for i := 0; i < len(p.Header.Exports) && !w.full; i++ {
		w.item()
		w.Open('{')
		w.identity(i)
		if decoded, err := p.Decode(i); err != nil {
			w.member(errorKey, err.Error())
		} else {
			w.content(decoded)
		}
		w.Close('}')
	}
	return w.end(']')
}

// Export implements Style.
func (FModel) Export(p *Package, export int, decoded *property.Export) ([]byte, error) {
	w := newFModelWriter(p)
	w.Open('{')
	w.identity(export)
	w.content(decoded)
	return w.end('}')
}

func (w *fmodelWriter) identity(export int) {
	e := &w.Header.Exports[export]
	class := w.Reader.Describe(e.Class)
	w.member("Type", nameOf(class.Object))
	w.member("Name", e.Name)
	w.member("Flags", flagNames(e.Flags))
	if class.Object.IsScript() || class.Object.Unresolved {
		w.member("Class", "UScriptClass'"+nameOf(class.Object)+"'")
	} else {
		w.member("Class", w.className(class)+"'"+class.Object.Path()+"'")
	}
	if e.Outer == 0 {
		w.member("Package", w.Header.Name)
	} else {
		w.key("Outer")
		w.reference(e.Outer)
	}
	w.relative("Super", e.Super)
	w.relative("Template", e.Template)
}

// relative writes a reference, unless it is null or to native code.
func (w *fmodelWriter) relative(key string, index int32) {
	if w.Reader.Describe(index).Export >= 0 {
		w.key(key)
		w.reference(index)
	}
}

func nameOf(o asset.Object) string {
	if o.Unresolved {
		return o.Path()
	}
	return o.Name
}

// className calls every native object in a zen package a Class, as FModel does.
func (w *fmodelWriter) className(t property.Target) string {
	if w.Header.Zen != nil && t.Object.IsScript() {
		return "Class"
	}
	return nameOf(t.Class)
}

func (w *fmodelWriter) target(index int32) (name, path string) {
	known, met := w.targets[index]
	if !met {
		t := w.Reader.Describe(index)
		pkg := t.Object.Package()
		inside := strings.TrimPrefix(t.Object.Path()[len(pkg):], ".")
		if known = [2]string{w.className(t) + "'" + inside + "'", pkg}; t.Export >= 0 {
			known[1] += "." + strconv.Itoa(t.Export)
		}
		w.targets[index] = known
	}
	return known[0], known[1]
}

func (w *fmodelWriter) reference(index int32) {
	if n := w.Reader.Reference(index); n.Kind != value.Object {
		w.leaf(n)
		return
	}
	name, path := w.target(index)
	w.Open('{')
	w.member("ObjectName", name)
	w.member("ObjectPath", path)
	w.Close('}')
}

// objectFlags are those that a package can store, and the two that loading sets.
var objectFlags = [32]string{
	0: "Public", 1: "Standalone", 2: "MarkAsNative", 3: "Transactional", 4: "ClassDefaultObject", 5: "ArchetypeObject",
	6: "Transient", 18: "DefaultSubObject", 19: "WasLoaded", 20: "TextExportTransient", 21: "LoadCompleted",
	22: "InheritableComponentTemplate", 23: "DuplicateTransient", 25: "NonPIEDuplicateTransient", 28: "HasExternalPackage",
}

func flagNames(flags uint32) string {
	const loaded = 1<<19 | 1<<21
	var names []string
	for bit, name := range objectFlags {
		if (flags|loaded)>>bit&1 != 0 && name != "" {
			names = append(names, "RF_"+name)
		}
	}
	return strings.Join(names, " | ")
}

func (w *fmodelWriter) content(e *property.Export) {
	if e.Doubt != "" {
		w.member(warningKey, e.Doubt)
	}
	if len(e.Properties) > 1 {
		w.key("Properties")
		w.value(e.Properties)
	}
	if e.Rows != nil {
		if e.Rows.Curves {
			w.member("CurveTableMode", e.Rows.Mode.String())
		}
		w.key("Rows")
		w.eachRow(e.Rows, w.value)
	}
	if e.Strings != nil {
		w.key("StringTable")
		w.Open('{')
		w.member("TableNamespace", e.Strings.Namespace)
		w.key("KeysToEntries")
		w.plain(e.Strings.Entries)
		w.key("KeysToMetaData")
		w.plain(e.Strings.Metadata)
		w.Close('}')
	}
	if e.Members != nil {
		w.key("Names")
		w.plain(e.Members)
	}
	if e.Stopped != nil {
		w.member(errorKey, e.Stopped.Error())
	} else if e.NativeBytes > 0 {
		w.key("$nativeBytes")
		w.Int(e.NativeBytes)
	}
}

// plain writes a value as the rows style does.
func (w *fmodelWriter) plain(v value.Value) {
	rows := rowsWriter{writer: w.writer}
	rows.value(v)
	w.writer = rows.writer
}
