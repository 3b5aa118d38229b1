// Package convert shows Unreal assets as other files: JSON, CSV, the exports of a
// package, and legacy packages for editors.
package convert

import (
	"fmt"
	"time"

	"github.com/uefs/uefs/convert/internal/render"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/recent"
)

// A File is a package, or a .locres, as the game stores it. Files with one Key are
// taken to be the same, unless that is zero.
type File = asset.File

// A Resolver reaches the rest of the game.
type Resolver = asset.Resolver

// A Style is a shape of JSON.
type Style uint8

// The styles, which docs/json.md describes.
const (
	Rows Style = iota
	FModel
	// plain is Rows with each text as its string and each enum as its label.
	plain
)

// Options say how to convert. The zero value suits most games.
type Options struct {
	Style Style
	// Mappings is a .usmap, a .jmap or a .jmap.gz, which unversioned properties need.
	Mappings *File
	// Lang is the language in which to show text, such as "de".
	Lang string
	// Engine, such as "4.27", settles the release where a header allows several.
	Engine string
	// LegacyVersion is the release to write legacy packages for, if not the game's.
	LegacyVersion string
	// Warn receives what is worth a line but fails no conversion.
	Warn func(error)
}

// A Document is a generated file.
type Document struct {
	Data []byte
	// ModTime is the newest time among all the files that it was made from.
	ModTime time.Time
	// Problem is set if Data only says why the asset cannot be decoded.
	Problem error
}

// A Converter converts the assets of one game. It is safe for concurrent use, and
// its results do not depend on what it has converted before.
type Converter struct {
	library *asset.Library
	style   render.Style
	warn    func(error)

	mappings     *mappings
	translations *translations
	legacy       *legacyWriter
	stringTables *property.TextCache
	textureLists *recent.Cache[[]int]
	keyless      keyless
}

// A librarySharer is a Resolver that decodes packages too. It is given the Converter's
// library and mappings, so that neither is read and held twice.
type librarySharer interface {
	ShareLibrary(library *asset.Library, mappings func() (*schema.Mappings, error))
}

// New checks the options. It reads nothing, and does not call r, which may be nil
// if there are no other files.
func New(r Resolver, options Options) (*Converter, error) {
	sharer, shares := r.(librarySharer)
	r = newKeyedResolver(r)
	c := &Converter{warn: options.Warn, stringTables: property.NewTextCache(), textureLists: recent.New[[]int](textureListsSize)}
	if c.warn == nil {
		c.warn = func(error) {}
	}
	engine, err := asset.ParseRelease(options.Engine)
	if err != nil {
		return nil, fmt.Errorf("--engine: %w", err)
	}
	c.legacy, err = newLegacyWriter(options.LegacyVersion)
	if err != nil {
		return nil, err
	}
	switch options.Style {
	case Rows:
		c.style = render.Rows{}
	case plain:
		c.style = render.Rows{Plain: true}
	case FModel:
		c.style = render.FModel{}
	default:
		return nil, fmt.Errorf("unknown JSON style %d", options.Style)
	}
	c.mappings = &mappings{file: options.Mappings, warn: c.warn}
	c.translations = &translations{resolver: r, lang: options.Lang, warn: c.warn}
	settings := asset.Options{Engine: engine, Warn: c.warn}
	if options.Mappings != nil {
		settings.Types = c.mappings
	}
	c.library = asset.NewLibrary(r, settings)
	if shares {
		sharer.ShareLibrary(c.library, c.mappings.load)
	}
	return c, nil
}
