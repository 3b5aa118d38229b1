//go:build (windows && !cgo) || (linux && cgo && libfuse)

package winfsp

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/winfsp/cgofuse/fuse"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/tree"
)

const (
	startPatience = 30 * time.Second
	stopPatience  = 10 * time.Second
	pollPeriod    = 5 * time.Millisecond
)

// A server runs the library's loop for one mount.
type server struct {
	fileSystem
	dir           string
	host          *fuse.FileSystemHost
	started, done chan struct{}
	// wasAccepted is set before done is closed.
	wasAccepted bool

	// mu keeps Unmount from using what the library frees after Destroy.
	mu        sync.Mutex
	isServing bool
}

// Mount implements mount.FrontEnd.
func (front FrontEnd) Mount(t *tree.Tree, dir string, o mount.Options) (mount.Server, error) {
	if err := front.Available(); err != nil {
		return nil, err
	}
	options, err := libraryOptions(o)
	if err != nil {
		return nil, err
	}
	s := &server{fileSystem: fileSystem{tree: t, log: o.Log}, dir: dir, started: make(chan struct{}), done: make(chan struct{})}
	s.host = fuse.NewFileSystemHost(s)
	s.host.SetCapCaseInsensitive(true)
	s.host.SetCapReaddirPlus(true)
	s.host.SetCapDeleteAccess(true) // or a deletion would seem to succeed
	release, err := announce(s)
	if err != nil {
		return nil, err
	}
	go func() {
		s.wasAccepted = s.host.Mount(libraryPath(dir), options)
		release()
		close(s.done)
	}()
	if err := s.awaitAnswer(); err != nil {
		_, unmountErr := s.Unmount()
		return nil, errors.Join(fmt.Errorf("%s: cannot mount: %w; %s", dir, err, mountRemedy), unmountErr)
	}
	return s, nil
}

// awaitAnswer asks the mount itself, as WinFsp calls Init before there is a drive.
func (s *server) awaitAnswer() error {
	timeout := time.After(startPatience)
	select {
	case <-s.started:
	case <-s.done:
		return s.refusal()
	}
	for {
		_, err := os.Stat(mount.StatusPath(s.dir))
		if err == nil {
			return nil
		}
		select {
		case <-s.done:
			return s.refusal()
		case <-timeout:
			return fmt.Errorf("it does not answer: %w", err)
		case <-time.After(pollPeriod):
		}
	}
}

// refusal is nil for a mount that was made, and stopped before it was asked.
func (s *server) refusal() error {
	if s.wasAccepted {
		return nil
	}
	return errors.New("the driver refused")
}

func (s *server) Init() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isServing = true
	close(s.started)
}

func (s *server) Destroy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isServing = false
}

func (s *server) Done() <-chan struct{} { return s.done }

func (s *server) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isServing {
		s.host.Unmount()
	}
}

// Unmount is busy only if a call does not end: WinFsp waits for no open file.
func (s *server) Unmount() (busy bool, err error) {
	s.stop()
	select {
	case <-s.done:
		return false, nil
	case <-time.After(stopPatience):
		return true, nil
	}
}

func (s *server) Counters() game.Counters {
	return game.Counters{Reads: s.reads.Load(), BytesRead: s.bytesRead.Load(), Errors: s.errors.Load()}
}
