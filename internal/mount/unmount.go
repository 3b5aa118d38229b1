package mount

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
)

const (
	// answerPatience gives up on a daemon that is stopped or wedged.
	answerPatience = 3 * time.Second
	exitPatience   = 20 * time.Second
)

// Unmount removes a uefs mount, live or stale, and waits for its daemon to
// save the index cache and exit.
func Unmount(front FrontEnd, dir string, warn func(error)) error {
	path, state, err := locate(front, dir)
	if err != nil || state == Unmounted {
		return fmt.Errorf("%s: no uefs mount is there; `mount | grep uefs` lists them", dir)
	}
	pid := 0
	if state == Live {
		pid = daemonOf(path)
	}
	busy, err := front.Unmount(path)
	if busy && state == Live {
		warn(fmt.Errorf("%s: was still in use, so it is detached; its daemon ends when the last user lets go", dir))
	}
	if pid > 0 && err == nil && !busy {
		for deadline := time.Now().Add(exitPatience); isRunning(pid) && time.Now().Before(deadline); {
			time.Sleep(2 * time.Millisecond)
		}
	}
	return err
}

// daemonOf returns the process that serves a mount, or 0 if it will not say.
func daemonOf(dir string) int {
	answer := make(chan int, 1)
	go func() {
		var status game.Status
		if text, err := os.ReadFile(filepath.Join(dir, tree.MetaName, "status.json")); err == nil {
			_ = json.Unmarshal(text, &status)
		}
		answer <- status.PID
	}()
	select {
	case pid := <-answer:
		return pid
	case <-time.After(answerPatience):
		return 0
	}
}

func isRunning(pid int) bool {
	// In a container with no init, nothing reaps the daemon.
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil && bytes.Contains(stat, []byte(") Z ")) {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // only frees a handle
	return process.Signal(syscall.Signal(0)) == nil
}
