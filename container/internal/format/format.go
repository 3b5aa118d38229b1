// Package format says what package container needs from each container format.
package format

import (
	"io"
	"slices"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/tree"
)

// Summary describes a container. Package container documents the fields.
type Summary struct {
	Format                     string
	Version                    int
	Files, Chunks, Partitions  int
	Size, StoredSize           int64
	Methods                    []string
	MountPoint, KeyGUID        string
	Encrypted, Signed, Indexed bool
}

// An Opener reads the part of a container that is never encrypted. On failure
// it may still return an Archive, good only for Summary and Files.
type Opener func(file *diskfile.File, reader *block.Reader) (Archive, error)

// An Archive is one container. Opening it takes four steps: the Opener, LoadIndex
// until a key fits, UseKey or Lock, and IdentifyMethods. After that it is
// safe for concurrent use. Its errors may leave the file unnamed (see fault.In).
// A nil key always means no encryption.
type Archive interface {
	Summary() Summary
	// Files returns the files on disk, the one given to the Opener first.
	Files() diskfile.Set
	// Warnings returns what is amiss but does not stop the container opening.
	Warnings() []error

	// IndexEncrypted reports whether the container claims that LoadIndex needs a key.
	IndexEncrypted() bool
	// LoadIndex returns fault.ErrWrongKey itself if the key does not fit.
	LoadIndex(key *block.Key) error
	// DataEncrypted reports, after LoadIndex, whether any data claims to need a key.
	DataEncrypted() bool
	// TestKey reads a little data to judge a key.
	TestKey(key *block.Key) block.KeyResult
	// UseKey sets the key of the data, and whether it is known to be right.
	UseKey(key *block.Key, proven bool)
	// Lock makes reads of encrypted data fail with err.
	Lock(err error)
	// IdentifyMethods decodes a little data to name the methods that the container does not.
	IdentifyMethods()

	Len() int
	Size(file int) int64
	Extent(file int) (block.Extent, error)
	// CheckHeader fails if the bytes in front of a file's data contradict the index.
	CheckHeader(file int) error
	List(l tree.Lister) error
	Stream(file int, w io.Writer) (checked bool, err error)
	DiskOrder(file int) uint64
	tree.Labeller
	tree.Digester
}

// Secret is the state of a container's data key. Formats embed it.
type Secret struct {
	Key      *block.Key
	Unproven bool
	Locked   error
}

// UseKey implements Archive.
func (s *Secret) UseKey(key *block.Key, proven bool) { *s = Secret{Key: key, Unproven: !proven} }

// Lock implements Archive.
func (s *Secret) Lock(err error) { *s = Secret{Locked: err} }

// KeySamples is how many files of one kind a key is tested on.
const KeySamples = 8

// Smallest returns up to limit of the files below count, those of least
// positive size first. They are the cheapest samples.
func Smallest(count, limit int, size func(file int) int64) []int {
	var files []int
	var sizes []int64
	for file := range count {
		n := size(file)
		if n <= 0 || len(files) == limit && n >= sizes[limit-1] {
			continue
		}
		at, _ := slices.BinarySearch(sizes, n)
		kept := min(len(files)+1, limit)
		files, sizes = slices.Insert(files, at, file)[:kept], slices.Insert(sizes, at, n)[:kept]
	}
	return files
}

// ErrHashMismatch is the failure of a stored hash.
var ErrHashMismatch = fault.Damaged("the data does not match its stored hash")
