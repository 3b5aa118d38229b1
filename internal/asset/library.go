package asset

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/uefs/uefs/internal/recent"
)

const (
	// cacheSize bounds the parsed headers that a Library keeps, in bytes.
	cacheSize = 32 << 20
	// Headers up to lightWeight that no other package refers to get only passingSize.
	// A pass over a game would fill the large cache with them, and each garbage
	// collection would then cost more than parsing one again.
	lightWeight = 64 << 10
	passingSize = 512 << 10
	// maxStoresSize bounds all container headers together.
	maxStoresSize = 256 << 20
)

// Types is what mappings know of a game's native types.
type Types interface {
	// Ancestry returns a class and its superclasses, or nil for an unknown one.
	Ancestry(class string) []string
	// TypeNames returns the name of every struct and class.
	TypeNames() []string
}

// Options are the settings of a Library. All may be zero.
type Options struct {
	// Engine chooses among the releases that a header allows.
	Engine Release
	Types  Types
	// Warn is told, once each, of the inputs that had to be done without.
	Warn func(error)
}

// A Library is what the conversions of one game share: its native objects, its
// container headers and the packages lately parsed. It reads each on first
// need, and is safe for concurrent use.
type Library struct {
	resolver    Resolver
	options     Options
	packages    *recent.Cache[*Package]
	passing     *recent.Cache[*Package]
	warned      *recent.Cache[struct{}]
	scriptTable retried[*scriptTable]
	allStores   retried[[]*store]
	// largestStore has only the version of the largest container header, which is
	// the game's own and not a mod's.
	largestStore retried[*store]
	// engineIgnored is set once the user has been told that Options.Engine does not fit.
	engineIgnored atomic.Bool
	// mappedTypes holds, by module, the objects that the mappings would be in it.
	mappedTypes *recent.Cache[map[ObjectID]*Object]
	// classKinds holds the classGuess of each ObjectID that was sniffed.
	classKinds sync.Map
}

// NewLibrary reads nothing yet.
func NewLibrary(r Resolver, o Options) *Library {
	const warningsKept = 1 << 16
	l := &Library{
		resolver: r, options: o, packages: recent.NewElastic[*Package](cacheSize, cacheSize+maxWeight), warned: recent.New[struct{}](warningsKept),
		passing: recent.New[*Package](passingSize), mappedTypes: recent.New[map[ObjectID]*Object](cacheSize),
	}
	l.scriptTable.load = l.loadScripts
	l.allStores.load = l.loadStores
	l.largestStore.load = l.peekMainStore
	return l
}

func (l *Library) scripts() *scriptTable {
	t, _ := l.scriptTable.get()
	return t
}

func (l *Library) stores() []*store {
	stores, _ := l.allStores.get()
	return stores
}

func (l *Library) mainStore() *store {
	s, _ := l.largestStore.get()
	return s
}

// isDoingWithout reports whether a table that bears on headers failed its last read.
// What is found meanwhile must not be kept.
func (l *Library) isDoingWithout() bool {
	return l.scriptTable.failing.Load() || l.largestStore.failing.Load()
}

func (l *Library) warn(f File, consequence string, err error) {
	if _, met := l.warned.Get(f.Key); !met && l.options.Warn != nil {
		l.warned.Put(f.Key, struct{}{}, 1)
		l.options.Warn(fmt.Errorf("%s: %s: %w", f.Path, consequence, err))
	}
}

func (l *Library) open(f File, isReferredTo bool) (*Package, error) {
	if p, found := l.packages.Get(f.Key); found {
		return p, nil
	}
	if p, found := l.passing.Get(f.Key); found {
		if isReferredTo {
			l.packages.Put(f.Key, p, p.weight)
		}
		return p, nil
	}
	p, err := l.OpenOnce(f)
	switch {
	case err != nil || l.isDoingWithout():
	case isReferredTo || p.weight > lightWeight:
		l.packages.Put(f.Key, p, p.weight)
	default:
		l.passing.Put(f.Key, p, p.weight)
	}
	return p, err
}

// OpenOnce parses a package that is not worth keeping.
func (l *Library) OpenOnce(f File) (*Package, error) {
	p, err := Parse(f, l.options.Engine)
	if err == nil {
		l.narrowRelease(p)
		l.checkEngine(p)
	}
	return p, err
}

// checkEngine speaks once, as a game's packages are nearly all of one release.
func (l *Library) checkEngine(p *Package) {
	engine := l.options.Engine
	if engine == 0 || l.options.Warn == nil || slices.Contains(p.Releases, engine) || l.engineIgnored.Swap(true) {
		return
	}
	l.options.Warn(fmt.Errorf("--engine %v is ignored for packages whose headers show that they are from %s; `uefs info` shows the release",
		engine, describeReleases(p.Releases)))
}

func describeReleases(releases []Release) string {
	oldest, newest := slices.Min(releases), slices.Max(releases)
	if oldest == newest {
		return oldest.String()
	}
	return fmt.Sprintf("%v to %v", oldest, newest)
}

// newIn58 is a struct that only 5.8 has.
var newIn58 = ScriptID("/Script/CoreUObject", "UserDefinedPropertyID")

// narrowRelease breaks the ties that a zen header leaves.
func (l *Library) narrowRelease(p *Package) {
	if len(p.Releases) == 1 {
		return
	}
	switch p.Layout {
	case Zen50, Zen53:
		if s := l.mainStore(); s != nil {
			p.prefer(storeReleases(s.version))
			p.modTime = later(p.modTime, s.file.ModTime)
		}
	case Zen56:
		t := l.scripts()
		if t == nil {
			return
		}
		p.modTime = later(p.modTime, t.modTime)
		if t.entry(newIn58) >= 0 {
			p.prefer(releaseRange(508, 508))
		} else {
			p.prefer(releaseRange(506, 507))
		}
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (l *Library) loadScripts() (*scriptTable, error) {
	objects, found := l.resolver.GlobalChunk(chunkScriptObjects5)
	var names File
	if !found {
		if objects, found = l.resolver.GlobalChunk(chunkScriptObjects4); found {
			names, found = l.resolver.GlobalChunk(chunkScriptNames4)
		}
	}
	if !found {
		return nil, nil
	}
	t, err := readScripts(objects, names)
	if err != nil {
		l.warn(objects, "its script objects cannot be read, so native classes may go unnamed", err)
		return nil, readErrorOf(err)
	}
	t.modTime = later(objects.ModTime, names.ModTime)
	return t, nil
}

func readScripts(objects, names File) (*scriptTable, error) {
	objectData, err := readWhole(objects)
	var nameData []byte
	if err == nil && names.Main != nil {
		nameData, err = readWhole(names)
	}
	if err != nil {
		return nil, err
	}
	return parseScripts(objectData, nameData)
}

func (l *Library) loadStores() (stores []*store, unread error) {
	var total int64
	for _, f := range l.resolver.ContainerHeaders() {
		s, err := readStore(f, maxStoresSize-total)
		if err != nil {
			l.warn(f, "its container header cannot be read, so references from its packages may go unresolved", err)
			unread = cmp.Or(unread, readErrorOf(err))
		} else if s.packages != nil || s.redirects != nil {
			total += f.Main.Size()
			stores = append(stores, s)
		}
	}
	return stores, unread
}

func readStore(f File, allowance int64) (*store, error) {
	if f.Main.Size() > allowance {
		return nil, unsupported("container headers are past the limit of %d bytes in all", maxStoresSize)
	}
	data, err := readWhole(f)
	if err != nil {
		return nil, err
	}
	s, err := parseStore(data)
	if err == nil {
		s.file = f
	}
	return s, err
}

func (l *Library) peekMainStore() (*store, error) {
	headers := l.resolver.ContainerHeaders()
	if len(headers) == 0 {
		return nil, nil
	}
	f := slices.MaxFunc(headers, func(a, b File) int { return cmp.Compare(a.Main.Size(), b.Main.Size()) })
	start := make([]byte, 8)
	if err := ReadFull(f.Main, start[:min(8, f.Main.Size())], 0); err != nil {
		return nil, err
	}
	c := NewCursor(start, nil)
	return &store{file: f, version: readStoreVersion(&c)}, nil
}
