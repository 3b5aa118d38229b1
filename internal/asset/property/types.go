package property

import (
	"errors"
	"fmt"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

type typeName struct{ pkg, name string }

// A slot is one place in an unversioned list. An unused one has no field.
type slot struct {
	field *schema.Field
	index int
}

// layoutOf returns the slots of a struct or class, and fails if it is unknown.
func (d *decoder) layoutOf(t *schema.Type) layout {
	d.usedTypes = true
	found := d.findSlots(t)
	if found.err != nil {
		d.Fail(found.err)
	}
	return found
}

func (d *decoder) findSlots(t *schema.Type) layout {
	key := typeName{t.Package, t.Name}
	found, known := d.layouts[key]
	if !known {
		found, known = d.chosen[key]
	}
	if known {
		return found
	}
	d.layouts[key] = layout{err: errTooDeep} // in case it is needed to read itself
	twinsBefore := d.twinsMet
	found = d.flatten(*t)
	if d.twinsMet == twinsBefore && !errors.Is(found.err, errTwins) {
		d.layouts[key] = found
		return found
	}
	delete(d.layouts, key)
	if d.chosen == nil {
		d.chosen = map[typeName]layout{}
	}
	d.chosen[key] = found
	return found
}

// A layout is the outcome of looking for a type's slots.
type layout struct {
	slots         []slot
	hasSerialiser bool
	err           error
}

// flatten lists a type's own slots, and then those of each parent.
func (d *decoder) flatten(t schema.Type) layout {
	slots, hasSerialiser := []slot{}, false
	for ancestors := 0; d.fatal == nil; ancestors++ {
		if ancestors == schema.MaxAncestors {
			return layout{err: fmt.Errorf("%s is its own ancestor", t.Name)}
		}
		own, err := d.findLayout(t)
		if err != nil {
			return layout{err: err}
		}
		hasSerialiser = hasSerialiser || own.HasSerialiser
		d.spend(own.Slots * nodeCost)
		base := len(slots)
		slots = append(slots, make([]slot, own.Slots)...)
		for i := range own.Fields {
			f := &own.Fields[i]
			for index := range min(f.Count, own.Slots-f.Slot) {
				slots[base+f.Slot+index] = slot{f, index}
			}
		}
		if t = own.Parent; t.Name == "" || t.Name == "Object" {
			break
		}
	}
	return layout{slots: slots, hasSerialiser: hasSerialiser, err: d.fatal}
}

// findLayout prefers a Blueprint type's own package, since mappings hold only
// those that the game had loaded, and only under their bare names.
func (d *decoder) findLayout(t schema.Type) (*schema.Layout, error) {
	if t.Name == "" {
		return nil, errUnnamedType
	}
	mapped := d.Mappings().Candidates(t)
	if builtin := builtinLayouts[t.Name]; mapped == nil && builtin != nil && !schema.IsContent(t.Package) {
		return builtin, nil
	}
	if t.Package == "" && mapped == nil {
		t.Package = d.findBlueprint(t.Name)
	}
	if schema.IsContent(t.Package) {
		own, err := d.blueprintLayout(t)
		if err == nil || mapped == nil {
			return own, err
		}
	}
	if mapped == nil {
		return nil, missingType(t.Name)
	}
	if len(mapped) > 1 && !d.unversioned {
		return nil, errTwins
	}
	return d.chooseTwin(mapped), nil
}

// errTwins keeps tagged data from relying on what the mappings leave open.
var errTwins = errors.New("several types have its name")

// declared returns the type of a field, if mappings or a Blueprint give it.
func (d *decoder) declared(owner *schema.Type, name string) *schema.Type {
	slots := d.findSlots(owner).slots
	d.spend(len(slots) / nodeCost)
	for _, s := range slots {
		if s.field != nil && strings.EqualFold(s.field.Name, name) {
			return s.field.Type
		}
	}
	return nil
}

// An enum has labels only if it was read from a Blueprint's package. They are
// keyed by the member's name without its prefix.
type enum struct {
	members schema.Members
	labels  map[string]string
}

// blueprintMember is in the name of each member that the editor makes.
const blueprintMember = "NewEnumerator"

func (d *decoder) enumOf(packageName, name string) *enum {
	key := typeName{packageName, name}
	e := d.enums[key]
	if e != nil {
		return e
	}
	e = &enum{members: d.Mappings().Enum(name)}
	d.enums[key] = e
	if packageName == "" && (e.members[0] == "" || strings.Contains(e.members[0], blueprintMember)) {
		packageName = d.findBlueprint(name)
	}
	if schema.IsContent(packageName) {
		d.readBlueprintEnum(packageName, name, e)
	}
	return e
}

// putEnum adds a member of an enum: with its class if withClass is set or it has
// a label, and else as a bare name.
func (d *decoder) putEnum(t *schema.Type, member string, withClass bool) {
	class, label, labelled := t.Name, "", false
	if schema.IsContent(t.Package) || strings.Contains(member, blueprintMember) {
		prefix, bare, _ := strings.Cut(member, "::")
		if class == "" {
			class = prefix
		}
		label, labelled = d.enumOf(t.Package, class).labels[bare]
	}
	if !withClass && !labelled {
		d.putString(member)
		return
	}
	at := d.open(value.Enum)
	d.stringField("class", class)
	d.stringField("value", member)
	if labelled {
		d.stringField("display", label)
	}
	d.close(at)
}

// findBlueprint returns the package of a Blueprint struct or enum of which only
// the name is known, or "". A package need not import the types inside its
// structs, so the search goes on through the imports of those.
func (d *decoder) findBlueprint(name string) string {
	d.searchImports(d.pkg, 0)
	home, index := d.pkg, d.pkg.Exports[d.export].Class
	for range schema.MaxAncestors { // a Blueprint class imports the types of its fields
		var class int
		var found bool
		if home, class, found = d.job.Locate(home, index); !found {
			break
		}
		d.searchImports(home, 0)
		index = home.Exports[class].Super
	}
	return d.blueprints[strings.ToLower(name)]
}

func (s *session) searchImports(pkg *asset.Package, depth int) {
	if s.searched[pkg.File.Key] || depth > MaxDepth {
		return
	}
	s.searched[pkg.File.Key] = true
	for i := range pkg.Imports {
		if class := s.job.Class(pkg, int32(-1-i)).Name; class != blueprintStruct && class != blueprintEnum {
			continue
		}
		home, export, found := s.job.Locate(pkg, int32(-1-i))
		if !found {
			continue
		}
		if name := strings.ToLower(home.Exports[export].Name); s.blueprints[name] == "" {
			s.blueprints[name] = home.Name
		}
		s.searchImports(home, depth+1)
	}
}
