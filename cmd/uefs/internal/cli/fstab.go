package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// genericOptions are for mount(8) and the kernel. They are ignored, since the
// mount is always read-only, with no devices and nothing to execute.
var genericOptions = strings.Fields(`defaults ro rw auto noauto nofail user users nouser owner group
	dev nodev suid nosuid exec noexec sync async atime noatime relatime norelatime strictatime lazytime
	diratime nodiratime _netdev comment`)

// fromFstab adds the subcommand to `SOURCE DIR -o LIST`, which is how
// mount.fuse3 runs the program.
func fromFstab(root *cobra.Command, args []string) []string {
	if len(args) != 4 || args[2] != "-o" || strings.HasPrefix(args[0], "-") {
		return args
	}
	if _, _, err := root.Find(args[:1]); err == nil {
		return args
	}
	return append([]string{"mount"}, args...)
}

// applyMountOptions sets flags from lists such as "keys=FILE,allow_other".
func applyMountOptions(flags *pflag.FlagSet, lists []string) error {
	for option := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		given, value, hasValue := strings.Cut(option, "=")
		name := strings.ReplaceAll(given, "_", "-")
		switch flag := flags.Lookup(name); {
		case option == "", slices.Contains(genericOptions, given), strings.HasPrefix(strings.ToLower(given), "x-"):
			continue
		case name == "key":
			return errors.New("-o takes no key, since every user can read fstab; put it in a file and give keys=FILE")
		case flag == nil || name == "options" || name == "help":
			return fmt.Errorf("unknown mount option %q", given)
		case !hasValue && flag.NoOptDefVal == "":
			return fmt.Errorf("the mount option %s needs a value, as in %[1]s=VALUE", given)
		case !hasValue:
			value = flag.NoOptDefVal
		}
		if err := flags.Set(name, value); err != nil {
			return err
		}
	}
	return nil
}
