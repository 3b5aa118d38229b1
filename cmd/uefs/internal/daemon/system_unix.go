//go:build unix

package daemon

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

// The child's ends of the two pipes, after stdin, stdout and stderr.
const (
	configDescriptor = 3 + iota
	reportDescriptor
)

const stateVariable = "XDG_STATE_HOME"

// launchPatience is how long a file manager's launcher gets to fail. Some stay for
// as long as the window does.
const launchPatience = 2 * time.Second

// detach frees a child from the caller's terminal, folder and descriptors: a pipe
// that the daemon held would keep the caller's reader waiting.
func detach(child *exec.Cmd) {
	child.Dir = "/"
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	closeInheritedOnExec()
}

func passPipes(child *exec.Cmd, config, reports *os.File) {
	child.ExtraFiles = []*os.File{config, reports}
}

func takePipes() (config, reports *os.File) {
	closeInheritedOnExec() // or fusermount3 would hold the pipes
	return os.NewFile(configDescriptor, "configuration"), os.NewFile(reportDescriptor, "reports")
}

func closeInheritedOnExec() {
	open, _ := os.ReadDir("/dev/fd") // unlisted, they stay as they are
	for _, entry := range open {
		if descriptor, err := strconv.Atoi(entry.Name()); err == nil && descriptor > syscall.Stderr {
			syscall.CloseOnExec(descriptor)
		}
	}
}

func stateHome() (string, error) {
	if state := os.Getenv(stateVariable); filepath.IsAbs(state) {
		return state, nil
	}
	home, err := os.UserHomeDir()
	if err != nil { // as when mounting at boot
		account, err := user.Current()
		if err != nil {
			return "", err
		}
		home = account.HomeDir
	}
	return filepath.Join(home, ".local", "state"), nil
}

func openToAppend(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// ShowFolder opens a folder in the file manager.
func ShowFolder(dir string) error {
	launcher := exec.Command("xdg-open", dir)
	if runtime.GOOS == "darwin" {
		launcher = exec.Command("open", dir)
	}
	launcher.Env = environmentWithoutKey()
	detach(launcher)
	if err := launcher.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- launcher.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(launchPatience):
		return nil
	}
}
