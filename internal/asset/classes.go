package asset

import "strings"

// The classes that a zen import can be given without reading it.
var (
	coreRoot         = &Object{Name: coreModule}
	packageClass     = &Object{Name: "Package", Outer: coreRoot}
	classClass       = &Object{Name: "Class", Outer: coreRoot}
	objectClass      = &Object{Name: "Object", Outer: coreRoot}
	functionClass    = &Object{Name: "Function", Outer: coreRoot}
	delegateClass    = &Object{Name: "DelegateFunction", Outer: coreRoot}
	enumClass        = &Object{Name: "Enum", Outer: coreRoot}
	structClass      = &Object{Name: "ScriptStruct", Outer: coreRoot}
	blueprintClass   = &Object{Name: "BlueprintGeneratedClass", Outer: &Object{Name: engineModule}}
	delegateNameTail = "__DelegateSignature"
)

// Class returns the class of the target of a package index. A zen header does
// not record that of an import, so for a native object or one of an absent
// package it is a guess, at worst Object.
func (j *Job) Class(p *Package, index int32) Object {
	switch {
	case index == 0 || !p.InRange(index):
		return Object{}
	case index < 0 && p.Zen == nil:
		i := &p.Imports[-1-index]
		return Object{Name: i.Class, Outer: &Object{Name: i.ClassPackage}}
	}
	if home, export, found := j.Locate(p, index); found {
		if class := j.Object(home, home.Exports[export].Class); index > 0 || !class.Unresolved && !class.IsNull() {
			return class
		}
	}
	return *j.linksOf(p).guessClass(index)
}

func (l *links) guessClass(index int32) *Object {
	o, id := l.object(index), l.p.Imports[-1-index].ID
	if o == nil || o.Outer == nil && !o.Unresolved {
		return packageClass
	}
	native, depth := id.kind() == idScript, o.Depth()
	if native && l.job.scripts().isClass(id) {
		return classClass
	}
	if owner, isDefault := strings.CutPrefix(o.Name, defaultPrefix); isDefault && depth == 1 {
		if class := l.job.scripts().classOf(id); class != nil {
			return class
		}
		return &Object{Name: owner, Outer: o.Outer}
	}
	roles := l.findRoles()
	if class := l.object(roles.templateOf[index]); class != nil && !class.Unresolved {
		return class
	}
	switch {
	case o.Unresolved || depth > 2 || depth == 2 && strings.HasPrefix(o.Outer.Name, defaultPrefix):
		return objectClass
	case !native && depth == 1 && strings.HasSuffix(o.Name, classSuffix):
		return blueprintClass
	case !native:
		return objectClass
	case strings.HasSuffix(o.Name, delegateNameTail):
		return delegateClass
	case depth == 2:
		return functionClass
	case l.job.scripts().entry(id) < 0 && l.actsAsClass(index, o):
		return classClass
	case len(o.Name) > 1 && o.Name[0] == 'E' && 'A' <= o.Name[1] && o.Name[1] <= 'Z':
		return enumClass
	case l.p.Layout == Zen4 && l.job.scripts().entry(id) < 0 && int(-1-index) < roles.firstPackage:
		return classClass
	}
	return structClass
}

// roles is what the exports' use of the imports shows.
type roles struct {
	// templateOf gives the class of an export that an import is the template of.
	templateOf map[int32]int32
	isClass    map[int32]bool
	// owners holds the names of native objects whose defaults or members are imported.
	owners map[string]bool
	// firstPackage is the first slot that holds a package. UE4 sorts imports by
	// the name of their class, so Class comes before it and ScriptStruct after.
	firstPackage int
}

func (l *links) findRoles() *roles {
	if l.roles == nil {
		l.roles = &roles{templateOf: map[int32]int32{}, isClass: map[int32]bool{}}
		for slot := 0; l.p.Layout == Zen4 && slot < len(l.p.Imports); slot++ {
			if id := l.p.Imports[slot].ID; id.kind() == idKind || id.kind() == idScript && l.isModule(slot) {
				l.roles.firstPackage = slot
				break
			}
		}
		for i := range l.p.Exports {
			e := &l.p.Exports[i]
			l.roles.isClass[e.Class] = true
			if e.Template < 0 && e.Class < 0 && e.Flags&ObjectClassDefault == 0 {
				l.roles.templateOf[e.Template] = e.Class
			}
		}
	}
	return l.roles
}

func (l *links) isModule(slot int) bool {
	o := l.object(int32(-1 - slot))
	return o.Outer == nil && !o.Unresolved
}

// actsAsClass judges a native object that the global container does not list.
func (l *links) actsAsClass(index int32, o *Object) bool {
	roles := l.findRoles()
	if roles.isClass[index] || commonScripts()[l.p.Imports[-1-index].ID] != nil {
		return true
	}
	if roles.owners == nil {
		roles.owners = map[string]bool{}
		for slot, i := range l.p.Imports {
			if i.ID.kind() != idScript {
				continue
			}
			if other := l.object(int32(-1 - slot)); other.Depth() == 2 {
				roles.owners[other.Outer.Name] = true
			} else if owner, isDefault := strings.CutPrefix(other.Name, defaultPrefix); isDefault {
				roles.owners[owner] = true
			}
		}
	}
	return roles.owners[o.Name]
}
