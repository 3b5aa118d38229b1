// Package uefs reads Unreal Engine game data as an [io/fs.FS]: IoStore
// containers, paks, loose packages and .lin recordings, merged into one tree
// with a JSON file beside each table. It is the tree that the uefs command
// mounts, and needs no FUSE.
package uefs

import "github.com/uefs/uefs/internal/game"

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
)

// Options mirror the command's flags. The zero value opens an unencrypted game.
type Options struct {
	// Keys are AES keys in hex or base64, each perhaps after "GUID:".
	Keys []string
	// KeyFiles are the paths of files that hold keys.
	KeyFiles []string
	// Mappings is the path of a .usmap, for unversioned properties.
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

	// Trace is the path of a recorded I/O trace for a .lin.
	Trace string
	// OodleLib is the path of an Oodle library to use instead of the built-in decoder.
	OodleLib string
	// NoCache neither reads nor writes the index cache in the user's cache folder.
	NoCache bool
	// Warn, if set, receives each distinct warning once, from any goroutine.
	Warn func(error)
}

// Open merges sources into one tree; a later source wins over an earlier one.
// A source is a game's folder, a container, a package or a .lin. Open fails only
// if nothing opens: see [FS.LeftOut].
func Open(sources []string, o Options) (*FS, error) {
	g, err := game.Open(sources, game.Options{
		Shape: game.Shape{
			JSONFor: game.JSONFor(o.JSONFor), JSONStyle: game.JSONStyle(o.JSONStyle), CSV: o.CSV, Lang: o.Lang,
			Exports: o.Exports, Legacy: o.Legacy, LegacyVersion: o.LegacyVersion, Engine: o.Engine,
		},
		Keys: o.Keys, KeyFiles: o.KeyFiles, Mappings: o.Mappings, Trace: o.Trace, OodleLib: o.OodleLib,
		NoCache: o.NoCache, Warn: o.Warn,
	})
	if err != nil {
		return nil, err
	}
	return &FS{g}, nil
}

// An FS is an open game. Names ignore case, and files implement [io.ReaderAt]
// and [io.Seeker]. It is safe for concurrent use.
type FS struct{ game *game.Game }

// LeftOut says which containers, or paths in them, the tree lacks, and why.
func (f *FS) LeftOut() (causes []error) {
	for _, gap := range f.game.Gaps {
		causes = append(causes, gap.Err)
	}
	return causes
}

// Close saves the index cache and releases the sources.
func (f *FS) Close() error {
	f.game.Close()
	return nil
}
