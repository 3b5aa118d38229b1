package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/daemon"
	"github.com/uefs/uefs/internal/game"
)

// treeFlags shape the tree, and are the same for every command.
type treeFlags struct {
	game.Options
	with []string
}

func addTreeFlags(command *cobra.Command) *treeFlags {
	t, f := &treeFlags{}, command.Flags()
	f.StringArrayVar(&t.Keys, "key", nil, "AES key as `[GUID:]KEY`, in hex or base64; repeatable; also read from "+daemon.KeyVariable)
	f.StringArrayVar(&t.KeyFiles, "keys", nil, "`FILE` of keys: a list, Crypto.json or FModel's settings; repeatable")
	f.StringArrayVar(&t.with, "with", nil, "lay a further `SOURCE` over the game, such as a mod; repeatable, the last wins")
	f.StringVar(&t.Mappings, "usmap", "", "mappings `FILE`, for unversioned properties")
	addChoice(command, &t.JSONFor, "json-for", "which assets get a .json sibling", game.JSONForTables, game.JSONForAll, game.JSONForNone)
	addChoice(command, &t.JSONStyle, "json-style", "shape of the JSON", game.StyleRows, game.StyleFModel)
	f.BoolVar(&t.CSV, "csv", false, "also give each DataTable a .csv sibling")
	f.StringVar(&t.Lang, "lang", "", "show text in the game's translation with this `CODE`, such as de")
	f.BoolVar(&t.Exports, "exports", false, "also show each package's exports, in a folder X.exports")
	f.BoolVar(&t.Legacy, "legacy", false, "show IoStore packages as .uasset and .uexp, for editors")
	f.StringVar(&t.LegacyVersion, "legacy-version", "", "write those pairs for another `RELEASE` than the game's, such as 5.7")
	f.StringVar(&t.Engine, "engine", "", "override the detected `RELEASE`, such as 4.27")
	f.StringVar(&t.Trace, "trace", "", "recorded I/O trace `FILE` for a .lin")
	f.StringVar(&t.OodleLib, "oodle-lib", "", "use your own Oodle library `FILE` instead of the built-in decoder")
	f.BoolVar(&t.NoCache, "no-cache", false, "neither read nor write the index cache")
	return t
}

func (t *treeFlags) sources(first string) []string { return append([]string{first}, t.with...) }

// options adds the key from the environment.
func (t *treeFlags) options() game.Options {
	options := t.Options
	if key := strings.TrimSpace(os.Getenv(daemon.KeyVariable)); key != "" {
		options.Keys = append(slices.Clone(options.Keys), key)
	}
	return options
}

// open opens a source with the flags' further sources laid over it.
func (a *app) open(source string, t *treeFlags) (*game.Game, error) {
	options := t.options()
	options.Warn = a.console.Warn
	return game.Open(t.sources(source), options)
}

type format string

const (
	formatText format = "text"
	formatJSON format = "json"
)

func addFormatFlag(command *cobra.Command, more ...format) *format {
	chosen := new(format)
	addChoice(command, chosen, "format", "output format", append([]format{formatText, formatJSON}, more...)...)
	return chosen
}

// A choice is a flag that takes one of a few words.
type choice[Word ~string] struct {
	value *Word
	words []string
}

// addChoice adds a flag whose default is the first word.
func addChoice[Word ~string](command *cobra.Command, value *Word, name, usage string, words ...Word) {
	c := choice[Word]{value: value}
	for _, word := range words {
		c.words = append(c.words, string(word))
	}
	*value = words[0]
	command.Flags().Var(c, name, usage)
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c choice[Word]) String() string { return string(*c.value) }
func (c choice[Word]) Type() string   { return strings.Join(c.words, "|") }

func (c choice[Word]) Set(word string) error {
	if word = strings.ToLower(word); !slices.Contains(c.words, word) {
		return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
	}
	*c.value = Word(word)
	return nil
}
