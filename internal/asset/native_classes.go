package asset

// NativeClasses is a set of classes that exports are matched against from the
// header alone, with no global container.
type NativeClasses struct {
	names map[string]bool
	ids   map[ObjectID]bool
}

// NewNativeClasses returns some classes of a module such as "/Script/Engine".
func NewNativeClasses(module string, names ...string) NativeClasses {
	c := NativeClasses{names: map[string]bool{}, ids: map[ObjectID]bool{}}
	for _, name := range names {
		c.names[name] = true
		c.ids[ScriptID(module, name)] = true
	}
	return c
}

// Has reports whether an export is of one of the classes, and is not a class's defaults.
func (c NativeClasses) Has(p *Package, export int) bool {
	e := &p.Exports[export]
	if e.Class >= 0 || !p.InRange(e.Class) || e.Flags&ObjectClassDefault != 0 {
		return false
	}
	class := &p.Imports[-1-e.Class]
	if p.Zen != nil {
		return c.ids[class.ID]
	}
	return c.names[class.Name]
}

// Exports lists those for which Has is true.
func (c NativeClasses) Exports(p *Package) (exports []int) {
	for export := range p.Exports {
		if c.Has(p, export) {
			exports = append(exports, export)
		}
	}
	return exports
}
