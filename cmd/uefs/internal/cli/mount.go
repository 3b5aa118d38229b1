package cli

import (
	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/daemon"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/mount/winfsp"
	"github.com/uefs/uefs/internal/views"
)

const driverHelp = "Mounting on Windows needs:\n\n" + winfsp.Notice

func (a *app) mountCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mount [flags] SOURCE MOUNTPOINT",
		Short: "Show a game as a read-only folder",
		Long: `Show a game at MOUNTPOINT, an existing folder, and return once the mount answers.
The daemon logs to uefs/uefs.log under $XDG_STATE_HOME, or else ~/.local/state.
MOUNTPOINT/.uefs is not listed, but holds status.json and each container's own
tree.

On Windows, MOUNTPOINT is a free drive letter or a folder that does not exist
yet, and the log is under %LOCALAPPDATA%.

In /etc/fstab the type is fuse.uefs, and the options are the long flags:

  /games/MK1  /mnt/mk1  fuse.uefs  keys=/etc/uefs/keys.txt,allow_other,nofail  0 0

` + driverHelp,
		Example: `  uefs mount --key 0x1234... Paks/ /mnt/game
  uefs mount --keys keys.txt --usmap Game.usmap --csv Paks/ /mnt/game
  uefs mount --legacy --with ~/mods/MyMod_P.utoc Paks/ /mnt/game
  uefs mount --keys keys.txt Paks X:`,
		Args: operands("SOURCE", "MOUNTPOINT"),
	}
	foreground := command.Flags().BoolP("foreground", "f", false, "stay in the foreground, and log to standard error")
	allowOther := command.Flags().Bool("allow-other", false, "let other users read the mount")
	lists := command.Flags().StringArrayP("options", "o", nil, "a `LIST` of options with commas between, as fstab passes them")
	flags := addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if err := applyMountOptions(command.Flags(), *lists); err != nil {
			return wrongUsage(err)
		}
		if err := daemon.FrontEnd.Available(); err != nil {
			return err
		}
		c := mount.Config{Sources: flags.sources(args[0]), AllowOther: *allowOther, Options: flags.options()}
		c.Dir, err = mount.PrepareMountPoint(daemon.FrontEnd, args[1], a.console.Warn)
		if err != nil {
			return err
		}
		if err := makeAbsolute(&c); err != nil {
			return err
		}
		if *foreground {
			return daemon.Serve(c, a.console.Warn, a.console.Error)
		}
		return daemon.Start(c, a.console.Warn)
	}
	return command
}

// makeAbsolute lets the daemon leave the working directory.
func makeAbsolute(c *mount.Config) (err error) {
	paths := []*string{&c.Options.Mappings, &c.Options.Trace, &c.Options.OodleLib}
	for i := range c.Sources {
		paths = append(paths, &c.Sources[i])
	}
	for _, path := range paths {
		if *path != "" && err == nil {
			*path, err = diskfile.Abs(*path)
		}
	}
	for _, flag := range views.Flags() {
		if path := c.Options.Views[flag.Name]; flag.Argument == views.Path && path != "" && err == nil {
			c.Options.Views[flag.Name], err = diskfile.Abs(path)
		}
	}
	if err == nil {
		err = c.Options.ReadKeyFiles()
	}
	return err
}

func (a *app) unmountCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unmount MOUNTPOINT",
		Aliases: []string{"umount"},
		Short:   "Remove a mount",
		Long: `Remove a mount, also one whose daemon has died. A mount that is still in use is
detached: it leaves the folder at once, and ends when its last user lets go. On
Windows it ends at once, and its open files can no longer be read.`,
		Example: "  uefs unmount /mnt/game\n  uefs unmount X:",
		Args:    operands("MOUNTPOINT"),
		RunE: func(_ *cobra.Command, args []string) error {
			return mount.Unmount(daemon.FrontEnd, args[0], a.console.Warn)
		},
	}
}

func daemonCommand() *cobra.Command {
	return &cobra.Command{
		Use:    daemon.Command,
		Hidden: true,
		RunE:   func(*cobra.Command, []string) error { return daemon.Child() },
	}
}
