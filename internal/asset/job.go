package asset

import (
	"fmt"
	"time"
)

// MaxJobSize bounds the parsed headers that one conversion may draw on, in bytes.
const MaxJobSize = 512 << 20

// A Job is one conversion's view of a Library. It resolves references, and
// notes the newest time among the inputs that it used, cached or not. It is not
// safe for concurrent use.
type Job struct {
	library  *Library
	isolated bool
	modTime  time.Time
	opened   map[uint64]opened // by File.Key
	links    map[*Package]*links
	weight   int
	err      error
	// searched is set once another package, or a container's header, was looked for.
	searched bool

	hasScripts  bool
	scriptTable *scriptTable
	scriptsErr  error
}

type opened struct {
	p   *Package
	err error
}

// NewJob starts a conversion.
func (l *Library) NewJob() *Job { return &Job{library: l} }

// NewIsolatedJob starts one that reads no package but those given to Open, as
// though all others were absent.
func (l *Library) NewIsolatedJob() *Job { return &Job{library: l, isolated: true} }

// Touch notes the time of an input.
func (j *Job) Touch(t time.Time) { j.modTime = later(j.modTime, t) }

// ModTime returns the time of the newest input so far.
func (j *Job) ModTime() time.Time { return j.modTime }

// SearchedGame reports whether the job's results may depend on more of the game
// than the packages given to Open, their side files and the global container.
func (j *Job) SearchedGame() bool { return j.searched }

// Err returns the first ReadError that left a reference unresolved.
func (j *Job) Err() error { return j.err }

// blame is called for an unresolved reference, with why its source is unusable.
func (j *Job) blame(err error) {
	if j.err == nil && IsReadError(err) {
		j.err = err
	}
}

// Open parses a package.
func (j *Job) Open(f File) (*Package, error) { return j.open(f, false) }

func (j *Job) open(f File, isReferredTo bool) (*Package, error) {
	if o, met := j.opened[f.Key]; met {
		return o.p, o.err
	}
	j.Touch(f.ModTime)
	var o opened
	if j.weight > MaxJobSize {
		o.err = unsupported("the headers that one package draws on are past the limit of %d bytes", MaxJobSize)
	} else if o.p, o.err = j.library.open(f, isReferredTo); o.err == nil {
		j.weight += o.p.weight
		j.Touch(o.p.modTime)
	} else {
		j.weight += int(min(f.Main.Size(), MaxHeaderSize)) // a failure is not free
	}
	if j.opened == nil {
		j.opened = map[uint64]opened{}
	}
	j.opened[f.Key] = o
	return o.p, o.err
}

// OpenByName parses a package such as "/Game/X", or fails with ErrAbsent.
func (j *Job) OpenByName(name string) (*Package, error) {
	if f, found := j.find(packageRef{name: name}); found && !j.isolated {
		return j.open(f, true)
	}
	return nil, ErrAbsent
}

// A packageRef is a package's name, or failing that its id.
type packageRef struct {
	name string
	id   uint64
}

// find turns to the redirects only for a package that is absent, which saves
// most conversions from reading every container header.
func (j *Job) find(ref packageRef) (f File, found bool) {
	j.searched = true
	r := j.library.resolver
	if ref.name == "" {
		f, found = r.PackageByID(ref.id)
	} else if f, found = r.PackageByName(ref.name); !found {
		ref.id = PackageID(ref.name)
	}
	if found {
		return f, true
	}
	for _, s := range j.library.stores() {
		if target, redirected := s.redirects[ref.id]; redirected {
			j.Touch(s.file.ModTime)
			return r.PackageByID(target)
		}
	}
	return File{}, false
}

// imported returns a package that another refers to. One that is there but
// cannot be read costs only the references to it.
func (j *Job) imported(ref packageRef) (*Package, error) {
	if j.isolated {
		return nil, ErrAbsent
	}
	f, found := j.find(ref)
	if !found {
		return nil, ErrAbsent
	}
	p, err := j.open(f, true)
	if err != nil {
		j.library.warn(f, "cannot be read, so references to it may go unresolved", err)
		err = fmt.Errorf("%s: %w", f.Path, err)
	}
	return p, err
}

// scripts asks the library once, so that one job sees one table.
func (j *Job) scripts() *scriptTable {
	if !j.hasScripts {
		j.hasScripts = true
		j.scriptTable, j.scriptsErr = j.library.scriptTable.get()
	}
	if j.scriptTable != nil {
		j.Touch(j.scriptTable.modTime)
	}
	return j.scriptTable
}

// Object returns the target of a package index.
func (j *Job) Object(p *Package, index int32) Object {
	if !p.InRange(index) {
		return Object{Unresolved: true, Hash: uint64(uint32(index))}
	}
	if o := j.linksOf(p).object(index); o != nil {
		return *o
	}
	return Object{}
}

// Locate returns the export that a package index refers to, in whichever
// package. Native objects have none.
func (j *Job) Locate(p *Package, index int32) (home *Package, export int, found bool) {
	switch {
	case index == 0 || !p.InRange(index):
		return nil, 0, false
	case index > 0:
		return p, int(index - 1), true
	}
	home, export = j.linksOf(p).locate(int(-1 - index))
	return home, export, home != nil
}

// ImportedPackages returns the names, where known, of the content packages that
// a zen package imports.
func (j *Job) ImportedPackages(p *Package) (names []string) {
	l := j.linksOf(p)
	for i, imported := range l.importedPackages() {
		if p.Layout == Zen4 && imported.name == "" {
			continue // the list also has the translations of those that it imports
		}
		if o := l.importedPackage(i); o != nil {
			names = append(names, o.Name)
		}
	}
	return names
}

// TouchImports notes the times of a zen package and of those that it imports,
// without reading them.
func (j *Job) TouchImports(p *Package) {
	j.Touch(p.modTime)
	for _, imported := range j.linksOf(p).importedPackages() {
		if f, found := j.find(imported.packageRef); found {
			j.Touch(f.ModTime)
		}
	}
}
