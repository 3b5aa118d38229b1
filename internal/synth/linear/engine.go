package linear

import (
	"fmt"
	"slices"
	"strings"
)

// A Boot is the top-level loads of one run of the game.
type Boot struct {
	// Map is the name of the map's package.
	Map string
	// StartUp comes before the level, and Later after it.
	StartUp, Later []string
	// FollowsStrays resolves references in tags that no script declares.
	FollowsStrays bool
}

// An engine loads objects from ordinary packages.
type engine struct {
	*Recording
	boot       Boot
	files      []File
	byName     map[string]*archive
	byLastName map[*archive]map[string][]*row
	pending    []*row
}

// Record boots a game, and keeps every byte that it reads. It panics on packages
// that the game could not load.
func Record(files []File, boot Boot) *Recording {
	e := &engine{Recording: newRecording(files, boot.Map), boot: boot, files: files, byName: map[string]*archive{}, byLastName: map[*archive]map[string][]*row{}}
	for _, name := range boot.StartUp {
		e.load(name, name, "Class")
	}
	e.switchToMap()
	if !e.load("None.MyLevel", boot.Map+".MyLevel", "Level") {
		e.loads = append(e.loads, "None.MyLevel")
	}
	e.LevelEnd = len(e.Completed)
	for _, name := range boot.Later {
		e.load(name, name, "Class")
	}
	return e.Recording
}

func (e *engine) load(traced, name, class string) bool {
	object := e.create(e.find(name, class))
	for len(e.pending) > 0 {
		next := e.pending[0]
		e.pending = e.pending[1:]
		e.preload(next)
	}
	if object != nil {
		e.loads = append(e.loads, traced)
	}
	return object != nil
}

func (e *engine) open(name string) *archive {
	key := strings.ToLower(name)
	if a, met := e.byName[key]; met {
		return a
	}
	i := slices.IndexFunc(e.files, func(f File) bool { return strings.EqualFold(stemOf(f.Path), name) })
	if e.byName[key] = nil; i < 0 {
		return nil
	}
	a := e.openArchive(e.files[i])
	e.byName[key], e.byLastName[a] = a, map[string][]*row{}
	for _, export := range a.exports {
		last := strings.ToLower(export.name)
		e.byLastName[a][last] = append(e.byLastName[a][last], export)
	}
	for _, imported := range a.imports {
		top, _, _ := strings.Cut(imported.path(), ".")
		e.open(top)
	}
	return a
}

// find wants the right class at the right path, and makes do with less.
func (e *engine) find(name, class string) *row {
	parts := strings.Split(strings.ToLower(name), ".")
	namesakes := e.byLastName[e.open(parts[0])][parts[len(parts)-1]]
	atPath := func(r *row) bool { return strings.ToLower(r.path()) == strings.Join(parts[1:], ".") }
	ofClass := func(r *row) bool { return r.classNamed() == class }
	standsIn := func(r *row) bool {
		return r.classNamed() != "Function" && !strings.HasSuffix(r.classNamed(), "Property")
	}
	for _, fits := range []func(*row) bool{
		func(r *row) bool { return ofClass(r) && atPath(r) }, ofClass, func(r *row) bool { return standsIn(r) && atPath(r) }, standsIn,
	} {
		if i := slices.IndexFunc(namesakes, fits); i >= 0 && len(parts) > 1 {
			return namesakes[i]
		}
	}
	return nil
}

func (e *engine) resolve(a *archive, ref int) *row {
	target := a.row(ref)
	if ref < 0 {
		target = e.find(target.path(), target.className)
	}
	return e.create(target)
}

func (r *row) isStruct() bool {
	return slices.Contains([]string{"Struct", "Function", "State", "Class"}, r.classNamed())
}

func (e *engine) create(r *row) *row {
	if r == nil || r.flags&flagClient == 0 {
		return nil
	}
	if r.created {
		return r
	}
	class := e.resolve(r.home, r.class)
	e.preload(class)
	outer := e.resolve(r.home, r.outer)
	if !r.created {
		r.created, r.unread, r.links = true, true, map[string]*row{"class": class, "outer": outer}
		e.pending, e.queued = append(e.pending, r), append(e.queued, r.String())
	}
	if r.isStruct() {
		r.links["super"] = e.resolve(r.home, r.super)
	}
	return r
}

func (e *engine) preload(r *row) {
	if r == nil || !r.unread {
		return
	}
	if r.isStruct() {
		e.preload(r.links["super"])
	}
	a, interrupted, before := r.home, e.current, r.home.position
	e.current, r.unread = r, false
	e.seek(a, r.Offset)
	run(&reader{engine: e, archive: a, object: r}, r.grammar())
	if end := r.Offset + r.Size; a.position > end || a.position < end && r.classNamed() != "SkeletalMesh" {
		panic(fmt.Sprintf("%v ends at %#x, not at %#x", r, a.position, end))
	}
	e.Completed = append(e.Completed, Export{a.Path, r.path(), r.classNamed(), r.Span})
	e.current = interrupted
	e.seek(a, before)
}

func (r *row) grammar() string {
	if grammar := grammars[r.classNamed()]; grammar != "" {
		return grammar
	}
	for class := r.links["class"]; class != nil; class = class.links["super"] {
		if grammar := grammars[class.name]; grammar != "" {
			return grammar
		}
	}
	return grammars["Object"]
}
