package install

// Options say how to open the sources.
type Options struct {
	Keys     []string
	KeyFiles []string
	// KeyTexts are key files that have been read.
	KeyTexts []KeyText
	// Mappings, Trace and OodleLib are paths.
	Mappings, Trace, OodleLib string
	// Describe opens the game even if none of its containers can be read.
	Describe bool
	// Loose are the endings, besides those of packages, of the files that are
	// opened in a loose source. LooseAlone take their place where it has no package.
	Loose, LooseAlone []string
	// PlainFolder, if set, opens a lone folder that has no container or .lin as
	// all the files in it that the function accepts.
	PlainFolder func(path string) bool
	// Warn must be set.
	Warn func(error)
}

// An OptionError is a mistake in the options, as opposed to the files.
type OptionError struct{ Err error }

func (e OptionError) Error() string { return e.Err.Error() }
func (e OptionError) Unwrap() error { return e.Err }
