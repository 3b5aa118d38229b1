//go:build !cgo

package winfsp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sys/windows"

	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/tree"
)

// stopEventOf names a mount's stop event. Like the mount, it goes with its daemon,
// however that ends, so no mount is ever stale.
func stopEventOf(dir string) *uint16 {
	name, _ := windows.UTF16PtrFromString(fmt.Sprintf(`Local\uefs-%x`, sha256.Sum256([]byte(tree.FoldAsWindows(dir))))) // it has no NUL
	return name
}

// announce makes a server's stop event, and obeys it until release.
func announce(s *server) (release func(), err error) {
	event, err := windows.CreateEvent(nil, 1, 0, stopEventOf(s.dir))
	if err != nil {
		_ = windows.CloseHandle(event) // there is one if the event existed
		return nil, fmt.Errorf("%s: another uefs is mounting there (%w); choose another mount point", s.dir, err)
	}
	released := make(chan struct{})
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = windows.WaitForSingleObject(event, windows.INFINITE)
		select {
		case <-s.started:
			s.stop()
		case <-released:
		}
	}()
	return func() {
		close(released)
		_ = windows.SetEvent(event)
		<-ended
		_ = windows.CloseHandle(event)
	}, nil
}

// Inspect implements mount.FrontEnd.
func (FrontEnd) Inspect(dir string) mount.State {
	event, err := windows.OpenEvent(windows.SYNCHRONIZE, false, stopEventOf(dir))
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) { // an administrator's
		return mount.Live
	}
	if err != nil {
		return mount.Unmounted
	}
	_ = windows.CloseHandle(event)
	return mount.Live
}

// Unmount implements mount.FrontEnd. Files that are open can no longer be read.
func (front FrontEnd) Unmount(dir string) (busy bool, err error) {
	event, err := windows.OpenEvent(windows.EVENT_MODIFY_STATE, false, stopEventOf(dir))
	if err == nil {
		err = windows.SetEvent(event)
		_ = windows.CloseHandle(event)
	}
	if err != nil {
		return false, fmt.Errorf("%s: cannot unmount (%w); try again as the user who mounted it, or as administrator", dir, err)
	}
	for deadline := time.Now().Add(stopPatience); front.Inspect(dir) == mount.Live; time.Sleep(pollPeriod) {
		if time.Now().After(deadline) {
			return false, fmt.Errorf("%s: its daemon does not answer; end uefs.exe in the Task Manager, which removes the mount", dir)
		}
	}
	return false, nil
}
