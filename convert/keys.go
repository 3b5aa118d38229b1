package convert

import (
	"hash/maphash"
	"io"
	"math/rand/v2"
	"sync"
	"weak"

	"github.com/uefs/uefs/internal/asset"
)

// Caches go by File.Key, which a caller may leave zero. This file gives such files
// random keys, which meet no others.

// keyless gives a key to the files that are passed in without one.
type keyless struct {
	mutex sync.Mutex
	// last keeps its key, so that a run of calls on one file parses it once.
	last    identity
	lastKey uint64
}

type identity struct {
	path          string
	main, exports weak.Pointer[io.SectionReader]
}

func (k *keyless) keyed(f File) File {
	if f.Key != 0 {
		return f
	}
	id := identity{f.Path, weak.Make(f.Main), weak.Make(f.Exports)}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if id != k.last || k.lastKey == 0 {
		k.last = id
		k.lastKey = rand.Uint64()
	}
	f.Key = k.lastKey
	return f
}

// A keyedResolver gives each package that has no key one that follows from its id.
type keyedResolver struct {
	Resolver
	seed maphash.Seed
}

func newKeyedResolver(r Resolver) Resolver {
	if r == nil {
		return emptyGame{}
	}
	return keyedResolver{r, maphash.MakeSeed()}
}

func (r keyedResolver) PackageByID(id uint64) (File, bool) {
	f, found := r.Resolver.PackageByID(id)
	if f.Key == 0 {
		f.Key = maphash.Comparable(r.seed, id)
	}
	return f, found
}

func (r keyedResolver) PackageByName(name string) (File, bool) {
	f, found := r.Resolver.PackageByName(name)
	if f.Key == 0 {
		f.Key = maphash.Comparable(r.seed, asset.PackageID(name))
	}
	return f, found
}

func (r keyedResolver) SideFile(of File, ending string) (File, bool) {
	finder, canFind := r.Resolver.(asset.SideFiles)
	if !canFind {
		return File{}, false
	}
	return finder.SideFile(of, ending)
}

// emptyGame stands in for a nil Resolver.
type emptyGame struct{}

func (emptyGame) PackageByID(uint64) (File, bool)   { return File{}, false }
func (emptyGame) PackageByName(string) (File, bool) { return File{}, false }
func (emptyGame) GlobalChunk(uint8) (File, bool)    { return File{}, false }
func (emptyGame) ContainerHeaders() []File          { return nil }
func (emptyGame) Translations(string) []File        { return nil }
