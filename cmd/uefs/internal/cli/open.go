package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/cmd/uefs/internal/daemon"
	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/views"
)

func (a *app) openCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "open [flags] SOURCE",
		Short: "Show a game in the file manager",
		Long: `Mount a game with --media and --blueprints, print where, and show it in the file
manager. The place is a free drive letter on Windows, and elsewhere a folder in
uefs/open under $XDG_STATE_HOME, or else ~/.local/state. A game that is open
already is shown again. At a terminal, a missing key is asked for.

On Windows, a folder that is dropped on uefs.exe is opened in this way.

` + driverHelp,
		Example: `  uefs open Paks/
  uefs open --keys keys.txt --usmap Game.usmap Paks/`,
		Args: operands("SOURCE"),
	}
	flags := addTreeFlags(command)
	for _, view := range []views.Flag{views.Media, views.Blueprints} {
		flag := command.Flags().Lookup(view.Name)
		flag.DefValue = flag.NoOptDefVal
		_ = flag.Value.Set(flag.DefValue) // a switch takes it
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := daemon.FrontEnd.Available(); err != nil {
			return err
		}
		dir, err := a.mountSomewhere(mount.Config{Sources: flags.sources(args[0]), Options: flags.options()})
		if err != nil {
			return err
		}
		fmt.Fprintln(a.out, dir)
		if err := daemon.ShowFolder(dir); err != nil {
			a.console.Warn(fmt.Errorf("cannot start the file manager: %w; the game is mounted at %s", err, dir))
		}
		return nil
	}
	return command
}

func (a *app) mountSomewhere(c mount.Config) (dir string, err error) {
	if err := makeAbsolute(&c); err != nil {
		return "", err
	}
	opening, err := daemon.OpeningOf(c)
	if err != nil {
		return "", err
	}
	if dir, found := opening.Find(); found {
		a.console.Note("it is open already; to change its keys or see new mods, unmount it first")
		return dir, nil
	}
	if console.CanAsk() {
		c.Options.Keys = append(c.Options.Keys, a.askForKeys(c)...)
	}
	return opening.Start(c, a.console.Warn)
}

// askForKeys asks until no container is locked, or the answer is empty.
func (a *app) askForKeys(c mount.Config) (typed []string) {
	for locked := lockedContainers(c, nil); len(locked) > 0; {
		key := a.console.AskSecret(locked[0] + " is encrypted. Paste its AES key, which is not shown, or just press Enter to go on without: ")
		key = strings.TrimSpace(key)
		if key == "" {
			break
		}
		var trial container.Keys
		if err := trial.Add(key); err != nil {
			a.console.Error(errors.New("that is not a key; one has 64 hex digits, or 44 characters of base64"))
			continue
		}
		stillLocked := lockedContainers(c, append(slices.Clone(typed), key))
		if len(stillLocked) == len(locked) {
			a.console.Error(errors.New("that key opens none of the containers"))
			continue
		}
		typed = append(typed, key)
		locked = stillLocked
	}
	return typed
}

// lockedContainers leaves any other trouble for the mount to report.
func lockedContainers(c mount.Config, moreKeys []string) (names []string) {
	options := c.Options
	options.Keys = slices.Concat(options.Keys, moreKeys)
	options.Describe = true
	sources, err := game.OpenSources(context.Background(), c.Sources, options)
	if err != nil {
		return nil
	}
	defer sources.Close()
	for _, described := range sources.Describe() {
		if described.NeedsKey {
			names = append(names, described.Name)
		}
	}
	return names
}
