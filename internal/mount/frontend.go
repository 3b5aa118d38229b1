// Package mount runs the life of a mount: checking its folder, serving it, keeping
// the index cache saved, and taking it down. A front end is what shows a tree to
// one kind of operating system; this package knows none of them.
package mount

import (
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
)

// A FrontEnd shows trees to the operating system. Its folders are absolute paths
// with no symbolic link; a drive is given by its root, as X:\.
type FrontEnd interface {
	// Available returns why this system cannot mount, or nil.
	Available() error
	// Mount returns once the mount answers.
	Mount(t *tree.Tree, dir string, o Options) (Server, error)
	Inspect(dir string) State
	// Unmount removes any process's mount. One that is busy is detached: it leaves
	// the folder at once, and ends when its last user lets go.
	Unmount(dir string) (busy bool, err error)
}

// Options adjust a mount.
type Options struct {
	// Source is shown in the system's list of mounts.
	Source string
	// AllowOther lets every user read the mount.
	AllowOther bool
	// Log receives the cause of each failed request.
	Log func(error)
}

// A Server is a mounted tree.
type Server interface {
	// Done is closed once the tree is unmounted and its last open file is closed.
	Done() <-chan struct{}
	Unmount() (busy bool, err error)
	// Counters counts the reads that the system's cache did not answer.
	Counters() game.Counters
}

// State is what Inspect finds at a folder.
type State int

const (
	// Unmounted means that no uefs mount is there.
	Unmounted State = iota
	// Live is a mount that answers.
	Live
	// Stale is a mount whose daemon has died.
	Stale
)
