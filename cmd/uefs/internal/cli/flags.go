package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/uefs/uefs/cmd/uefs/internal/daemon"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/views"
)

// treeFlags shape the tree, and are the same for every command.
type treeFlags struct {
	game.Options
	with []string
	// views gives the value of each flag of package views.
	views map[string]pflag.Value
}

func addTreeFlags(command *cobra.Command) *treeFlags {
	t := &treeFlags{views: map[string]pflag.Value{}}
	f := command.Flags()
	f.StringArrayVar(&t.Keys, "key", nil, "AES key as `[GUID:]KEY`, in hex or base64; repeatable; also read from "+daemon.KeyVariable)
	f.StringArrayVar(&t.KeyFiles, "keys", nil, "`FILE` of keys: a list, Crypto.json or FModel's settings; repeatable")
	f.StringArrayVar(&t.with, "with", nil, "lay a further `SOURCE` over the game, such as a mod; repeatable, the last wins")
	f.StringVar(&t.Mappings, "usmap", "", "mappings `FILE`, for unversioned properties")
	for _, flag := range views.Flags() {
		t.views[flag.Name] = addViewFlag(command, flag)
	}
	f.StringVar(&t.Trace, "trace", "", "recorded I/O trace `FILE` for a .lin")
	f.StringVar(&t.OodleLib, "oodle-lib", "", "use your own Oodle library `FILE` instead of the built-in decoder")
	f.BoolVar(&t.NoCache, "no-cache", false, "neither read nor write the index cache")
	command.ValidArgsFunction = t.complete
	return t
}

func addViewFlag(command *cobra.Command, flag views.Flag) pflag.Value {
	switch {
	case flag.IsSwitch():
		command.Flags().Bool(flag.Name, false, flag.Usage)
	case flag.Choices != nil:
		addChoice(command, new(string), flag.Name, flag.Usage, flag.Choices...)
	default:
		command.Flags().String(flag.Name, "", flag.Usage)
	}
	return command.Flags().Lookup(flag.Name).Value
}

func (t *treeFlags) sources(first string) []string { return append([]string{first}, t.with...) }

// options adds the key from the environment.
func (t *treeFlags) options() game.Options {
	options := t.Options
	options.Views = views.Options{}
	for name, value := range t.views {
		options.Views[name] = value.String()
	}
	if key := strings.TrimSpace(os.Getenv(daemon.KeyVariable)); key != "" {
		options.Keys = append(slices.Clone(options.Keys), key)
	}
	return options
}

// open opens a source with the flags' further sources laid over it.
func (a *app) open(source string, t *treeFlags) (*game.Game, error) {
	options := t.options()
	options.Warn = a.console.Warn
	options.Batch = true
	return game.Open(context.Background(), t.sources(source), options)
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
	word = strings.ToLower(word)
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
	}
	*c.value = Word(word)
	return nil
}
