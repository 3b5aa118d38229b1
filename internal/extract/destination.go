package extract

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/uefs/uefs/internal/diskfile"
)

// partialPrefix starts the name of a file while it is being written.
const partialPrefix = ".uefs-partial-"

// A destination is the folder written to. Its folders are reached through os.Root,
// which refuses any path or link that leads outside.
type destination struct {
	path string
	root *os.Root
	// made holds the folders that this run created, in which nothing can be current.
	made sync.Map
}

func openDestination(dest string) (*destination, error) {
	err := os.MkdirAll(dest, 0o777)
	var root *os.Root
	if err == nil {
		root, err = os.OpenRoot(dest)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a folder that you can write to", dest, diskfile.BareCause(err))
	}
	return &destination{path: dest, root: root}, nil
}

func (d *destination) close() { _ = d.root.Close() }

// open opens a folder, which it makes if need be. above, if not nil, is its
// parent, which saves following the whole path to a new one.
func (d *destination) open(dir string, above *os.Root) (*folder, error) {
	var root *os.Root
	var err error
	if above != nil && above.Mkdir(path.Base(dir), 0o777) == nil {
		d.made.Store(dir, true)
		root, err = above.OpenRoot(path.Base(dir))
	} else if root, err = d.root.OpenRoot(dir); errors.Is(err, fs.ErrNotExist) {
		if err = d.root.MkdirAll(dir, 0o777); err == nil {
			d.made.Store(dir, true)
			root, err = d.root.OpenRoot(dir)
		}
	}
	f := &folder{root: root, path: filepath.Join(d.path, dir)}
	if err == nil {
		if f.handle, err = root.Open("."); err != nil {
			_ = root.Close()
		}
	}
	if err != nil {
		return nil, f.cannotWrite("", err)
	}
	_, f.isNew = d.made.Load(dir)
	return f, nil
}

// A worker keeps its last folder open, and the one above, as the next file is
// likely to go there or beside it.
type worker struct {
	dir    string
	folder *folder
	above  *os.Root
}

func (w *worker) enter(d *destination, dir string) (f *folder, err error) {
	if w.folder != nil && w.dir == dir {
		return w.folder, nil
	}
	w.closeFolder()
	if parent := path.Dir(dir); w.above == nil || parent != path.Dir(w.dir) {
		w.close()
		w.above, _ = d.root.OpenRoot(parent) // it may not be there yet
	}
	w.dir = dir
	w.folder, err = d.open(dir, w.above)
	return w.folder, err
}

func (w *worker) closeFolder() {
	if w.folder != nil {
		_ = w.folder.handle.Close()
		_ = w.folder.root.Close()
		w.folder = nil
	}
}

func (w *worker) close() {
	w.closeFolder()
	if w.above != nil {
		_ = w.above.Close()
	}
}

type folder struct {
	root *os.Root
	// handle is the folder itself, for the calls that bypass root.
	handle *os.File
	path   string
	isNew  bool
}

// sizeIfDated returns the size of a file that is there with a given time.
func (f *folder) sizeIfDated(name string, modTime time.Time) (int64, bool) {
	if f.isNew {
		return 0, false
	}
	have, err := f.root.Lstat(name)
	if err != nil || !have.Mode().IsRegular() || !sameTime(have.ModTime(), modTime) {
		return 0, false
	}
	return have.Size(), true
}

// sameTime allows for the rounding of NTFS, exFAT, HFS+ and FAT.
func sameTime(stored, wanted time.Time) bool {
	for _, tick := range []time.Duration{1, 100, 10 * time.Millisecond, time.Second, 2 * time.Second} {
		if stored.UnixNano()%int64(tick) == 0 && stored.Sub(wanted).Abs() < tick {
			return true
		}
	}
	return false
}

// write gives a file its name only once fill has succeeded.
func (f *folder) write(name string, modTime time.Time, fill func(io.Writer) error) (err error) {
	partialName := partialPrefix + strconv.FormatUint(rand.Uint64(), 36)
	file, err := f.create(partialName)
	if err != nil {
		return f.cannotWrite(name, err)
	}
	if err = fill(file); err != nil {
		_ = file.Close()
	} else if err = file.Close(); err != nil {
		err = f.cannotWrite(name, err)
	} else if err = f.finish(partialName, name, modTime); err != nil {
		err = f.cannotWrite(name, err)
	}
	if err != nil {
		_ = f.root.Remove(partialName)
	}
	return err
}

func (f *folder) cannotWrite(name string, err error) error {
	return fmt.Errorf("cannot write %s: %w; remove what is in the way, or choose another folder", filepath.Join(f.path, name), diskfile.BareCause(err))
}

// isFull spots the errors that every later file would meet too.
func isFull(err error) bool {
	const windowsHandleDiskFull, windowsDiskFull = 39, 112
	errno, _ := errors.AsType[syscall.Errno](err)
	if runtime.GOOS == "windows" {
		return errno == windowsHandleDiskFull || errno == windowsDiskFull
	}
	return errno == syscall.ENOSPC || errno == syscall.EDQUOT || errno == syscall.EROFS
}
