//go:build !linux && !darwin

package fsnode

import (
	"errors"
	"runtime"

	"github.com/uefs/uefs/internal/tree"
)

// Available returns why this system cannot mount, or nil.
func Available() error {
	return errors.New("mounting is unavailable on " + runtime.GOOS + "; use `uefs extract`, `uefs ls` or `uefs cat`, which need no mount")
}

// A Server is a mounted tree.
type Server struct{}

// Mount shows a tree at dir.
func Mount(*tree.Tree, string, Options) (*Server, error) { return nil, Available() }

// Done is closed once the tree is unmounted.
func (*Server) Done() <-chan struct{} { return nil }

// Unmount removes the server's own mount.
func (*Server) Unmount() (busy bool, err error) { return false, Available() }

// Inspect tells whether dir is a uefs mount.
func Inspect(string) State { return Unmounted }

// Unmount removes the mount at dir.
func Unmount(string) (busy bool, err error) { return false, Available() }
