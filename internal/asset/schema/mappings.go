package schema

import (
	"maps"
	"slices"
	"strings"
)

// Members maps the values of an enum to their names, as in "EColor::Red".
type Members map[int64]string

// Mappings describe a game's own types. A nil *Mappings is empty.
type Mappings struct {
	// Layouts and Enums are keyed by the name in lower case. Types of different
	// packages may share a name; those are called twins.
	Layouts map[string][]*Layout
	Enums   map[string]Members
}

// NewMappings returns mappings to add types to.
func NewMappings() *Mappings {
	return &Mappings{Layouts: map[string][]*Layout{}, Enums: map[string]Members{}}
}

// AddLayout adds a struct or class.
func (m *Mappings) AddLayout(layout *Layout) {
	key := strings.ToLower(layout.Name)
	m.Layouts[key] = append(m.Layouts[key], layout)
}

// AddEnum adds an enum. Of twins it keeps the members on which they agree, since
// a number is better than the wrong name.
func (m *Mappings) AddEnum(name string, members Members) {
	key := strings.ToLower(name)
	earlier, isTwin := m.Enums[key]
	if !isTwin {
		m.Enums[key] = members
		return
	}
	maps.DeleteFunc(earlier, func(number int64, member string) bool { return members[number] != member })
}

// Candidates returns the structs or classes that a type may be: the one in its own
// package if the mappings have that, and else all of its name.
func (m *Mappings) Candidates(t Type) []*Layout {
	if m == nil {
		return nil
	}
	named := m.Layouts[strings.ToLower(t.Name)]
	if t.Package == "" {
		return named
	}
	inPackage := func(l *Layout) bool { return strings.EqualFold(l.Package, t.Package) }
	if i := slices.IndexFunc(named, inPackage); i >= 0 {
		return named[i : i+1]
	}
	if IsContent(t.Package) && len(named) > 0 && named[0].Package != "" {
		return nil // these are the types of other Blueprints
	}
	return named
}

// IsContent tells the package of an asset from a native module.
func IsContent(packageName string) bool {
	return packageName != "" && !strings.HasPrefix(packageName, "/Script/")
}

// Enum returns the members of an enum, or nil.
func (m *Mappings) Enum(name string) Members {
	if m == nil {
		return nil
	}
	return m.Enums[strings.ToLower(name)]
}

// TypeNames returns the name of every struct and class, sorted.
func (m *Mappings) TypeNames() (names []string) {
	if m == nil {
		return nil
	}
	for _, twins := range m.Layouts {
		names = append(names, twins[0].Name)
	}
	slices.Sort(names)
	return names
}

// MaxAncestors bounds a chain of parents, which damaged input can make a loop.
const MaxAncestors = 64

// Ancestry returns a class's name and then those of its parents.
func (m *Mappings) Ancestry(name string) []string {
	var names []string
	for found := m.Candidates(Type{Name: name}); len(found) > 0 && len(names) < MaxAncestors; {
		layout := found[len(found)-1]
		names = append(names, layout.Name)
		found = m.Candidates(layout.Parent)
	}
	return names
}
