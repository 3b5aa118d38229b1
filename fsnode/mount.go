//go:build linux || darwin

package fsnode

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/hanwen/go-fuse/v2/fuse"
	"golang.org/x/sys/unix"

	"github.com/uefs/uefs/internal/tree"
)

const (
	typeName = "uefs"
	// maxRequest is the most that the kernel will ask for at once.
	maxRequest = 1 << 20
	// maxBackground is how many read-ahead requests may be under way.
	maxBackground = 32
	// answerPatience is how long Inspect waits for a daemon that may be stopped.
	answerPatience = time.Second
)

// A Server is a mounted tree.
type Server struct {
	dir, device string
	done        chan struct{}
	pusher      *pusher
}

// Mount shows a tree at dir, an absolute path with no symbolic link, and
// returns once the mount answers. It is served until Unmount.
func Mount(t *tree.Tree, dir string, o Options) (*Server, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	if o.Counters == nil {
		o.Counters = &Counters{}
	}
	files := newFileSystem(t, o)
	server, err := fuse.NewServer(files, dir, &fuse.MountOptions{
		Name:          typeName,
		FsName:        o.Source,
		Options:       append(platformOptions(dir), "ro", "default_permissions"),
		AllowOther:    o.AllowOther,
		MaxWrite:      maxRequest,
		MaxBackground: maxBackground,
		DirectMount:   true,
		DisableSplice: true,
		// Files never change, so the kernel need not check before each read.
		ExplicitDataCacheControl: true,
		ExtraCapabilities:        capFileHandles,
		Logger:                   log.New(logWriter(o.Log), "", 0),
	})
	if err != nil {
		return nil, fmt.Errorf("%s: cannot mount: %s; %s", dir, strings.TrimSpace(err.Error()), mountRemedy(dir, o))
	}
	s := &Server{dir: dir, device: deviceAt(dir), done: make(chan struct{}), pusher: &files.pusher}
	release := claimMount(dir)
	go func() {
		server.Serve()
		s.pusher.stop()
		release()
		close(s.done)
	}()
	if err := server.WaitMount(); err != nil {
		_, unmountErr := Unmount(dir)
		return nil, errors.Join(fmt.Errorf("%s: the mount does not answer: %w", dir, err), unmountErr)
	}
	widenReadAhead(dir)
	return s, nil
}

// Done is closed once the tree is unmounted and its last open file is closed.
func (s *Server) Done() <-chan struct{} { return s.done }

// Unmount removes the server's own mount. If that was detached earlier, the
// folder may show another by now, which is left alone.
func (s *Server) Unmount() (busy bool, err error) {
	s.pusher.stop()
	if !isOurMount(s.dir) || deviceAt(s.dir) != s.device {
		return false, nil
	}
	return Unmount(s.dir)
}

// Inspect tells whether dir, an absolute path with no symbolic link, is a uefs
// mount. One whose daemon is stopped is Live.
func Inspect(dir string) State {
	if !isOurMount(dir) {
		return Unmounted
	}
	if isStuck(dir) {
		return Stale
	}
	// After a crash stat still succeeds from the kernel's cache; statfs does not.
	answer := make(chan error, 1)
	go func() { answer <- unix.Statfs(dir, &unix.Statfs_t{}) }()
	select {
	case err := <-answer:
		if errors.Is(err, unix.ENOTCONN) || errors.Is(err, unix.ECONNABORTED) || errors.Is(err, unix.ENXIO) {
			return Stale
		}
	case <-time.After(answerPatience):
		if isStuck(dir) {
			return Stale
		}
	}
	return Live
}

// Unmount removes the mount at dir. If it is busy it is detached: it leaves
// the folder at once, and ends when its last user lets go.
func Unmount(dir string) (busy bool, err error) {
	freeIfStuck(dir)
	// A reader that has just exited can hold the mount for a moment longer.
	for pause := 5 * time.Millisecond; pause < 200*time.Millisecond; pause *= 2 {
		if unmount(dir, false) == nil {
			return false, nil
		}
		time.Sleep(pause)
	}
	if err := unmount(dir, true); err != nil {
		return false, fmt.Errorf("%s: cannot unmount: %w; try again as the user who mounted it, or as root", dir, err)
	}
	return true, nil
}

type logWriter func(error)

func (report logWriter) Write(line []byte) (int, error) {
	report(errors.New("fuse: " + strings.TrimSpace(string(line))))
	return len(line), nil
}
