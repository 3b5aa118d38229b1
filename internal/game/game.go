// Package game wires the parts of an open game together: its install, the catalog
// of its packages, the views that the options ask for, and the tree that they make.
package game

import (
	"context"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/generate"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
	"github.com/uefs/uefs/internal/warning"
)

// Options say how to open a game.
type Options struct {
	// Options are those of the sources. Warn receives each distinct warning once,
	// from any goroutine, and may be nil. It must not use the game.
	install.Options
	// Views are the values of the flags that shape the tree.
	Views   views.Options
	NoCache bool
	// Batch is for a command that ends soon, and that reports the tree's gaps itself.
	// They then cause no warning, and other warnings about files wait for Close.
	Batch bool
}

// Sources are a game whose containers are open, but which has no tree yet.
type Sources struct {
	*install.Install
	// Views are normalised. They may be changed until Build.
	Views views.Options

	options  Options
	warnings *warning.Log
}

// A Game is open sources and the tree that they make.
type Game struct {
	*Sources
	Catalog *catalog.Catalog
	Tree    *tree.Tree
	// Daemon, if set before the tree is used, adds to status.json.
	Daemon func() DaemonStatus

	cache *facts.Cache
}

// Open opens sources as one game; a later source wins over an earlier one.
func Open(ctx context.Context, sources []string, o Options) (*Game, error) {
	opened, err := OpenSources(ctx, sources, o)
	if err != nil {
		return nil, err
	}
	g, err := opened.Build(nil)
	if err != nil {
		opened.Close()
	}
	return g, err
}

// OpenSources is the first half of Open, for a caller that chooses the views by what
// the sources hold.
func OpenSources(ctx context.Context, sources []string, o Options) (*Sources, error) {
	chosen, err := o.Views.Normalised()
	if err == nil {
		err = chosen.ForCatalog().Check()
	}
	if err != nil {
		return nil, install.OptionError{Err: err}
	}
	if err := chosen.CheckFiles(); err != nil {
		return nil, err
	}
	s := &Sources{Views: chosen, options: o, warnings: warning.NewLog(o.Warn, o.Batch)}
	forInstall := o.Options
	forInstall.Warn = s.warnings.Warn
	forInstall.Loose = views.LooseEndings(views.Enabled(chosen))
	forInstall.LooseAlone = views.LooseEndings(views.All())
	s.Install, err = install.Open(ctx, sources, forInstall)
	if err != nil {
		return nil, err
	}
	chosen.FindFiles(s.FindOnDisk)
	return s, nil
}

// Build is the second half of Open. extend, if not nil, is as in catalog.Options;
// what is learnt then holds only with it, and is not saved.
func (s *Sources) Build(extend func(*catalog.Catalog) asset.Resolver) (*Game, error) {
	g := &Game{Sources: s, cache: facts.InMemory()}
	if !s.options.NoCache && extend == nil {
		g.cache = facts.ForUser()
	}
	forCatalog := s.Views.ForCatalog()
	forCatalog.Extend = extend
	forCatalog.Warn = s.warnings.WarnOfFile
	var err error
	g.Catalog, err = catalog.New(s.Install, g.cache, forCatalog)
	if err != nil {
		return nil, install.OptionError{Err: err}
	}
	s.warnings.Flush()
	leftOut := s.warnings.WarnOfFile
	if s.options.Batch {
		leftOut = func(error) {}
	}
	shared := &views.Game{Catalog: g.Catalog, Options: s.Views, Views: views.Enabled(s.Views), Warn: s.warnings.WarnOfFile}
	g.Tree = tree.New(s.Index, generate.New(shared, leftOut), g.status)
	return g, nil
}

// Warnings returns the warnings so far.
func (s *Sources) Warnings() []string { return s.warnings.Texts() }

// SaveCache stores what has been learnt since the last save, if anything.
func (g *Game) SaveCache() {
	g.cache.Save(func() bool { return len(g.Changed()) == 0 })
}

// Close saves the index cache and closes the sources.
func (g *Game) Close() {
	g.Tree.Close()
	g.SaveCache()
	g.warnings.Flush()
	g.Install.Close()
}
