package game

import "fmt"

// JSONFor says which assets get a .json sibling.
type JSONFor string

// The values of JSONFor; the empty one means JSONForTables.
const (
	JSONForTables JSONFor = "tables"
	JSONForAll    JSONFor = "all"
	JSONForNone   JSONFor = "none"
)

// JSONStyle is the shape of the JSON.
type JSONStyle string

// The values of JSONStyle; the empty one means StyleRows.
const (
	StyleRows   JSONStyle = "rows"
	StyleFModel JSONStyle = "fmodel"
)

// Shape holds the options that decide what the generated files contain. All of
// it goes into the index cache's key.
type Shape struct {
	JSONFor   JSONFor
	JSONStyle JSONStyle
	CSV       bool
	Lang      string
	Exports   bool
	Legacy    bool
	// LegacyVersion and Engine are releases, such as "5.7".
	LegacyVersion, Engine string
}

// Options say how to open a game.
type Options struct {
	Shape
	Keys     []string
	KeyFiles []string
	// KeyTexts are key files that have been read.
	KeyTexts []KeyText
	// Mappings, Trace and OodleLib are paths.
	Mappings, Trace, OodleLib string
	NoCache                   bool
	// Describe opens the game even if none of its containers can be read.
	Describe bool
	// Compared takes a folder with no containers for an Extracted one, and counts
	// a folder that cannot be listed among the Gaps.
	Compared bool
	// Warn receives each distinct warning once, from any goroutine.
	Warn func(error)
}

// An OptionError is a mistake in the options, as opposed to the files.
type OptionError struct{ Err error }

func (e OptionError) Error() string { return e.Err.Error() }
func (e OptionError) Unwrap() error { return e.Err }

func (s *Shape) normalise() error {
	switch s.JSONFor {
	case "":
		s.JSONFor = JSONForTables
	case JSONForTables, JSONForAll, JSONForNone:
	default:
		return fmt.Errorf("--json-for takes tables, all or none, not %q", s.JSONFor)
	}
	switch s.JSONStyle {
	case "":
		s.JSONStyle = StyleRows
	case StyleRows, StyleFModel:
	default:
		return fmt.Errorf("--json-style takes rows or fmodel, not %q", s.JSONStyle)
	}
	// Asking for pairs of some release is asking for pairs.
	s.Legacy = s.Legacy || s.LegacyVersion != ""
	return nil
}
