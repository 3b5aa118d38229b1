package mount

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/uefs/uefs/internal/game"
)

// chorePeriod is how often the index cache is saved and the sources are checked.
const chorePeriod = 30 * time.Second

// A Config describes one mount. Its paths are absolute.
type Config struct {
	Sources    []string
	Dir        string
	AllowOther bool
	Options    game.Options
}

// A Host is the process that serves a mount, and is told how it is doing.
type Host struct {
	// LogPath is empty if the log is not a file.
	LogPath    string
	Warn, Fail func(error)
	// Ready is called once the mount answers; an error takes it down again.
	Ready func() error
	// Idle is called every so often, for the process's own chores.
	Idle func()
}

// Serve opens a game, mounts it, and returns once the mount has ended, which it
// brings about if ctx ends.
func Serve(ctx context.Context, front FrontEnd, c Config, h Host) error {
	c.Options.Warn = h.Warn
	g, err := game.Open(ctx, c.Sources, c.Options)
	if err != nil {
		return err
	}
	defer g.Close()
	if err := checkHidesNothing(c.Dir, g); err != nil {
		return err
	}
	var mounted atomic.Pointer[Server]
	g.Daemon = func() game.DaemonStatus {
		status := game.DaemonStatus{Log: h.LogPath}
		if server := mounted.Load(); server != nil {
			status.Counters = (*server).Counters()
		}
		return status
	}
	server, err := front.Mount(g.Tree, c.Dir, Options{Source: c.Sources[0], AllowOther: c.AllowOther, Log: h.Fail})
	if err != nil {
		return err
	}
	mounted.Store(&server)
	if err := h.Ready(); err != nil {
		_, _ = server.Unmount()
		return err
	}
	return attend(ctx, server, g, h)
}

func attend(ctx context.Context, server Server, g *game.Game, h Host) error {
	for chores := time.Tick(chorePeriod); ; {
		select {
		case <-server.Done():
			return nil
		case <-chores:
			g.Changed()
			g.SaveCache()
			h.Idle()
		case <-ctx.Done():
			// Leaving at once fails any file that is still open, as a signal should.
			busy, err := server.Unmount()
			if busy {
				h.Warn(errors.New("the mount was still in use; its open files can no longer be read"))
			}
			return err
		}
	}
}
