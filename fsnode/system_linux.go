package fsnode

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"

	"github.com/hanwen/go-fuse/v2/fuse"
	"golang.org/x/sys/unix"
)

const (
	device         = "/dev/fuse"
	capNoOpenDir   = fuse.CAP_NO_OPENDIR_SUPPORT
	capFileHandles = fuse.CAP_EXPORT_SUPPORT
	installRemedy  = "install the fuse3 package (`sudo apt install fuse3`, `sudo dnf install fuse3` or `sudo pacman -S fuse3`)"
	withoutFUSE    = "or use `uefs extract`, which needs no FUSE"
)

// Available returns why this system cannot mount, or nil.
func Available() error {
	switch err := unix.Faccessat(unix.AT_FDCWD, device, unix.R_OK|unix.W_OK, unix.AT_EACCESS); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing; %s and run `sudo modprobe fuse` (a container needs `--device /dev/fuse --cap-add SYS_ADMIN`), %s", device, installRemedy, withoutFUSE)
	case err != nil:
		return fmt.Errorf("%s: %w; run `sudo chmod 666 %[1]s`, %[3]s", device, err, withoutFUSE)
	}
	if _, err := fusermount(); err != nil && os.Geteuid() != 0 {
		return fmt.Errorf("fusermount3 is missing; %s, %s", installRemedy, withoutFUSE)
	}
	return nil
}

func fusermount() (path string, err error) {
	for _, name := range []string{"fusermount3", "/bin/fusermount3", "fusermount", "/bin/fusermount"} {
		if path, err = exec.LookPath(name); err == nil {
			break
		}
	}
	return path, err
}

func platformOptions(string) []string { return nil }

// mountRemedy guesses the cause, since fusermount3 gives only an exit status.
func mountRemedy(dir string, o Options) string {
	switch {
	case os.Geteuid() == 0:
		return "a container needs `--device /dev/fuse --cap-add SYS_ADMIN`; " + withoutFUSE
	case unix.Access(dir, unix.W_OK) != nil:
		return "choose a folder that you own"
	case o.AllowOther:
		return "--allow-other needs the line user_allow_other in /etc/fuse.conf"
	}
	return "try a folder in your home folder, " + withoutFUSE
}

func unmount(dir string, detach bool) error {
	flags, options := unix.UMOUNT_NOFOLLOW, "-u"
	if detach {
		flags, options = flags|unix.MNT_DETACH, "-uz"
	}
	err := unix.Unmount(dir, flags)
	if !errors.Is(err, unix.EPERM) {
		return err
	}
	helper, err := fusermount()
	if err != nil {
		return err
	}
	if output, err := exec.Command(helper, options, "--", dir).CombinedOutput(); err != nil {
		return errors.New(strings.TrimSpace(string(output)))
	}
	return nil
}

// A mountRecord is a line of the kernel's list of mounts.
type mountRecord struct{ device, fsType, options string }

func (m mountRecord) isOurs() bool { return m.fsType == "fuse."+typeName }

// topMount returns the mount that is visible at dir.
func topMount(dir string) (top mountRecord) {
	table, _ := os.ReadFile("/proc/self/mountinfo") // unreadable means none known
	for line := range strings.Lines(string(table)) {
		left, right, _ := strings.Cut(line, " - ")
		if fields := strings.Split(left, " "); len(fields) > 4 && unescapeMountField(fields[4]) == dir {
			top.device = fields[2]
			top.fsType, _, _ = strings.Cut(right, " ")
			top.options = right[strings.LastIndexByte(right, ' ')+1:]
		}
	}
	return top
}

var unescapeMountField = strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace

func isOurMount(dir string) bool { return topMount(dir).isOurs() }

func deviceAt(dir string) string { return topMount(dir).device }

// widenReadAhead lets the kernel ask for whole requests, which speeds up
// sequential reads. Only root may, and the mount works without it.
func widenReadAhead(dir string) {
	if mount := topMount(dir); mount.isOurs() {
		_ = os.WriteFile("/sys/class/bdi/"+mount.device+"/read_ahead_kb", []byte(strconv.Itoa(maxRequest>>10)), 0)
	}
}
