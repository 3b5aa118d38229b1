package extract

import (
	"errors"
	"io"
	"time"

	"golang.org/x/sys/unix"
)

// Small files cost little but their system calls, and the os package makes
// twice as many as these. They are as safe: a name has no slash, and none of the
// calls follows a link.

// A descriptor is a file that is open for writing.
type descriptor int

func (f *folder) create(name string) (io.WriteCloser, error) {
	var fd int
	err := uninterrupted(func() (err error) {
		fd, err = unix.Openat(int(f.handle.Fd()), name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o666)
		return err
	})
	return descriptor(fd), err
}

func (d descriptor) Write(p []byte) (written int, err error) {
	for written < len(p) && err == nil {
		err = uninterrupted(func() error {
			n, err := unix.Write(int(d), p[written:])
			if written += max(n, 0); n == 0 && err == nil {
				return io.ErrShortWrite
			}
			return err
		})
	}
	return written, err
}

func (d descriptor) Close() error { return unix.Close(int(d)) }

// finish gives a written file its time and its name.
func (f *folder) finish(partialName, name string, modTime time.Time) error {
	dir, stamp := int(f.handle.Fd()), unix.NsecToTimespec(modTime.UnixNano())
	// Some shares refuse; the file is then written again next time.
	_ = uninterrupted(func() error {
		return unix.UtimesNanoAt(dir, partialName, []unix.Timespec{stamp, stamp}, unix.AT_SYMLINK_NOFOLLOW)
	})
	return uninterrupted(func() error { return unix.Renameat(dir, partialName, dir, name) })
}

func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
