package tolegacy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
)

// A detail is how much of what is optional goes into a header. Each level gives
// up one thing more than the last.
type detail uint8

const (
	allDetail detail = iota
	withoutLoadOrder
	withoutNewClasses
	withoutScriptDependencies
	leastDetail = withoutScriptDependencies
)

// A plan is a header with its imports resolved, ready to be measured or written.
type plan struct {
	*source
	names nameTable
	// The names after the essential ones only label the classes of imports.
	essentialNames     int
	ownNamesSize       int
	core, packageClass fname

	imports []importEntry
	nodes   []node
	byKey   map[nodeKey]int32
	// blueprintTypes are the imported user structs and enums.
	blueprintTypes []int32
	placeholders   int
	// needsOthers is set if other packages have a say in the result.
	needsOthers bool
}

func newPlan(s *source, job *asset.Job) *plan {
	own := s.Names
	// A localised UE4 package has had the original's name appended.
	if last := len(s.Names) - 1; s.Layout == asset.Zen4 && s.Zen.SourceName != s.Name && isLast(s, last) {
		own = own[:last]
	}
	p := &plan{source: s, names: newNameTable(own, nil)}
	left := len(p.names.own)
	for raw := range s.Zen.RawNames() {
		if left--; left >= 0 {
			p.ownNamesSize += stringSize(raw) + nameHashesSize
		}
	}
	p.resolveImports(job)
	p.findClasses(job)
	p.nameClasses()
	return p
}

// isLast reports whether the last name is the source name, and no export's.
func isLast(s *source, last int) bool {
	for i := range s.Exports {
		if index, _, _ := s.Zen.ExportDetails(i); int(index) == last {
			return false
		}
	}
	base, _ := splitNumber(s.Zen.SourceName)
	return strings.EqualFold(s.Names[last], base)
}

// addedNames returns the names that follow the zen ones.
func (p *plan) addedNames(d detail) []string {
	if d >= withoutNewClasses {
		return p.names.added[:p.essentialNames-len(p.names.own)]
	}
	return p.names.added
}

// A preload is the dependency section: the entries, and for each export the
// length of each of its lists.
type preload struct {
	entries []int32
	counts  [][asset.Waits]int32
}

// preload merges the recorded dependencies with those that every export has.
// Editors follow them to learn Blueprint types before they need them.
func (p *plan) preload(d detail) preload {
	recorded := p.dependencies
	if p.Layout <= asset.Zen50 {
		recorded = slices.Clone(recorded)
		if first := p.FirstSerialised(); p.Layout == asset.Zen4 && p.Unversioned() && first >= 0 {
			for _, index := range p.blueprintTypes {
				recorded = append(recorded, asset.Dependency{Export: int32(first), On: index, Wait: asset.SerialiseBeforeSerialise})
			}
		}
		if d == allDetail {
			recorded = append(recorded, p.LoadOrder()...)
		}
		slices.SortStableFunc(recorded, func(a, b asset.Dependency) int { return cmp.Compare(a.Export, b.Export) })
	}
	out := preload{entries: make([]int32, 0, len(recorded)+3*len(p.Exports)), counts: make([][asset.Waits]int32, len(p.Exports))}
	for i := range p.Exports {
		own := 0
		for own < len(recorded) && recorded[own].Export == int32(i) {
			own++
		}
		e := &p.Exports[i]
		implied := [asset.Waits][2]int32{
			asset.SerialiseBeforeSerialise: {e.Super},
			asset.SerialiseBeforeCreate:    {e.Class, e.Template},
			asset.CreateBeforeCreate:       {e.Outer, e.Super},
		}
		for wait := range asset.Wait(asset.Waits) {
			start := len(out.entries)
			for _, dependency := range recorded[:own] {
				if dependency.Wait == wait {
					out.entries = append(out.entries, dependency.On)
				}
			}
			for _, index := range implied[wait] {
				if p.isListed(index, d) && !slices.Contains(out.entries[start:], index) {
					out.entries = append(out.entries, index)
				}
			}
			out.counts[i][wait] = int32(len(out.entries) - start)
		}
		recorded = recorded[own:]
	}
	return out
}

// isListed follows the engine, which lists no object of CoreUObject.
func (p *plan) isListed(index int32, d detail) bool {
	if index >= 0 {
		return index > 0
	}
	n := &p.nodes[p.imports[-1-index].node]
	return !n.core && (!n.script || d < withoutScriptDependencies)
}
