// Package catalog knows the packages of an install: how each reaches the others,
// what class it has, and how to decode it.
//
// A package's own files are its header, its .uexp and its bulk data, each of which
// may come from another container. Its class is that of its main export.
package catalog

import (
	"io"
	"slices"
	"sync"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// Options say how packages are decoded.
type Options struct {
	Style convert.Style
	// Lang, Engine and LegacyVersion are as in convert.Options.
	Lang, Engine, LegacyVersion string
	// ReadsFurther says that the look at a header is usually followed by more, so that
	// its block is worth caching.
	ReadsFurther bool
	// Extend, if set, gives the resolver to use in place of the catalog's own. That
	// must embed the catalog.
	Extend func(own *Catalog) asset.Resolver
	// Warn must be set.
	Warn func(error)
}

// Check returns the error that New would, before any source is opened.
func (o Options) Check() error {
	_, err := convert.New(nil, o.forConverter())
	return err
}

func (o Options) forConverter() convert.Options {
	return convert.Options{Style: o.Style, Lang: o.Lang, Engine: o.Engine, LegacyVersion: o.LegacyVersion, Warn: o.Warn}
}

// A Catalog is safe for concurrent use. It reads nothing until it is asked.
type Catalog struct {
	Install   *install.Install
	Converter *convert.Converter
	// Library is the Converter's, for those that decode more than that does.
	Library *asset.Library

	options  Options
	mappings func() (*schema.Mappings, error)
	headers  func() []asset.File
	// translations gives the .locres files of each folded culture.
	translations func() map[string][]tree.Stored
	layers       []layerFacts
}

// New keeps what it learns in a cache.
func New(in *install.Install, cache *facts.Cache, o Options) (*Catalog, error) {
	c := &Catalog{Install: in, options: o}
	c.headers = sync.OnceValue(c.findHeaders)
	c.translations = sync.OnceValue(c.findTranslations)
	c.prepareFacts(cache)
	var resolver asset.Resolver = c
	if o.Extend != nil {
		resolver = o.Extend(c)
	}
	forConverter := o.forConverter()
	if file := in.Mappings; file != nil {
		main := io.NewSectionReader(file, 0, file.Size())
		forConverter.Mappings = &convert.File{Key: keyMappings, Path: file.Name(), Main: main, ModTime: file.ModTime()}
	}
	var err error
	c.Converter, err = convert.New(resolver, forConverter)
	if err != nil {
		return nil, err
	}
	c.checkLanguage(o.Lang)
	return c, nil
}

// ShareLibrary is for convert.New alone to call.
func (c *Catalog) ShareLibrary(library *asset.Library, mappings func() (*schema.Mappings, error)) {
	c.Library, c.mappings = library, mappings
}

// Mappings returns the user's mappings, or nil if there are none that can be used.
func (c *Catalog) Mappings() *schema.Mappings {
	parsed, _ := c.mappings() // the Converter warns of the cause
	return parsed
}

// MappingsErr returns the failure to read the mappings' bytes, while it lasts.
func (c *Catalog) MappingsErr() error {
	if _, err := c.mappings(); asset.IsReadError(err) {
		return err
	}
	return nil
}

// Release infers the engine's release from a package of the earliest container
// that has a readable one, since mods may be cooked with another.
func (c *Catalog) Release() (release convert.EngineRelease, found bool) {
	const triesPerLayer = 8
	for _, s := range c.samplePackages(triesPerLayer) {
		if release, err := c.Converter.Release(c.File(s)); err == nil {
			return release, true
		}
	}
	return release, false
}

// samplePackages returns the first few packages of each layer, the earliest layer's first.
func (c *Catalog) samplePackages(perLayer int) []tree.Stored {
	index := c.Install.Index
	samples := make([][]tree.Stored, len(c.Install.Layers))
	for position := range index.Len() {
		if s := index.At(position); layout.IsPackage(s) && len(samples[s.Layer()]) < perLayer {
			samples[s.Layer()] = append(samples[s.Layer()], s)
		}
	}
	return slices.Concat(samples...)
}
