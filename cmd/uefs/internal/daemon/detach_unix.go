//go:build unix

package daemon

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// detach frees a child from the caller's terminal and descriptors: a pipe that
// the daemon held would keep the caller's reader waiting.
func detach(child *exec.Cmd) {
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	closeInheritedOnExec()
}

func closeInheritedOnExec() {
	open, _ := os.ReadDir("/dev/fd") // unlisted, they stay as they are
	for _, entry := range open {
		if descriptor, err := strconv.Atoi(entry.Name()); err == nil && descriptor > syscall.Stderr {
			syscall.CloseOnExec(descriptor)
		}
	}
}
