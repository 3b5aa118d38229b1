// Package daemon runs the life of a mount: checking its folder, serving it in
// the foreground or the background, logging, and taking it down.
package daemon

import (
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/uefs/uefs/cmd/uefs/internal/collector"
	"github.com/uefs/uefs/fsnode"
	"github.com/uefs/uefs/internal/game"
)

const (
	// chorePeriod is how often the index cache is saved and the sources are checked.
	chorePeriod = 30 * time.Second
	// settleDelay lets a first read go ahead of the clean-up after opening.
	settleDelay = 200 * time.Millisecond
)

// A Config describes one mount. Its paths are absolute.
type Config struct {
	Sources    []string
	Dir        string
	AllowOther bool
	Options    game.Options
}

// A host is whoever is told how a mount is doing.
type host struct {
	// logPath is empty if the log is not a file.
	logPath    string
	warn, fail func(error)
	// ready is called once the mount answers; an error takes it down again.
	ready func() error
}

// Serve mounts in this process, and returns once the mount has ended.
func Serve(c Config, warn, fail func(error)) error {
	return serve(c, host{warn: warn, fail: fail, ready: func() error { return nil }})
}

func serve(c Config, h host) error {
	c.Options.Warn = h.warn
	g, err := game.Open(c.Sources, c.Options)
	if err != nil {
		return err
	}
	defer g.Close()
	if err := checkHidesNothing(c.Dir, g); err != nil {
		return err
	}
	var counters fsnode.Counters
	g.Daemon = func() game.DaemonStatus {
		return game.DaemonStatus{Log: h.logPath, Counters: game.Counters{
			Reads: counters.Reads.Load(), BytesRead: counters.BytesRead.Load(), Errors: counters.Errors.Load(),
		}}
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	signal.Ignore(syscall.SIGPIPE) // a closed stderr must not leave a stale mount

	server, err := fsnode.Mount(g.Tree, c.Dir, fsnode.Options{Source: c.Sources[0], AllowOther: c.AllowOther, Log: h.fail, Counters: &counters})
	if err != nil {
		return err
	}
	if err := h.ready(); err != nil {
		_, _ = fsnode.Unmount(c.Dir)
		return err
	}
	collector.BeFrugal()
	time.AfterFunc(settleDelay, debug.FreeOSMemory)
	return attend(server, g, signals, h)
}

func attend(server *fsnode.Server, g *game.Game, signals <-chan os.Signal, h host) error {
	for chores := time.Tick(chorePeriod); ; {
		select {
		case <-server.Done():
			return nil
		case <-chores:
			g.Changed()
			g.SaveCache()
		case <-signals:
			// Leaving at once fails any file that is still open, as a signal should.
			busy, err := server.Unmount()
			if busy {
				h.warn(errors.New("the mount was still in use; its open files can no longer be read"))
			}
			return err
		}
	}
}
