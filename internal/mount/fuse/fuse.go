// Package fuse makes package fsnode a front end.
package fuse

import (
	"github.com/uefs/uefs/fsnode"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/tree"
)

// FrontEnd mounts through the kernel's FUSE, on Linux and macOS.
type FrontEnd struct{}

var states = map[fsnode.State]mount.State{fsnode.Unmounted: mount.Unmounted, fsnode.Live: mount.Live, fsnode.Stale: mount.Stale}

// Available implements mount.FrontEnd.
func (FrontEnd) Available() error { return fsnode.Available() }

// Inspect implements mount.FrontEnd.
func (FrontEnd) Inspect(dir string) mount.State { return states[fsnode.Inspect(dir)] }

// Unmount implements mount.FrontEnd.
func (FrontEnd) Unmount(dir string) (busy bool, err error) { return fsnode.Unmount(dir) }

// Mount implements mount.FrontEnd.
func (FrontEnd) Mount(t *tree.Tree, dir string, o mount.Options) (mount.Server, error) {
	counters := &fsnode.Counters{}
	mounted, err := fsnode.Mount(t, dir, fsnode.Options{Source: o.Source, AllowOther: o.AllowOther, Log: o.Log, Counters: counters})
	if err != nil {
		return nil, err
	}
	return server{mounted, counters}, nil
}

type server struct {
	*fsnode.Server
	counters *fsnode.Counters
}

func (s server) Counters() game.Counters {
	return game.Counters{Reads: s.counters.Reads.Load(), BytesRead: s.counters.BytesRead.Load(), Errors: s.counters.Errors.Load()}
}
