// Package loader replays a pair by doing what the engine's loader did: it
// creates and reads objects in the same order, so it knows whose each byte is.
package loader

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/upk"
)

const (
	// Steps that take no byte of the stream are paid from a budget.
	baseSteps    = 1 << 22
	stepsPerByte = 16
	maxSteps     = 1 << 29
	// maxHeld bounds the items of all the lists that grow with the stream. A pair
	// the size of the retail menu has under 100,000.
	maxHeld = 1 << 22
)

// A linker is an open package, with its objects.
type linker struct {
	*replay.Package
	key     string
	dialect dialect
	// objects has one for each export that has been created.
	objects []*object
	// imports and layouts remember lookups, by import.
	imports []target
	layouts []*layout
}

// A target is an export of some package. With no linker, it is built into the game.
type target struct {
	linker *linker
	export int32
	known  bool
}

type object struct {
	linker *linker
	export int32
	unread bool
	layout *layout
	class  *object
	outer  *object
	// super, next and child are as far as they have been read.
	super, next, child *object
	// inner is a StructProperty's struct, or an ArrayProperty's property.
	inner *object
	// notes is only for structs and levels.
	notes *objectNotes
}

// objectNotes is what later loads need to know of an object.
type objectNotes struct {
	properties map[string]*object
	// The rest is for guesswork: a class's defaults, the events sent to it, the
	// loads in an event's code, and a level's actors.
	defaults, sent []string
	calls          []scriptLoad
	actors         []*object
}

func (o *object) key() string { return o.linker.Names[o.linker.Exports[o.export].Name].Key }

func (o *object) is(k kind) bool { return o != nil && o.layout.kind == k }

func (o *object) note() *objectNotes {
	if o.notes == nil {
		o.notes = &objectNotes{}
	}
	return o.notes
}

type loader struct {
	*replay.Replay
	reader
	strayRefs strayRefs
	// metStrayRefs has a bit for each kind of tag that strayRefs decided on.
	metStrayRefs strayRefs

	linkers map[string]*linker
	queue   []*object
	spare   []object
	depth   int
	steps   int
	held    int
	// short is an export that ended early, and counts only if the next one passes.
	short  *shortExport
	script script

	// myLevel is set once the map's Level, and all that it needs, has been read.
	myLevel       *object
	endedInCommon bool
	// ranOut is set if the stream counted as consumed before the last guess.
	ranOut bool
}

type shortExport struct {
	frame
	pieces   []replay.Piece
	position int
	address  int
}

// A stop unwinds the loader from wherever the stream stopped making sense. It
// spares each of some hundred field reads an error check.
type stop struct{ cause error }

func (l *loader) fail(format string, args ...any) { panic(stop{fmt.Errorf(format, args...)}) }

// attempt runs loads, and turns a stop into the replay's failure.
func (l *loader) attempt(loads func()) (passed bool) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case stop:
			l.recordFailure(thrown.cause)
		default:
			panic(thrown)
		}
	}()
	loads()
	return true
}

// descend must be matched by l.depth--.
func (l *loader) descend() {
	if l.depth++; l.depth > replay.MaxDepth {
		panic(stop{replay.ErrTooDeep})
	}
}

func (l *loader) spend(steps int) {
	if l.steps -= steps; l.steps < 0 {
		panic(stop{errors.New("its references go round, or take more work than the limit allows")})
	}
}

// hold accounts for one more item in a list.
func (l *loader) hold() {
	if l.held++; l.held > maxHeld {
		l.fail("it passes the limit of %d pieces", maxHeld)
	}
}

// open reads a package's header, and then those of all that it imports. It
// returns nil for a package that the game lacks.
func (l *loader) open(name string) *linker {
	key := strings.ToLower(name)
	if k, met := l.linkers[key]; met {
		return k
	}
	return l.openAmong(key, l.Table.Packages(key))
}

func (l *loader) openAmong(key string, files []*reel.File) *linker {
	if len(files) == 0 {
		return nil
	}
	p, err := l.Open(files)
	if err != nil {
		panic(stop{err})
	}
	k := &linker{
		Package: p, key: key, dialect: dialectOf(&p.Summary),
		objects: make([]*object, len(p.Exports)), imports: make([]target, len(p.Imports)), layouts: make([]*layout, len(p.Imports)),
	}
	l.linkers[key] = k
	for i := range p.Imports {
		l.open(p.Top(upk.Ref(-i - 1)).Key)
	}
	return k
}

// resolve creates the object that a reference means, if there is one.
func (l *loader) resolve(k *linker, ref upk.Ref) *object {
	switch i := int(ref); {
	case i > 0 && i <= len(k.objects):
		if o := k.objects[i-1]; o != nil {
			return o
		}
		return l.create(k, int32(i-1))
	case i < 0 && i >= -len(k.imports):
		t := &k.imports[-i-1]
		if !t.known {
			*t = l.findImport(k, ref)
		}
		if t.linker != nil {
			return l.create(t.linker, t.export)
		}
	}
	return nil
}

func (l *loader) findImport(k *linker, ref upk.Ref) target {
	row, chain := &k.Imports[-ref-1], k.Chain(make([]upk.Name, 0, 4), ref)
	home := l.linkers[chain[len(chain)-1].Key]
	if len(chain) == 1 || home == nil {
		return target{known: true}
	}
	return l.find(home, chain[:len(chain)-1], k.Names[row.ClassPackage].Key, k.Names[row.Class].Key)
}

// find looks for an export by its path, given from the inside out. It settles,
// in this order, for the right class anywhere, for another class at the path,
// and for another class anywhere.
func (l *loader) find(k *linker, path []upk.Name, classPackage, class string) target {
	best, bestFit := target{known: true}, 0
	namesakes, chain := k.Named(make([]int32, 0, 8), path[0].Key), make([]upk.Name, 0, 4)
	for _, export := range namesakes {
		fit, itsClass := 1, k.ClassOf(int(export)).Key
		switch {
		case itsClass == class && k.ClassPackageOf(int(export), k.key) == classPackage:
			fit = 3
		case itsClass == "function" || strings.HasSuffix(itsClass, "property"):
			fit = -1
		}
		chain = k.Chain(chain[:0], upk.Ref(export+1))
		l.spend(len(chain))
		if slices.EqualFunc(chain, path, func(a, b upk.Name) bool { return a.Key == b.Key }) {
			fit++
		}
		if fit > bestFit {
			best, bestFit = target{k, export, true}, fit
		}
	}
	return best
}

// create makes an export's object and queues it. It reads nothing but its class.
func (l *loader) create(k *linker, export int32) *object {
	row := &k.Exports[export]
	if k.objects[export] != nil || row.Flags&upk.FlagClient == 0 {
		return k.objects[export]
	}
	l.descend()
	class := l.resolve(k, row.Class)
	l.preload(class)
	outer := l.resolve(k, row.Outer)
	if k.objects[export] == nil {
		if len(l.spare) == 0 {
			l.spare = make([]object, 256)
		}
		l.spare[0] = object{linker: k, export: export, unread: true, class: class, outer: outer, layout: l.layoutOf(k, export, class)}
		k.objects[export], l.spare = &l.spare[0], l.spare[1:]
		l.queue = append(l.queue, k.objects[export])
	}
	o := k.objects[export]
	if o.is(kindStruct) {
		o.super = l.resolve(k, row.Super)
	}
	l.depth--
	return o
}

// preload reads an object, unless it has been read.
func (l *loader) preload(o *object) {
	if o == nil || !o.unread {
		return
	}
	l.descend()
	if o.is(kindStruct) {
		// This may read o too. The engine does not look again, so o is then stored twice.
		l.preload(o.super)
	}
	o.unread = false
	if o.linker.Exports[o.export].Size > 0 {
		outer := l.begin(o)
		l.readObject(o)
		l.complete()
		l.resume(outer)
	}
	l.depth--
}

// complete checks that the export was read exactly, which is the only sign that
// the stream is still aligned.
func (l *loader) complete() {
	l.flush()
	position, pieces := l.position(), l.pieces[l.firstPiece:]
	switch {
	case position == l.end:
		l.acceptShort()
		l.Complete(l.linker.Package, int(l.object.export), pieces, false)
	case l.short == nil && l.linker.MayEndShort(int(l.object.export)):
		l.short = &shortExport{l.frame, slices.Clone(pieces), position, l.Address()}
	default:
		panic(stop{l.endsAt(position)})
	}
}

func (l *loader) acceptShort() {
	if s := l.short; s != nil {
		l.short = nil
		l.Complete(s.linker.Package, int(s.object.export), s.pieces, false)
		l.NoteShort(s.linker.Package, int(s.object.export), s.position)
	}
}

// load is a top-level load of a dotted name. It returns nil if nothing has that name.
func (l *loader) load(name, classPackage, class string) *object {
	l.SwitchIfSpent()
	parts := strings.Split(strings.ToLower(name), ".")
	k := l.open(parts[0])
	if k == nil || len(parts) == 1 {
		return nil
	}
	var path []upk.Name
	for _, part := range slices.Backward(parts[1:]) {
		path = append(path, upk.Name{Key: part})
	}
	return l.loadTarget(l.find(k, path, classPackage, class))
}

// loadTarget creates an object, then reads the queue in order, newcomers included.
func (l *loader) loadTarget(t target) *object {
	if t.linker == nil {
		return nil
	}
	o := l.create(t.linker, t.export)
	for i := 0; i < len(l.queue); i++ {
		l.preload(l.queue[i])
	}
	l.queue = l.queue[:0]
	return o
}
