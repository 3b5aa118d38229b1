package asset

import (
	"slices"
	"strings"
)

// links is what a Job has worked out about the references of one package.
type links struct {
	job  *Job
	p    *Package
	root *Object
	// objects holds the imports in reverse, null, then the exports. Its pages are made
	// on demand, so that a job on one export of many does not pay for them all.
	objects [][]*Object

	packages     []importedPackage
	havePackages bool
	// guessed holds the imports named from the package's own names, and exported
	// those of a UE4 package found by reading all that it imports.
	guessed      map[ObjectID]*Object
	exported     map[ObjectID]location
	searched     searchDepth
	roles        *roles
	hasRowStruct *bool
	// unreadable is the first failure to read an imported package.
	unreadable error
}

type importedPackage struct {
	packageRef
	// object is nil until the name is known, and home unless it is open.
	object *Object
	home   *Package
	tried  bool
}

type location struct {
	home   *Package
	export int
}

func (j *Job) linksOf(p *Package) *links {
	l := j.links[p]
	if l == nil {
		l = &links{job: j, p: p, root: &Object{Name: p.Name}, objects: make([][]*Object, (len(p.Imports)+len(p.Exports))/objectsPerPage+1)}
		if j.links == nil {
			j.links = map[*Package]*links{}
		}
		j.links[p] = l
	}
	return l
}

const objectsPerPage = 1024

func (l *links) place(index int32) **Object {
	at := len(l.p.Imports) + int(index)
	page := &l.objects[at/objectsPerPage]
	if *page == nil {
		*page = make([]*Object, min(objectsPerPage, len(l.p.Imports)+1+len(l.p.Exports)))
	}
	return &(*page)[at%objectsPerPage]
}

// object returns nil for null. Its recursion ends because Parse has refused
// cycles of outers, and an export's path never leads out of a zen package.
func (l *links) object(index int32) *Object {
	known := l.place(index)
	if *known != nil || index == 0 {
		return *known
	}
	name, outer := l.p.entry(index)
	switch {
	case index < 0 && l.p.Zen != nil:
		*known = l.zenImport(int(-1 - index))
	case index > 0 && (outer == 0 || outer < 0 && l.p.Zen != nil):
		*known = &Object{Name: name, Outer: l.root}
	default:
		*known = &Object{Name: name, Outer: l.object(outer)}
	}
	return *known
}

// zenImport tries the cheapest way first. A name that its hash confirms is as
// good as one read from the other package.
func (l *links) zenImport(slot int) *Object {
	id := l.p.Imports[slot].ID
	unresolved := Object{Unresolved: true, Hash: uint64(id)}
	var o *Object
	switch {
	case id.kind() == idKind:
		return nil
	case id.kind() == idScript:
		if o = l.job.scripts().object(id); o == nil {
			o = l.guessScript(id)
		}
	case id.kind() != idPackage:
	case l.p.Layout == Zen4:
		if o = l.search(searchUsual)[id]; o == nil {
			o = l.readObject(slot)
		}
		if o == nil {
			o = l.search(searchAll)[id]
		}
	default:
		number, hash, ok := l.split(id)
		if !ok {
			break
		}
		unresolved.Hash = hash
		if unresolved.Outer = l.importedPackage(number); unresolved.Outer != nil {
			o = guessPublic(unresolved.Outer, hash)
		}
		if o == nil {
			o = l.readObject(slot)
		}
	}
	if o != nil {
		return o
	}
	if id.kind() == idScript {
		l.job.blame(l.job.scriptsErr)
	} else {
		l.job.blame(l.unreadable)
	}
	return new(unresolved)
}

func (l *links) readObject(slot int) *Object {
	home, export := l.locate(slot)
	if home == nil {
		return nil
	}
	o := l.job.linksOf(home).object(int32(export + 1))
	if number, _, ok := l.split(l.p.Imports[slot].ID); ok {
		o = rehome(o, l.importedPackage(number)) // a redirect leads to a package of another name
	}
	return o
}

// rehome returns an object's namesake in another package.
func rehome(o, root *Object) *Object {
	if root == nil || o.Package() == root.Name {
		return o
	}
	if o.Outer == nil {
		return root
	}
	return &Object{Name: o.Name, Outer: rehome(o.Outer, root)}
}

// split returns the imported package and the export hash of a UE5 import.
func (l *links) split(id ObjectID) (number int, hash uint64, ok bool) {
	z := l.p.Zen
	at := z.importedHashes + 8*int64(uint32(id))
	if id.kind() != idPackage || at+8 > z.importMap {
		return 0, 0, false
	}
	return int(id &^ idKind >> 32), le.Uint64(z.header[at:]), true
}

func (l *links) importedPackages() []importedPackage {
	if z := l.p.Zen; !l.havePackages && z != nil {
		l.havePackages = true
		for _, name := range z.packageNames {
			l.packages = append(l.packages, importedPackage{packageRef: packageRef{name: name}, object: &Object{Name: name}})
		}
		for _, id := range z.packageIDs {
			l.packages = append(l.packages, importedPackage{packageRef: packageRef{id: id}})
		}
		if z.layout == Zen50 {
			for id := range slices.Chunk(l.storedImports(), 8) {
				l.packages = append(l.packages, importedPackage{packageRef: packageRef{id: le.Uint64(id)}})
			}
		}
		l.nameImportedPackages()
	}
	return l.packages
}

// storedImports prefers the header of the package's own container, as a patch
// may list other imports for its copy. A patch need not have a header at all.
func (l *links) storedImports() (list []byte) {
	if !slices.ContainsFunc(l.p.Imports, func(i Import) bool { return i.ID.kind() != idScript }) {
		return nil
	}
	l.job.searched = true
	var from *store
	id := PackageID(l.p.Name)
	for _, s := range l.job.library.stores() {
		if ids, found := s.imports(id); found && (from == nil || s.file.Origin == l.p.File.Origin && s.file.Origin != 0) {
			from, list = s, ids
		}
	}
	if from != nil {
		l.job.Touch(from.file.ModTime)
	}
	return list[:min(len(list), 8*MaxObjects)]
}

// nameImportedPackages looks among the package's own names for those of the
// packages that it knows only by id.
func (l *links) nameImportedPackages() {
	if len(l.packages) == 0 || l.p.Layout > Zen50 {
		return
	}
	byID := map[uint64]string{}
	for _, name := range l.p.Names {
		if isContent(name) {
			byID[PackageID(name)] = name
		}
	}
	for i := range l.packages {
		if name, found := byID[l.packages[i].id]; found {
			l.packages[i].name, l.packages[i].object = name, &Object{Name: name}
		}
	}
}

func isContent(name string) bool {
	return strings.HasPrefix(name, "/") && !strings.HasPrefix(name, scriptPrefix)
}

// importedPackage returns an imported package as an object, or nil if its name
// is unknown.
func (l *links) importedPackage(number int) *Object {
	if number >= len(l.importedPackages()) {
		return nil
	}
	if l.packages[number].object == nil {
		l.open(number)
	}
	return l.packages[number].object
}

func (l *links) open(number int) *Package {
	if number >= len(l.importedPackages()) {
		return nil
	}
	imported := &l.packages[number]
	if !imported.tried {
		imported.tried, imported.home = true, l.openRef(imported.packageRef)
		if imported.home != nil && imported.object == nil {
			imported.object = l.job.linksOf(imported.home).root
		}
	}
	return imported.home
}

func (l *links) openRef(ref packageRef) *Package {
	p, err := l.job.imported(ref)
	if l.unreadable == nil && IsReadError(err) {
		l.unreadable = err
	}
	return p
}

// locate returns nil unless the import's package is present and exports it.
func (l *links) locate(slot int) (*Package, int) {
	id := l.p.Imports[slot].ID
	var buf keyBuffer
	switch {
	case l.p.Zen == nil:
		if o := l.object(int32(-1 - slot)); o.Outer != nil && isContent(o.Package()) {
			return findExport(l.openRef(packageRef{name: o.Package()}), publicHash, pathKey(buf[:0]).addPath(o, 1).hash())
		}
	case id.kind() != idPackage:
	case l.p.Layout == Zen4:
		if o := l.search(searchUsual)[id]; o != nil {
			return findExport(l.openRef(packageRef{name: o.Package()}), globalIndex, uint64(id))
		}
		found := l.readAllImported()[id]
		return found.home, found.export
	default:
		if number, hash, ok := l.split(id); ok {
			return findExport(l.open(number), publicHash, hash)
		}
	}
	return nil, 0
}

// readAllImported is needed because a UE4 import does not say which package it
// is from. The list also has each translation of a package, whose exports have
// the original's ids, so one that the importer names goes before the others.
func (l *links) readAllImported() map[ObjectID]location {
	if l.exported != nil {
		return l.exported
	}
	l.exported = make(map[ObjectID]location, len(l.p.Imports))
	for _, i := range l.p.Imports {
		l.exported[i.ID] = location{}
	}
	rank := map[*Package]int{nil: 0}
	for number := range l.importedPackages() {
		home := l.open(number)
		if _, met := rank[home]; met {
			continue
		}
		switch {
		case l.packages[number].name != "":
			rank[home] = 3
		case home.Zen == nil || home.Zen.SourceName == home.Name:
			rank[home] = 2
		default:
			rank[home] = 1
		}
		for hash, export := range home.exportsBy(globalIndex) {
			if before, wanted := l.exported[ObjectID(hash)]; wanted && rank[home] > rank[before.home] {
				l.exported[ObjectID(hash)] = location{home, export}
			}
		}
	}
	return l.exported
}
