// Package daemon is the process around a mount: in the foreground or the
// background, with its log, its signals and its memory.
package daemon

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/uefs/uefs/cmd/uefs/internal/collector"
	"github.com/uefs/uefs/internal/mount"
)

// cleanUpDelay lets a first read go ahead of the clean-up after opening.
const cleanUpDelay = 200 * time.Millisecond

// Serve mounts in this process, and returns once the mount has ended.
func Serve(c mount.Config, warn, fail func(error)) error {
	return serve(c, mount.Host{Warn: warn, Fail: fail, Ready: func() error { return nil }})
}

func serve(c mount.Config, h mount.Host) error {
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer release()
	signal.Ignore(syscall.SIGPIPE) // a closed stderr must not leave a stale mount
	ready := h.Ready
	h.Ready = func() error {
		collector.BeFrugal()
		collector.ReturnIdleMemory() // opening a large game leaves as much again
		time.AfterFunc(cleanUpDelay, debug.FreeOSMemory)
		return ready()
	}
	h.Idle = collector.ReturnIdleMemory
	return mount.Serve(ctx, FrontEnd, c, h)
}
