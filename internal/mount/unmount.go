package mount

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
)

const (
	// answerPatience gives up on a daemon that is stopped or wedged.
	answerPatience = 3 * time.Second
	exitPatience   = 20 * time.Second
)

var errSilent = errors.New("its daemon does not answer")

// Unmount removes a uefs mount, live or stale, and waits for its daemon to
// save the index cache and exit.
func Unmount(front FrontEnd, dir string, warn func(error)) error {
	path, state, err := locate(front, dir)
	if err != nil || state == Unmounted {
		return fmt.Errorf("%s: no uefs mount is there; %s", dir, howToListMounts)
	}
	if state == Stale {
		_, err := front.Unmount(path)
		return err
	}
	status, statusErr := StatusOf(path)
	busy, err := front.Unmount(path)
	switch {
	case err != nil:
		return err
	case busy && errors.Is(statusErr, errSilent):
		warn(fmt.Errorf("%s: %w, so the mount is detached; continue or kill the daemon to end it", dir, errSilent))
	case busy:
		warn(fmt.Errorf("%s: was still in use, so it is detached; its daemon ends when the last user lets go", dir))
	case status.PID > 0:
		for deadline := time.Now().Add(exitPatience); isRunning(status.PID) && time.Now().Before(deadline); {
			time.Sleep(2 * time.Millisecond)
		}
	}
	return nil
}

// StatusPath returns the path of a mount's status.json.
func StatusPath(dir string) string { return filepath.Join(dir, tree.MetaName, "status.json") }

// StatusOf asks a mount how it is, and waits only a few seconds.
func StatusOf(dir string) (game.Status, error) {
	var status game.Status
	answered := make(chan error, 1)
	go func() {
		text, err := os.ReadFile(StatusPath(dir))
		if err == nil {
			err = json.Unmarshal(text, &status)
		}
		answered <- err
	}()
	select {
	case err := <-answered:
		return status, err
	case <-time.After(answerPatience):
		return game.Status{}, errSilent
	}
}
