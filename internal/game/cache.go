package game

import (
	"fmt"
	"os"
	"sync"

	"golang.org/x/crypto/blake2b"

	"github.com/uefs/uefs/internal/game/indexcache"
	"github.com/uefs/uefs/internal/version"
)

// cache is this game's place in the index cache.
type cache struct {
	entry   indexcache.Entry
	enabled bool
	mu      sync.Mutex
	saved   progress
}

// progress measures what has been learnt, to tell when a save is due.
type progress struct {
	verdicts int64
	sizes    int
}

func (g *Game) loadCache() {
	generates := g.options.JSONFor != JSONForNone || g.options.CSV || g.options.Legacy || g.options.Exports
	if g.options.NoCache || !generates {
		return
	}
	key, err := g.cacheKey()
	if err != nil {
		return
	}
	if g.cache.entry, g.cache.enabled = indexcache.For(key); !g.cache.enabled {
		return
	}
	if facts, found := g.cache.entry.Load(g.verdicts.files); found {
		g.verdicts.restore(facts.Verdicts)
		g.Tree.RestoreSizes(facts.Sizes)
		g.cache.saved.sizes = len(facts.Sizes)
	}
}

// cacheKey covers all that can change a generated file.
func (g *Game) cacheKey() (key indexcache.Key, err error) {
	hash, _ := blake2b.New256(nil) // fails only for an overlong MAC key
	fmt.Fprintf(hash, "%s\n%+v\n", version.String(), g.options.Shape)
	// Builds between releases share a version, so the program's own file counts too.
	program, err := os.Executable()
	if err != nil {
		return key, err
	}
	for _, path := range []string{program, g.Mappings, g.options.Trace, g.options.OodleLib} {
		if path != "" {
			file, err := g.files.Open(path)
			if err != nil {
				return key, err
			}
			fmt.Fprintf(hash, "%q %q\n", path, file.Stamp())
			_ = file.Close()
		}
	}
	// Keys decide what is readable. Only this one-way hash of them is stored.
	fmt.Fprintf(hash, "%q %q %q\n", g.options.Keys, g.options.KeyTexts, g.Global)
	for _, c := range append([]*Container{g.borrowed}, g.layers...) {
		if c != nil {
			fmt.Fprintf(hash, "%q %q %d %d %q\n", c.Name, c.Path, c.rank, c.Source.Len(), c.Source.Stamp())
		}
	}
	return indexcache.Key(hash.Sum(nil)), nil
}

// SaveCache stores what has been learnt since the last save, if anything. The
// cache only saves time, so a failure is passed over.
func (g *Game) SaveCache() {
	c := &g.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.enabled {
		return
	}
	count, sound := g.Tree.SizesKnown()
	now := progress{g.verdicts.learnt.Load(), count}
	switch {
	case !sound:
		c.entry.Discard()
		c.enabled = false
	case now != c.saved && len(g.Changed()) == 0:
		_ = c.entry.Save(indexcache.Facts{Verdicts: g.verdicts.lasting(), Sizes: g.Tree.Sizes()})
		c.saved = now
	}
}
