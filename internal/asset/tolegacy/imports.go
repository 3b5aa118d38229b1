package tolegacy

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
)

// The names of placeholders, which modders know from retoc.
const (
	unknownExport  = "UnknownExport"
	unknownPackage = "/Engine/UnknownPackage"
)

const coreModule = "/Script/CoreUObject"

// A node is an object that needs a place in the import map.
type node struct {
	nodeKey
	// packageName is set for a package.
	packageName string
	// slot is -1 until it has one. core marks an object of CoreUObject.
	slot         int32
	core, script bool
}

type nodeKey struct {
	outer int32 // a node, or -1 for a package
	name  fname
}

// An importEntry is one slot of the import map.
type importEntry struct {
	node                int32 // -1 while the slot is free
	classPackage, class fname
	// classModule and className are those two as text.
	classModule, className string
}

// resolveImports gives every slot a name and an outer. A zen map has the same
// slots as the legacy one, but those of content packages are empty.
func (p *plan) resolveImports(job *asset.Job) {
	p.imports = make([]importEntry, len(p.Imports), len(p.Imports)+1)
	p.nodes = make([]node, 0, len(p.Imports)+1)
	for slot := range p.imports {
		p.imports[slot].node = -1
		o := job.Object(p.Package, int32(-1-slot))
		if !p.Imports[slot].ID.IsScript() {
			p.needsOthers = true
		}
		switch {
		case o.IsNull() || len(p.nodes) > maxNodes:
		case o.Unresolved:
			p.placeholders++
			outer := o.Outer
			if outer == nil {
				outer = &asset.Object{Name: unknownPackage}
			}
			key := nodeKey{outer: p.intern(outer), name: fname{p.names.ref(unknownExport).index, uint32(slot + 1)}}
			n := p.nodeOf(key, "")
			p.nodes[n].script = p.Imports[slot].ID.IsScript()
			p.place(n, slot)
		default:
			p.place(p.intern(&o), slot)
		}
	}
	p.placePackages(job)
	for n := range p.nodes {
		if p.nodes[n].slot < 0 {
			p.imports = append(p.imports, importEntry{})
			p.place(int32(n), len(p.imports)-1)
		}
	}
}

// maxNodes ends the work on a map that could never be within MaxHeaderSize.
const maxNodes = MaxHeaderSize / 28

func (p *plan) place(n int32, slot int) {
	if p.imports[slot].node = n; p.nodes[n].slot < 0 {
		p.nodes[n].slot = int32(slot)
	}
}

func (p *plan) intern(o *asset.Object) int32 {
	key := nodeKey{outer: -1}
	if o.Outer != nil {
		key.outer = p.intern(o.Outer)
	}
	key.name = p.names.ref(o.Name)
	return p.nodeOf(key, o.Name)
}

func (p *plan) nodeOf(key nodeKey, name string) int32 {
	const fewEnoughToScan = 48
	if p.byKey == nil {
		for n := range p.nodes {
			if p.nodes[n].nodeKey == key {
				return int32(n)
			}
		}
	} else if n, found := p.byKey[key]; found {
		return n
	}
	added := node{nodeKey: key, slot: -1}
	if key.outer < 0 {
		added.packageName, added.core, added.script = name, name == coreModule, asset.Object{Name: name}.IsScript()
	} else {
		added.core, added.script = p.nodes[key.outer].core, p.nodes[key.outer].script
	}
	p.nodes = append(p.nodes, added)
	if p.byKey == nil && len(p.nodes) > fewEnoughToScan {
		p.byKey = make(map[nodeKey]int32, cap(p.nodes))
	}
	for n := len(p.byKey); p.byKey != nil && n < len(p.nodes); n++ {
		p.byKey[p.nodes[n].nodeKey] = int32(n)
	}
	return int32(len(p.nodes) - 1)
}

// placePackages deals the content packages into the free slots in order of
// name, which is where the engine had them.
func (p *plan) placePackages(job *asset.Job) {
	var free []int
	for slot := range p.imports {
		if p.imports[slot].node < 0 {
			free = append(free, slot)
		}
	}
	if len(free) == 0 {
		return
	}
	var packages []int32
	collect := func(from int) {
		for n := from; n < len(p.nodes); n++ {
			if node := &p.nodes[n]; node.outer < 0 && node.slot < 0 && !node.script {
				packages = append(packages, int32(n))
			}
		}
	}
	collect(0)
	if len(packages) < len(free) { // a package may be imported for its own sake
		for _, name := range job.ImportedPackages(p.Package) {
			if known := len(p.nodes); len(packages) < len(free) {
				p.intern(&asset.Object{Name: name})
				collect(known)
			}
		}
	}
	slices.SortFunc(packages, func(a, b int32) int { return comparePackages(p.nodes[a].packageName, p.nodes[b].packageName) })
	for i, slot := range free {
		if i < len(packages) {
			p.place(packages[i], slot)
			continue
		}
		p.place(p.intern(&asset.Object{Name: unknownPackage}), slot)
		p.placeholders = max(p.placeholders, 1)
	}
}

// comparePackages ignores case, and puts the placeholder last.
func comparePackages(a, b string) int {
	switch unknownPackage {
	case a:
		return 1
	case b:
		return -1
	}
	return strings.Compare(strings.ToLower(a), strings.ToLower(b))
}

// findClasses reports whether it changed the class of any import. It may be
// called again, with a job that reads more packages.
func (p *plan) findClasses(job *asset.Job) (changed bool) {
	for slot := range p.Imports {
		entry := &p.imports[slot]
		if n := &p.nodes[entry.node]; n.outer < 0 || n.script && entry.className != "" {
			continue
		}
		class := job.Class(p.Package, int32(-1-slot))
		if name, module := class.Name, class.Package(); name != entry.className || module != entry.classModule {
			entry.className, entry.classModule, changed = name, module, true
		}
	}
	return changed
}

// nameClasses adds the names of classes after all others, so that they can be
// given up by cutting the table short.
func (p *plan) nameClasses() {
	if len(p.imports) > 0 {
		p.core, p.packageClass = p.names.ref(coreModule), p.names.ref("Package")
	}
	p.essentialNames = p.names.len()
	for slot := range p.imports {
		entry := &p.imports[slot]
		switch {
		case p.nodes[entry.node].outer < 0:
			entry.classPackage, entry.class = p.core, p.packageClass
		case slot >= len(p.Imports):
			entry.classPackage, entry.class = p.core, p.names.ref("Object")
		default:
			if entry.classPackage, entry.class = p.core, p.names.ref(entry.className); entry.classModule != coreModule {
				entry.classPackage = p.names.ref(entry.classModule)
			}
			if entry.className == "UserDefinedStruct" || entry.className == "UserDefinedEnum" {
				p.blueprintTypes = append(p.blueprintTypes, int32(-1-slot))
			}
		}
	}
}

// withClassesFrom replaces the guessed classes of a plan that names every import.
func (p *plan) withClassesFrom(job *asset.Job) *plan {
	full := *p
	if full.imports = slices.Clone(p.imports); !full.findClasses(job) {
		return p
	}
	full.names, full.blueprintTypes = newNameTable(p.names.own, p.addedNames(withoutNewClasses)), nil
	full.nameClasses()
	return &full
}

// standInClass returns a class that needs no name beyond the essential ones.
func (p *plan) standInClass() fname {
	for _, name := range [...]string{"Object", "Class"} {
		if i := p.names.find(name); i >= 0 && i < p.essentialNames {
			return fname{index: uint32(i)}
		}
	}
	return p.packageClass
}
