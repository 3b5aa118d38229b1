package asset

import (
	"slices"
	"strconv"
	"strings"
)

// A hash cannot be reversed, but it confirms a guess, and a confirmed path is exact.

const (
	defaultPrefix = "Default__"
	classSuffix   = "_C"
	// maxSearchCost bounds the bytes hashed in search of one package's imports:
	// about a tenth of a second.
	maxSearchCost = 256 << 20
	// maxGuessedNumber bounds the suffix tried on a name, as in "Icon_12".
	maxGuessedNumber = 255
)

// usualNames are what a package's asset, its class and that class's defaults
// are called.
func usualNames(packageName string) [3]string {
	longest := defaultPrefix + leaf(packageName) + classSuffix
	return [3]string{leaf(packageName), longest[len(defaultPrefix):], longest}
}

// guessPublic names an export of a UE5 package without reading that package.
func guessPublic(root *Object, hash uint64) *Object {
	var buf keyBuffer
	if name := leaf(root.Name); pathKey(buf[:0]).add(name).hash() == hash {
		return &Object{Name: name, Outer: root}
	}
	for _, name := range usualNames(root.Name) {
		if pathKey(buf[:0]).add(name).hash() == hash {
			return &Object{Name: name, Outer: root}
		}
	}
	return nil
}

// unlocalised turns "/Game/L10N/de/X" into "/Game/X", the name that UE4 hashes.
func unlocalised(name string) string {
	root, rest, found := strings.Cut(name, "/L10N/")
	if _, rest, nested := strings.Cut(rest, "/"); found && nested && strings.LastIndexByte(root, '/') == 0 {
		return root + "/" + rest
	}
	return name
}

func (l *links) guessScript(id ObjectID) *Object {
	if o := commonScripts()[id]; o != nil {
		return o
	}
	if o := l.search(searchAll)[id]; o != nil {
		return o
	}
	if l.job.library.options.Types == nil {
		return nil
	}
	for _, module := range l.likelyModules() {
		if o := l.job.library.mappedTypesIn(module)[id]; o != nil {
			return o
		}
	}
	return nil
}

// likelyModules are the engine's and the one that is named after the project
// or plugin that holds the package.
func (l *links) likelyModules() []string {
	project, _, _ := strings.Cut(l.p.File.Path, "/")
	mount, _, _ := strings.Cut(strings.TrimPrefix(l.p.Name, "/"), "/")
	modules := []string{scriptPrefix + project, engineModule}
	if mount != "Game" {
		modules = append(modules, scriptPrefix+mount)
	}
	return modules
}

// mappedTypesIn supposes that every type of the mappings is in one module;
// mappings do not say which is where.
func (l *Library) mappedTypesIn(module string) map[ObjectID]*Object {
	const entryWeight = 96
	types, found := l.mappedTypes.Get(PackageID(module))
	if !found {
		names, root := l.options.Types.TypeNames(), &Object{Name: module}
		types = map[ObjectID]*Object{ScriptID(module): root}
		for _, name := range names {
			types[ScriptID(module, name)] = &Object{Name: name, Outer: root}
		}
		if len(names) == 0 { // the mappings may be read the next time
			return types
		}
		l.mappedTypes.Put(PackageID(module), types, min(entryWeight*len(types), cacheSize/8))
	}
	return types
}

type searchDepth uint8

const (
	// searchUsual tries the usual names in each imported package.
	searchUsual searchDepth = iota + 1
	// searchAll tries every name in every package, module and object found.
	searchAll
)

// search names imports from the package's own names. A UE4 package keeps the
// names of all its imports; a UE5 one only those that its data uses.
func (l *links) search(depth searchDepth) map[ObjectID]*Object {
	if l.searched >= depth {
		return l.guessed
	}
	if depth == searchUsual {
		l.guessed = make(map[ObjectID]*Object, len(l.p.Imports))
	} else {
		l.search(searchUsual)
	}
	s := searcher{links: l, wanted: make(map[ObjectID]bool, len(l.p.Imports)), budget: maxSearchCost}
	for _, i := range l.p.Imports {
		isPackage := i.ID.kind() == idPackage && l.p.Layout == Zen4
		isScript := i.ID.kind() == idScript && depth == searchAll && l.job.scripts().object(i.ID) == nil
		if l.guessed[i.ID] == nil && (isPackage || isScript) {
			s.wanted[i.ID] = true
		}
	}
	if l.searched = depth; depth == searchUsual {
		s.usual()
	} else {
		s.all()
	}
	return l.guessed
}

type searcher struct {
	*links
	wanted map[ObjectID]bool
	budget int
	key    pathKey
	// found lists the objects inside which others may yet be found.
	found []*Object
}

func (s *searcher) done() bool { return len(s.wanted) == 0 || s.budget <= 0 }

// enter sets the key to an object's.
func (s *searcher) enter(o *Object) (kind ObjectID) {
	if o.Outer != nil {
		kind = s.enter(o.Outer)
		s.key = s.key.child(o.Name)
		return kind
	}
	if s.key = s.key[:0].add(unlocalised(o.Name)); isContent(o.Name) {
		return idPackage
	}
	return idScript
}

// try tests names inside an object.
func (s *searcher) try(outer *Object, names []string) {
	kind := s.enter(outer)
	prefix := len(s.key)
	for _, name := range names {
		if s.done() {
			return
		}
		s.key = s.key[:prefix].child(name)
		s.budget -= len(s.key)
		if id := s.key.id(kind); s.wanted[id] && outer.Depth() < MaxOuterDepth-1 {
			s.confirm(id, &Object{Name: name, Outer: outer})
		}
	}
}

func (s *searcher) confirm(id ObjectID, o *Object) {
	delete(s.wanted, id)
	s.guessed[id] = o
	s.found = append(s.found, o)
}

func (s *searcher) usual() {
	if s.p.Layout != Zen4 {
		return
	}
	for _, imported := range s.importedPackages() {
		if imported.name != "" {
			names := usualNames(imported.name)
			s.try(imported.object, names[:])
		}
	}
}

func (s *searcher) all() {
	s.modules()
	if s.p.Layout == Zen4 {
		s.contentPackages()
	}
	// Objects that are known by other means may hold those that are not.
	for _, i := range s.p.Imports {
		if o := s.job.scripts().object(i.ID); o != nil && o.Outer != nil {
			s.found = append(s.found, o)
		} else if o := s.guessed[i.ID]; o != nil && i.ID.kind() == idPackage {
			s.found = append(s.found, o)
		}
	}
	for i := 0; i < len(s.found) && !s.done(); i++ {
		s.try(s.found[i], s.p.Names)
	}
}

func (s *searcher) modules() {
	names := s.likelyModules()
	names = append(names, coreModule)
	for _, name := range s.p.Names {
		if strings.HasPrefix(name, scriptPrefix) {
			names = append(names, name)
		}
	}
	slices.Reverse(names) // the package's own spelling wins
	for _, name := range names {
		if id, module := ScriptID(name), (&Object{Name: name}); s.wanted[id] {
			s.confirm(id, module)
		} else if s.job.scripts().entry(id) >= 0 || s.p.Layout != Zen4 {
			s.found = append(s.found, module)
		}
	}
}

// contentPackages also finds packages whose name ends in a number, which the
// name table holds without it.
func (s *searcher) contentPackages() {
	nameless := map[uint64]bool{}
	for _, imported := range s.importedPackages() {
		if imported.name != "" {
			s.found = append(s.found, imported.object)
		} else {
			nameless[imported.id] = true
		}
	}
	for _, name := range s.p.Names {
		if !isContent(name) {
			continue
		}
		for n := 0; n <= maxGuessedNumber && len(nameless) > 0 && s.budget > maxSearchCost/2; n++ {
			number := strconv.Itoa(n)
			s.key = s.key[:0].add(name).add("_").add(number)
			s.budget -= len(s.key)
			if id := s.key.hash(); nameless[id] {
				delete(nameless, id)
				root := &Object{Name: name + "_" + number}
				names := usualNames(root.Name)
				s.found = append(s.found, root)
				s.try(root, names[:])
			}
		}
	}
}
