// Package uefs reads Unreal Engine game data as an [io/fs.FS]: IoStore
// containers, paks, loose packages and .lin recordings, merged into one tree
// with a JSON file beside each table and, if asked, a picture, sound or model
// beside each such asset. It is the tree that the uefs command mounts, and needs
// no FUSE.
package uefs

import (
	"context"
	"maps"
	"strconv"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/views"
)

// JSONFor says which assets get a .json sibling.
type JSONFor string

// The values of JSONFor. The empty one means JSONForTables.
const (
	JSONForTables JSONFor = "tables"
	JSONForAll    JSONFor = "all"
	JSONForNone   JSONFor = "none"
)

// JSONStyle is the shape of the JSON.
type JSONStyle string

// The values of JSONStyle. The empty one means StyleRows.
const (
	StyleRows   JSONStyle = "rows"
	StyleFModel JSONStyle = "fmodel"
	StylePlain  JSONStyle = "plain"
)

// Options mirror the command's flags. The zero value opens an unencrypted game.
type Options struct {
	// Keys are AES keys in hex or base64, each perhaps after "GUID:".
	Keys []string
	// KeyFiles are the paths of files that hold keys.
	KeyFiles []string
	// Mappings is the path of a .usmap or a .jmap, for unversioned properties.
	Mappings string

	JSONFor   JSONFor
	JSONStyle JSONStyle
	// CSV gives each DataTable a .csv sibling.
	CSV bool
	// Lang shows text in one of the game's languages, such as "de".
	Lang string
	// Exports gives each package a folder of its exports.
	Exports bool
	// Legacy shows IoStore packages as .uasset and .uexp pairs.
	Legacy bool
	// LegacyVersion writes those pairs for another release, such as "5.7".
	LegacyVersion string
	// Engine overrides the detected release, such as "4.27".
	Engine string

	// PNG gives each texture a .png or .exr sibling, and DDS a .dds.
	PNG, DDS bool
	// Audio gives each sound a sibling that players open, and Fonts each font one.
	Audio, Fonts bool
	// WwiseCodebooks is the path of the table that Wwise Vorbis refers to.
	WwiseCodebooks string
	// GLTF gives each mesh a .glb sibling. Nanite does too, with full detail.
	GLTF, Nanite bool
	// Media is short for PNG, Audio, Fonts and GLTF.
	Media bool
	// Blueprints gives each Blueprint a .bp.txt sibling.
	Blueprints bool

	// Flags are further flags that shape the tree, by their names on the command
	// line, such as {"csv": "true"}. They win over the fields above.
	Flags map[string]string

	// Trace is the path of a recorded I/O trace for a .lin.
	Trace string
	// OodleLib is the path of an Oodle library to use instead of the built-in decoder.
	OodleLib string
	// NoCache neither reads nor writes the index cache in the user's cache folder.
	NoCache bool
	// Warn, if set, receives each distinct warning once. It is called on the way out
	// of this package's functions, one call at a time, and may itself use the FS.
	Warn func(error)
}

func (o *Options) views() views.Options {
	chosen := views.Options{
		"json-for": string(o.JSONFor), "json-style": string(o.JSONStyle), "lang": o.Lang, "engine": o.Engine,
		"legacy-version": o.LegacyVersion, "wwise-codebooks": o.WwiseCodebooks,
	}
	for name, on := range map[string]bool{
		"csv": o.CSV, "exports": o.Exports, "legacy": o.Legacy, "png": o.PNG, "dds": o.DDS, "audio": o.Audio, "fonts": o.Fonts,
		"gltf": o.GLTF, "nanite": o.Nanite, "media": o.Media, "blueprints": o.Blueprints,
	} {
		chosen[name] = strconv.FormatBool(on)
	}
	maps.Copy(chosen, o.Flags)
	return chosen
}

// Open merges sources into one tree; a later source wins over an earlier one.
// A source is a game's folder, a container, a package or a .lin. Open fails only
// if nothing opens: see [FS.LeftOut].
func Open(sources []string, o Options) (*FS, error) {
	return OpenContext(context.Background(), sources, o)
}

// OpenContext is [Open], but gives up once ctx ends. ctx has no bearing on the FS
// that it returns; see [FS.WithContext].
func OpenContext(ctx context.Context, sources []string, o Options) (*FS, error) {
	warnings := &warningQueue{report: o.Warn}
	defer warnings.deliver()
	g, err := game.Open(ctx, sources, game.Options{
		Options: install.Options{
			Keys: o.Keys, KeyFiles: o.KeyFiles, Mappings: o.Mappings, Trace: o.Trace, OodleLib: o.OodleLib, Warn: warnings.add,
		},
		Views: o.views(), NoCache: o.NoCache,
	})
	if err != nil {
		return nil, withSentinel(err)
	}
	return &FS{g, warnings, context.Background()}, nil
}

// An FS is an open game. Names ignore case, and files implement [io.ReaderAt]
// and [io.Seeker]. It is safe for concurrent use.
type FS struct {
	game     *game.Game
	warnings *warningQueue
	ctx      context.Context
}

// WithContext returns the same open game under a context. Once that ends, a file
// that is being made is given up, and calls on the result and its files fail.
// Closing either FS closes both.
func (f *FS) WithContext(ctx context.Context) *FS { return &FS{f.game, f.warnings, ctx} }

// LeftOut says which containers, or paths in them, the tree lacks, and why.
func (f *FS) LeftOut() (causes []error) {
	for _, gap := range f.game.Gaps {
		causes = append(causes, withSentinel(gap.Err))
	}
	return causes
}

// Close saves the index cache and releases the sources.
func (f *FS) Close() error {
	f.game.Close()
	f.warnings.deliver()
	return nil
}
