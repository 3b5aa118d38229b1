package tree

import (
	"errors"
	"io"
	"time"
)

// ErrChanged marks a source whose files on disk are no longer those it opened.
var ErrChanged = errors.New("changed on disk since it was opened; remount, or run the command again")

// A Source is one container's files, numbered from 0 to Len()-1. Numbers stand
// in for per-file objects, which cost too much at millions of files. All
// methods are safe for concurrent use. Errors name the file on disk, the cause
// and the remedy; callers add the path inside the tree.
type Source interface {
	// Len counts the files, named or not.
	Len() int
	// List reports every file to l. It is called again whenever a source's own
	// tree is wanted, so a source need not keep its names in memory.
	List(l Lister) error
	// Size is a file's length once decoded.
	Size(file int) int64
	// ReadAt follows the contract of io.ReaderAt for one file.
	ReadAt(file int, p []byte, off int64) (int, error)
	// ModTime is the time shown for the source's files.
	ModTime() time.Time
	// Stamp identifies this state of the source on disk, for the index cache.
	Stamp() string
	// Changed returns an error wrapping ErrChanged once the stamp is outdated.
	Changed() error
	Close() error
}

// A Lister receives a source's names. Directories are whole paths as stored,
// mount point included: the lister cleans them and refuses hostile ones. It is
// fastest when the files of one directory come together. It copies name.
type Lister interface {
	// File reports a named file. The name may itself hold directories.
	File(dir string, name []byte, file int)
	// Deleted reports a record that hides the path in sources of lower rank.
	Deleted(dir string, name []byte)
}

// A Labeller is a Source that may hold files with no path.
type Labeller interface {
	// Label names a file that List leaves out, as "ID.TYPE". It returns "" for
	// a number that stands for no file.
	Label(file int) string
}

// A Dater is a Source whose files have times of their own.
type Dater interface {
	FileTime(file int) time.Time
}

// A Streamer is a Source with a better way to read a file once, whole.
type Streamer interface {
	// Stream writes the file to w in bounded memory, past any cache, and checks
	// its stored hash. It reports whether there was a hash to check.
	Stream(file int, w io.Writer) (checked bool, err error)
	// DiskOrder sorts files by where their data lies.
	DiskOrder(file int) uint64
}

// A Digest is a hash that a source stores for a file. Equal digests mean equal
// content; unequal ones mean nothing, as packers differ in what they hash.
type Digest [20]byte

// A Digester is a Source that can vouch for a file without reading its data.
// Its word holds only if Changed is nil afterwards.
type Digester interface {
	Digest(file int) (d Digest, ok bool)
}
